"""What a Word file's styles and lists say about a paragraph or a run."""

from collections.abc import Iterator
from typing import Any

_OFF = ("0", "false", "off")


def attribute(element: Any, name: str) -> str | None:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), None)


def value_at(element: Any, path: str) -> str | None:
    """The `val` of the element at `path`: "" if it has none, and None if there is no such element."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    return None if found is None else attribute(found, "val") or ""


class Styles:
    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles = {attribute(each, "styleId"): each for each in styles.iter("{*}style")}
        definitions = {attribute(each, "abstractNumId"): each for each in numbering.iter("{*}abstractNum")}
        self._marks = {
            (attribute(each, "numId"), attribute(level, "ilvl")): value_at(level, "numFmt")
            for each in numbering.iter("{*}num")
            for level in definitions.get(value_at(each, "abstractNumId"), each).iter("{*}lvl")
        }

    def name_of(self, paragraph: Any) -> str:
        style = self._styles.get(value_at(paragraph, "pPr/pStyle"))
        return "" if style is None else (value_at(style, "name") or "").lower()

    def list_mark(self, paragraph: Any) -> str | None:
        """`bullet`, or a kind of number; None outside a list."""
        owners = [paragraph, *self._lineage(value_at(paragraph, "pPr/pStyle"))]
        number, level = (_first(owners, f"pPr/numPr/{name}") for name in ("numId", "ilvl"))
        if number in (None, "0"):
            return None
        mark = self._marks.get((number, level or "0"), "bullet")
        return None if mark == "none" else mark

    def hides(self, run: Any, paragraph: Any) -> bool:
        styles = value_at(run, "rPr/rStyle"), value_at(paragraph, "pPr/pStyle")
        hidden = _first([run, *(each for style in styles for each in self._lineage(style))], "rPr/vanish")
        return hidden is not None and hidden not in _OFF

    def _lineage(self, style_id: str | None) -> Iterator[Any]:
        """A style, and those that it is based on."""
        seen: set[str | None] = {None}
        while style_id not in seen and style_id in self._styles:
            seen.add(style_id)
            yield self._styles[style_id]
            style_id = value_at(self._styles[style_id], "basedOn")


def _first(owners: list[Any], path: str) -> str | None:
    return next((value for owner in owners if (value := value_at(owner, path)) is not None), None)
