"""HTML as a browser shows it."""

import re
from typing import Any

import lxml.html
import regex
from lxml import etree

from cohorder.characters import ESCAPE_SEQUENCE
from cohorder.reading.formats import raised
from cohorder.reporting import notice

_HIDING = re.compile(r"display *: *none|visibility *: *hidden|(?:left|text-indent) *: *-\d{4}", re.I)
_ZERO = r"(?<![\w-]){} *: *0(?:\.0*)?[a-z%]* *(?:!important *)?(?:;|$)".format
_FORMATTING = ("b", "i", "u", "em", "strong", "font", "ruby", "rb", "sub", "sup")
_BLOCKS = ("p", "div", "li", "td", "th", "blockquote", "pre", "hr", "h1", "h2", "h3", "h4", "h5", "h6")


def shown_text(text: str, name: str) -> str:
    """All of it, with a blank line between blocks: for a mail, which has no article to find."""
    tree = shown_tree(text, name)
    if tree is None:
        return ""
    etree.strip_elements(tree, "head", "script", with_tail=False)
    for element in tree.iter("br"):
        element.tail = f"\n{element.tail or ''}"
    for element in tree.iter(*_BLOCKS):
        element.text = f"\n\n{'- ' * (element.tag == 'li')}{element.text or ''}"
        element.tail = f"\n\n{element.tail or ''}"
    return str(tree.text_content())


def shown_tree(text: str, name: str) -> Any:
    """None for a page with nothing in it."""
    # Tags that are never closed nest, and the usual parser gives up at a depth of 256.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # Unicode's own remedy for a heap of accents, which takes quadratic time to normalise: a joiner after each 30.
    text = regex.sub(r"\p{M}{30}(?=\p{M})", "\\g<0>\u034f", ESCAPE_SEQUENCE.sub("", text))
    tree = etree.fromstring(text.encode(errors="replace"), parser)
    if tree is None:
        return None
    if parser.error_log.filter_from_fatals():
        notice(f"{name}: the page's tags nest too deeply, so its end was not read.")
    _as_shown(tree)
    return tree


def _as_shown(tree: Any) -> None:
    """Makes the tree's bare text say what a browser shows."""
    for element in filter(_is_hidden, tree.xpath("//body//*[@style or @hidden] | //rt | //rp | //template | //style")):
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


def _is_hidden(element: Any) -> bool:
    """Not counting what is hidden only until a script has run: a whole article, a streamed part, or a fade-in."""
    if element.tag in ("rt", "rp", "template", "style"):
        return True
    if element.xpath("self::main | self::article | .//main | .//article | .//h1 | self::*[starts-with(@id, 'S:')]"):
        return False
    style = element.get("style", "").lower()
    is_tiny = re.search(_ZERO("font-size"), style) and not element.xpath(".//*[contains(@style, 'font-size')]")
    is_clear = re.search(_ZERO("opacity"), style) and not (element.get("class") or re.search("trans|anim", style))
    return bool(element.get("hidden") not in (None, "until-found") or _HIDING.search(style) or is_tiny or is_clear)
