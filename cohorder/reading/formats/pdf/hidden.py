"""Text that is in a PDF page, but that no reader sees."""

import ctypes
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

_WHITE = 250
Box = tuple[float, float, float, float]


def hidden_characters(page: pypdfium2.PdfPage, layer: pypdfium2.PdfTextPage) -> set[int]:
    """Text off the page; white text with nothing behind it; and invisible text, unless it is a scan's OCR."""
    objects = list(page.get_objects())
    images = [each for each in objects if each.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    shapes = [each for each in objects if each.type in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_SHADING)]
    backgrounds = images + [each for each in shapes if not (_is_white(each) or _is_outline(each))]

    def is_hidden(text: Any) -> bool:
        if text.level == 0 and not _overlap(text.get_bounds(), page.get_bbox()):
            return True
        mode = pdfium.FPDFTextObj_GetTextRenderMode(text.raw)
        if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or _fill(text)[3] == 0:
            return not _lies_on(text, images)
        return mode == pdfium.FPDF_TEXTRENDERMODE_FILL and _is_white(text) and not _lies_on(text, backgrounds)

    hidden = {_address(each.raw) for each in objects if each.type == pdfium.FPDF_PAGEOBJ_TEXT and is_hidden(each)}
    indices = range(layer.count_chars() if hidden else 0)
    return {index for index in indices if _address(pdfium.FPDFText_GetTextObject(layer.raw, index)) in hidden}


def _lies_on(text: Any, graphics: list[Any]) -> bool:
    """Inside a form, bounds are not the page's, so any graphic is given the benefit of the doubt."""
    return any(text.level or each.level or _overlap(text.get_bounds(), each.get_bounds()) for each in graphics)


def _overlap(first: Box, second: Box) -> bool:
    return first[0] <= second[2] and second[0] <= first[2] and first[1] <= second[3] and second[1] <= first[3]


def _is_outline(shape: Any) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    return bool(pdfium.FPDFPath_GetDrawMode(shape.raw, fill, stroke)) and fill.value == pdfium.FPDF_FILLMODE_NONE


def _is_white(drawn: Any) -> bool:
    return min(_fill(drawn)[:3]) >= _WHITE


def _fill(drawn: Any) -> list[int]:
    """Red, green, blue and opacity; black for a fill that is no plain colour."""
    parts = [ctypes.c_uint() for _ in range(4)]
    return [part.value for part in parts] if pdfium.FPDFPageObj_GetFillColor(drawn.raw, *parts) else [0, 0, 0, 255]


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value
