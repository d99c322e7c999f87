"""A web page's article, title and date, as trafilatura finds them."""

import re
import warnings
from collections import Counter
from typing import Any

import lxml.html
import regex
from lxml import etree

from cohorder import limits
from cohorder.characters import ESCAPE_SEQUENCE, count_words
from cohorder.reading.formats import Content, is_prose, raised
from cohorder.reporting import notice

with warnings.catch_warnings(action="ignore"):  # of a proxy library, for downloads that we never make
    import trafilatura
    from trafilatura.settings import Extractor

_NEXT_PAGE = re.compile(r"(?<=</html>)\s*(?=<!doctype html|<html\b)", re.I)
_NOT_SHOWN = etree.XPath(
    "//body//*[self::rt or self::rp or self::template or self::style or @hidden[. != 'until-found']"
    " or re:test(@style, 'display *: *none|visibility *: *hidden|(font-size|opacity) *: *0[a-z]* *(;|$)', 'i')]",
    namespaces={"re": "http://exslt.org/regular-expressions"},
)
_OWN_TEXT = etree.XPath(
    "//body//text()[not(ancestor::*[self::script or self::figcaption or self::footer or self::nav])]"
)
_FORMATTING = ("b", "i", "u", "em", "strong", "font", "ruby", "rb", "sub", "sup")
_ARTICLE_BODY = re.compile(r"(?:article|story|post|entry)[-_]*(?:body|content|text)", re.I)
_BLOCKS = ("p", "head", "item", "quote", "list", "div", "body", "table", "row", "cell", "code")
# Only dates that the page states: a wider search finds copyright years.
_DATING: dict[str, Any] = {"extensive_search": False, "original_date": True}


def read_html(text: str, name: str) -> list[Content]:
    limits.check_size([text], name, limits.MARKUP_CHARACTERS)
    return [_read_page(page, name) for page in _NEXT_PAGE.split(text)]


def _read_page(text: str, name: str) -> Content:
    # Tags that are never closed nest, and the usual parser gives up at a depth of 256.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # Unicode's own remedy for a heap of accents, which takes quadratic time to normalise: a joiner after each 30.
    text = regex.sub(r"\p{M}{30}(?=\p{M})", "\\g<0>\u034f", ESCAPE_SEQUENCE.sub("", text))
    tree = etree.fromstring(text.encode(errors="replace"), parser)
    if tree is None:
        return Content()
    if parser.error_log.filter_from_fatals():
        notice(f"{name}: the page's tags nest too deeply, so its end was not read.")
    _as_shown(tree)
    metadata = trafilatura.extract_metadata(tree, date_config=dict(_DATING))
    content = Content(title=metadata.title, stated_date=metadata.date or "")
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


def _as_shown(tree: Any) -> None:
    """Makes the tree's bare text say what a browser shows."""
    for element in _NOT_SHOWN(tree):
        # Some pages hide the whole article until a script has run.
        if not element.xpath("self::main | self::article | .//main | .//article | .//h1"):
            element.drop_tree()
    for element in list(tree.iter("sup")):
        previous = element.getprevious()
        before = element.getparent().text if previous is None else previous.tail or previous.text_content()
        text, tail = raised(before or "", element.text_content()), element.tail
        element.clear()
        element.text, element.tail = text, tail
    etree.strip_tags(tree, *_FORMATTING)

    verbatim = set(tree.xpath("//pre | //pre//* | //script"))
    for element in tree.iter():
        for part, owner in (("text", element), ("tail", element.getparent())):
            if text := getattr(element, part):
                spaces = r"[^\S\n]+" if owner in verbatim else r"\s+"
                setattr(element, part, re.sub(spaces, " ", re.sub(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "", text)))
    for element in tree.iter("div"):
        element.text = f" {element.text}" if element.text else None

    # trafilatura reads only the first part of a body that advertisements cut up.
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
