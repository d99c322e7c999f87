"""What a PDF prints around its prose: margin numbers, running heads, page numbers, contents and footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from cohorder.reading.blocks import ends_sentence
from cohorder.reading.formats.pdf.lines import SOFT_HYPHEN, Line, PrintedLine

_PAGE_NUMBER = re.compile(r"[-– ]*(?:page )?(?:\d+|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-– ]*", re.I)
_LEADER = re.compile(r"(?:[.·…_] ?){6}\s*\w{0,5}$")
_ENTRY = re.compile(r"\D (\d{1,3})$")
_NUMBERED = re.compile(r"\d\d?\. \D+$")
_YEARS = range(1500, 2200)
_SMALL = 0.9
_FOOTNOTE_MARK = re.compile(r"[\d*∗†‡§¹²³⁴-⁹]")


def body_lines(printed: list[list[PrintedLine]]) -> list[Line]:
    pages = _without_running_heads(_without_margin_numbers(printed))
    pages = [_without_contents(page) for page in pages]
    size = body_size(line for page in pages for line in page)
    return [line for page in pages for line in _without_footnotes(page, size)]


def body_size(lines: Iterable[Line]) -> int:
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.size)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _without_margin_numbers(pages: list[list[PrintedLine]]) -> list[list[Line]]:
    """Numbers that stand in one column, several to a page, count up by one or by five, and ignore sentences' ends."""
    lines = {number: line for page in pages for line in page for number in line.numbers}
    columns: dict[tuple[str, int], list[Line]] = defaultdict(list)
    for number in lines:
        columns["left", round(number.left / 8)].append(number)
        columns["right", round(number.right / 8)].append(number)
    counting: set[Line] = set()
    for column in columns.values():
        steps = [int(b.text) - int(a.text) for a, b in pairwise(column) if a.page == b.page]
        counts_up = len(steps) >= 2 and max(steps.count(1), steps.count(5)) >= 0.75 * len(steps)
        finished = sum(ends_sentence(lines[number].whole.text) for number in column)
        if counts_up and finished < 0.7 * len(column) and int(column[0].text) not in _YEARS:
            counting.update(column)
    kept = [[line.bare if counting.intersection(line.numbers) else line.whole for line in page] for page in pages]
    return [[line for line in page if line] for page in kept]


def _without_contents(page: list[Line]) -> list[Line]:
    """Lines with a row of dots; and, where most lines end in a number that never falls, those."""
    entries = {line: int(entry[1]) for line in page if (entry := _ENTRY.search(line.text[-10:]))}
    numbers = list(entries.values())
    is_contents = len(numbers) >= max(3, len(page) / 2) and numbers == sorted(numbers)
    return [line for line in page if not (_LEADER.search(line.text[-60:]) or (is_contents and line in entries))]


def _without_footnotes(page: list[Line], size: float) -> list[Line]:
    """Small print under all of its column's body, if some of it opens with a footnote's mark."""
    body = [line for line in page if line.size >= _SMALL * size]

    def is_at_the_foot(line: Line) -> bool:
        column = [each.baseline for each in body if each.left < line.right and line.left < each.right]
        return bool(column) and line.baseline < min(column)

    foot = [line for line in page if line.size < _SMALL * size and is_at_the_foot(line)]
    openings = foot[:1] + [
        line for above, line in pairwise(foot) if ends_sentence(above.text) or above.left > line.left
    ]
    # Half a page of small print is the text itself.
    is_footnotes = len(foot) <= max(3, len(page) / 2) and any(_FOOTNOTE_MARK.match(line.text) for line in openings)
    return [line for line in page if line not in foot] if is_footnotes else page


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Drops lines at the top or foot of a page that are a number, or that recur at that height on other pages."""

    def pattern(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.baseline / 4)

    apart = {line for page in pages for line in _set_apart(page)}
    outermost = {pick(page, key=lambda line: line.baseline) for page in pages if page for pick in (min, max)}
    edges = apart | {line for line in outermost if len(line.text.split()) <= 8}
    patterns = Counter(map(pattern, edges))
    running = {line for line in edges if patterns[pattern(line)] > 1 or _PAGE_NUMBER.fullmatch(line.text)}
    # Heads that name the section differ from page to page, but keep their height.
    unpunctuated = {line for line in apart if not line.text.endswith((".", ",", SOFT_HYPHEN))}
    unpunctuated -= _chapter_headings(pages)
    heights = Counter(height for height, _ in {(round(line.baseline), line.page) for line in unpunctuated})
    running |= {line for line in unpunctuated if heights[round(line.baseline)] >= max(4, len(pages) / 2)}
    return [[line for line in page if line not in running] for page in pages]


def _chapter_headings(pages: list[list[Line]]) -> set[Line]:
    """Where every chapter starts a page, the headings keep their height too. They are large, or numbered."""
    size = body_size(line for page in pages for line in page)
    return {
        page[0]
        for before, page in pairwise(pages)
        if before and page
        if page[0].size > 1.2 * size or (_NUMBERED.match(page[0].text) and ends_sentence(_last_words(before)))
    }


def _last_words(page: list[Line]) -> str:
    return next((line.text for line in reversed(page) if not _PAGE_NUMBER.fullmatch(line.text)), "")


def _set_apart(page: list[Line]) -> list[Line]:
    """Up to three lines at either end, beyond a gap that is wider than the page's own spacing."""
    by_height = sorted(page, key=lambda line: line.baseline)
    steps = sorted(step for a, b in pairwise(by_height) if (step := b.baseline - a.baseline) > a.size / 2)
    spacing = steps[len(steps) // 3] if len(steps) > 3 else 0
    edges = []
    for inward in (by_height, by_height[::-1]):
        gaps = [abs(a.baseline - b.baseline) > max(1.5 * a.size, 1.3 * spacing) for a, b in pairwise(inward[:4])]
        edges += inward[: gaps.index(True) + 1] if True in gaps else []
    return edges
