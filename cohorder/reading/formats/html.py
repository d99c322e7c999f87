"""A web page's article, title and date, as trafilatura finds them."""

import copy
import re
import warnings
from collections import Counter
from typing import Any

from lxml import etree

from cohorder import limits
from cohorder.characters import count_words
from cohorder.reading.formats import Content, is_prose
from cohorder.reading.formats.markup import shown_tree
from cohorder.reporting import notice

with warnings.catch_warnings(action="ignore"):  # of a proxy library, for downloads that we never make
    import trafilatura
    from trafilatura.settings import Extractor

_NEXT_PAGE = re.compile(r"(?<=</html>)\s*(?=<!doctype html|<html\b)", re.I)
_OWN_TEXT = etree.XPath(
    "//body//text()[not(ancestor::*[self::script or self::figcaption or self::footer or self::nav])]"
)
_ARTICLE_BODY = re.compile(r"(?:article|story|post|entry)[-_]*(?:body|content|text)", re.I)
_BLOCKS = ("p", "head", "item", "quote", "list", "div", "body", "table", "row", "cell", "code")
# Only dates that the page states: a wider search finds copyright years.
_DATING: dict[str, Any] = {"extensive_search": False, "original_date": True}


def read_html(text: str, name: str) -> list[Content]:
    limits.check_size([text], name, limits.MARKUP_CHARACTERS)
    return [_read_page(page, name) for page in _NEXT_PAGE.split(text)]


def _read_page(text: str, name: str) -> Content:
    tree = shown_tree(text, name)
    if tree is None:
        return Content()
    _mark_split_bodies(tree)
    content = _metadata(tree, text)
    prose = " ".join(run for run in _OWN_TEXT(tree) if is_prose(run))
    options = Extractor(comments=False)
    # trafilatura takes a short result for a failure, and dumps the page instead; but some pages are short.
    options.min_extracted_size = min(options.min_extracted_size, len(prose) * 9 // 10 or options.min_extracted_size)
    article: Any = trafilatura.bare_extraction(tree, options=options)
    if article is not None:
        _add_blocks(content, article.body)
    used, available = sum(map(count_words, content.blocks)), count_words(prose)
    if used < available / 2:
        notice(f"{name}: only {used:,} of about {available:,} words of prose were taken for the article.")
    return content


def _metadata(tree: Any, text: str) -> Content:
    own = copy.deepcopy(tree)
    etree.strip_elements(own, "aside", "nav", "footer", with_tail=False)  # with other articles' dates
    found = trafilatura.extract_metadata(own, date_config=dict(_DATING))
    date = found.date or ""
    if date and date not in text:  # the library guesses at 03/04/2025, which is for the user to settle
        year, month, day = map(int, date.split("-"))
        figures = re.search(rf"\b0?{day}[-./]0?{month}[-./]{year}\b", text)
        date = figures[0] if figures else date
    return Content(title=found.title, stated_date=date, url=found.url)


def _mark_split_bodies(tree: Any) -> None:
    """trafilatura reads only the first part of a body that advertisements cut up."""
    for article in tree.iter("article"):
        parts = Counter(each for each in article.xpath(".//*[p]/@class") if _ARTICLE_BODY.search(each))
        for kind, count in parts.most_common(1):
            if count > 1:
                article.set("class", kind)


def _holds_prose(element: Any) -> bool:
    return any(is_prose(part) for run in element.itertext() for part in run.split("\n\n"))


def _add_blocks(content: Content, element: Any, *, bullet: bool = False, numbered: bool = False) -> None:
    is_verbatim = element.tag == "code" or element.get("rend") == "pre"
    if (is_verbatim or element.tag == "cell") and not _holds_prose(element):  # code or data, not a page's layout
        return
    bullet = bullet or element.tag == "item"
    numbered = numbered or element.get("rend") == "ol"

    def add(run: str) -> None:
        if "\n" in run.strip() and not bullet:
            content.blocks.append(run)
        else:
            content.add(run, heading=element.tag == "head", bullet=bullet, numbered=numbered)

    run = element.text or ""
    for child in element:
        is_inline_code = child.tag == "code" and element.tag in ("p", "item", "head", "cell")
        if (child.tag in _BLOCKS and not is_inline_code) or (child.tag == "lb" and run.rstrip()[-1:] in '.!?:"”'):
            add(run)
            _add_blocks(content, child, bullet=bullet, numbered=numbered)
            run = ""
        else:
            run += " " if child.tag == "lb" else "".join(child.itertext())
        run += child.tail or ""
    add(run)
