"""Sizes past which input is refused. docs/input.md lists them."""

from collections.abc import Sequence

from cohorder.errors import CohorderError

FILE_BYTES = 100_000_000
UNPACKED_BYTES = 200_000_000
DOCX_XML_BYTES = 50_000_000
MARKUP_CHARACTERS = 10_000_000
ROW_CHARACTERS = 10_000_000
PDF_PAGES = 5_000
TOTAL_CHARACTERS = 50_000_000
DOCUMENTS = 1_000_000
DIGEST_DOCUMENTS = 10_000
SENTENCE_CHARACTERS = 10_000
SOURCE_SENTENCES = 1_000_000
SUMY_SENTENCES = 5_000
SEARCH_SENTENCES = 400
TEXT_SENTENCES = 5_000
TEXT_CHARACTERS = 2_000_000
JOBS = 1_024
CHUNK_ROWS = 1_000_000
REQUEST_BYTES = 2_000_000
WAITING_REQUESTS = 32


def exceeded(what: str, limit: int, unit: str, remedy: str = "Split it into smaller parts.") -> CohorderError:
    return CohorderError(f"{what} is over the limit of {limit:,} {unit}. {remedy}")


def check_size(texts: Sequence[str], name: str, most_characters: int = TOTAL_CHARACTERS) -> None:
    """Sentences are estimated from their likely ends, so that a refusal need not wait for the splitter."""
    if sum(map(len, texts)) > most_characters:
        raise exceeded(name, most_characters, "characters")
    if sum(text.count(end) for text in texts for end in (". ", "! ", "? ", "。", ".\n")) > SOURCE_SENTENCES:
        raise exceeded(name, SOURCE_SENTENCES, "sentences")


def too_long_to_search() -> CohorderError:
    remedy = "Order it in parts, or use a plain order such as --order source."
    return exceeded("The text", SEARCH_SENTENCES, "sentences for the neural and genetic orderers", remedy)
