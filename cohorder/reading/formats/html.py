"""A web page's article, without its menus."""

import warnings
from typing import Any

from cohorder.reading.formats import Content

with warnings.catch_warnings(action="ignore"):  # of a proxy library, for downloads that we never make
    import trafilatura

_NOT_PROSE = (
    "//nav | //aside | //footer | //figcaption | //pre[//p] | //script[not(@type='application/ld+json')] | //style"
)
_BLOCKS = ("p", "head", "item", "quote", "list", "div", "body")


def read_html(text: str) -> Content:
    content = Content()
    # trafilatura takes a fragment for no page at all.
    tree = trafilatura.load_html(text if "<html" in text[:5_000].lower() else f"<html><body>{text}</body></html>")
    if tree is None:
        return content
    # Only dates that the page states: the extractor's own guesses include copyright years.
    stated = tree.xpath(
        "//meta[contains(@property, 'published') or contains(@itemprop, 'Published') or @name='date'"
        " or @name='pubdate' or @name='dc.date' or @name='DC.date' or contains(@name, 'publish')]/@content"
    )
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        stated.append(script.partition('"datePublished"')[2][:40])
    stated += tree.xpath("//time[not(ancestor::aside or ancestor::nav or ancestor::footer)]/@datetime")
    content.stated_date = next((date for date in stated if any(map(str.isdigit, date))), "")
    titles = tree.xpath("//meta[@property='og:title']/@content") + [
        element.text_content() for element in tree.xpath("//article//h1") + tree.xpath("//title") + tree.xpath("//h1")
    ]
    content.title = next((title for title in titles if title.strip()), None)

    for element in tree.xpath(_NOT_PROSE):
        element.drop_tree()
    if plain_text := tree.xpath("//pre"):  # no paragraph at all: a text file saved as a page
        content.blocks = [element.text_content() for element in plain_text]
        return content
    headings = {" ".join(element.text_content().split()) for element in tree.xpath("//h1|//h2|//h3|//h4|//h5|//h6")}
    paragraphs = [element.text_content() for element in tree.xpath("//p")]
    article: Any = trafilatura.bare_extraction(tree, include_comments=False, include_tables=False)
    if article is not None:
        _add_blocks(content, article.body)
    # On a very short page the extractor gives up on structure and returns one run of text.
    if len(content.blocks) < 2 and paragraphs:
        content.blocks.clear()
        for paragraph in paragraphs:
            content.add(paragraph)
    content.headings |= headings.intersection(content.blocks)
    return content


def _add_blocks(content: Content, element: Any, *, bullet: bool = False, numbered: bool = False) -> None:
    bullet = bullet or element.tag == "item"
    numbered = numbered or element.get("rend") == "ol"
    run = element.text or ""
    for child in element:
        if child.tag in _BLOCKS or (child.tag == "lb" and run.rstrip()[-1:] in '.!?:"”'):
            content.add(run, heading=element.tag == "head", bullet=bullet, numbered=numbered)
            _add_blocks(content, child, bullet=bullet, numbered=numbered)
            run = ""
        else:
            run += " " if child.tag == "lb" else "".join(child.itertext())
        run += child.tail or ""
    content.add(run, heading=element.tag == "head", bullet=bullet, numbered=numbered)
