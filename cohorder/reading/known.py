"""What the reader has seen already: documents, or an earlier summary in any format that cohorder writes."""

import html
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from cohorder.document import Document
from cohorder.errors import CohorderError
from cohorder.options import Options
from cohorder.reading.decoding import decode
from cohorder.reading.sources import Source, Sources, listed_sources, make_corpus, read_documents

# The date before a timeline's sentence, and the dates and citations in brackets.
_OUR_MARKS = re.compile(r"^(?:\d\d? \w+ \d{4}|\d{4}-\d\d-\d\d|Undated): | ?\[[^\[\]]{0,80}\d[^\[\]]{0,80}\]")
_OUR_PAGE = '<meta name="generator" content="cohorder">'
_OUR_PARAGRAPH = re.compile(r'<p dir="auto">\s(.*?)</p>', re.DOTALL)
_LARGEST_SUMMARY_BYTES = 10_000_000


def read_known(sources: Sources, options: Options) -> tuple[str, ...]:
    given = [each for source in listed_sources(sources) for each in _opened(source, options)]
    if not given:
        return ()
    corpus = make_corpus(read_documents(given, options), options.language)
    sentences = (_OUR_MARKS.sub("", each.text).strip() for each in corpus.sentences)
    return tuple(dict.fromkeys(filter(None, sentences)))


def _opened(source: Source, options: Options) -> Iterator[Source]:
    """One of our summaries as its sentences, and any other source as it is."""
    if isinstance(source, Document) or not os.path.isfile(source) or os.path.getsize(source) > _LARGEST_SUMMARY_BYTES:
        yield source
        return
    try:
        sentences = _our_sentences(decode(Path(source).read_bytes(), str(source), options.encoding))
    except (CohorderError, OSError, ValueError, LookupError, TypeError, RecursionError):
        yield source
        return
    if sentences:
        yield Document("\n\n".join(map(str, sentences)), str(source))


def _our_sentences(text: str) -> list[str]:
    """Raises if the text is not ours. An empty file is a summary in which nothing was new."""
    if not text.strip():
        return []
    if _OUR_PAGE in text[:1_000]:  # the reader has seen its prose, but not what is folded away
        return [html.unescape(re.sub("<[^<>]*>", "", each)) for each in _OUR_PARAGRAPH.findall(text)]
    told = json.loads(text)
    summaries = [story["summary"] for story in told["stories"]] if "stories" in told else [told]
    return [sentence["text"] for summary in summaries for sentence in summary["sentences"]]
