"""Markdown's prose, without its markup, code, tables and front matter."""

import html
import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from cohorder.characters import ESCAPE_SEQUENCE
from cohorder.reading.blocks import ends_sentence
from cohorder.reading.formats import Content, raised

PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t\r]*\n(\s*[\w#].*?\n)(?:\1|\.\.\.)[ \t\r]*(?:\n|$)", re.DOTALL)
_LONGEST_FRONT_MATTER = 50_000
_FIELD = re.compile(r"^(\w+) ?[:=] ?[\"']?(.*?)[\"']?[ \t]*$", re.MULTILINE)
# Footnote marks, task boxes, callouts' and containers' marks, templates' tags, embedded files and comments.
_NOT_TEXT = re.compile(
    r"\[\^\w{1,20}\]:?|^\[[ xX]\] |^\[!\w+\][-+]?|^:::.*|\{\{[<%].{0,500}?[>%]\}\}|\{%.{0,500}?%\}"
    r"|!\[\[[^\[\]]*\]\]|%%[^%]{1,2000}%%",
    re.MULTILINE,
)
# A wiki's link, or a highlight.
_WRAPPED = re.compile(r"(?<!!)\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]|(?<!\w)==(?=\S)([^=]{1,1000})(?<=\S)==(?!\w)")
_ADMONITION = re.compile(r"^(?:!!!|\?\?\?\+?) \w.*\n((?:(?: {4}.*|\t.*)?\n|(?: {4}|\t).*\Z)*)", re.MULTILINE)
_FORMATTING_TAG = re.compile(
    r"<!--|</?(?:a|abbr|b|br|code|del|em|i|img|kbd|mark|s|small|span|strong|sub|sup|u)\b", re.I
)
_HIDING_TAG = re.compile(r"\s*<(\w+)[^<>]*(?: hidden\b|display: *none|visibility: *hidden)", re.I)
_BLOCK_MARKUP = re.compile(r"<!--.*?(?:-->|$)|<(script|style|pre|table)\b.*?(?:</\1>|$)|<[^<>]*>", re.I | re.DOTALL)


def read_markdown(text: str) -> Content:
    content = Content(written=text, is_markdown=True)
    text = ESCAPE_SEQUENCE.sub("", text).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    fields, end = front_matter(text)
    content.title = fields.get("title")
    links = (fields.get(name, "") for name in ("url", "canonical_url", "source", "link"))
    content.url = next((link for link in links if link.startswith(("http://", "https://"))), None)
    content.stated_date = fields.get("date") or fields.get("published") or fields.get("pubdate") or ""

    tokens = PARSER.parse(_ADMONITION.sub(lambda match: f"\n{textwrap.dedent(match[1])}\n", text[end:]))
    in_table = False
    for index, token in enumerate(tokens):
        if token.type in ("table_open", "table_close"):
            in_table = token.type == "table_open"
        elif token.type == "html_block":
            prose, is_heading = html_text(token.content)
            content.add(prose, heading=is_heading)
        elif token.type == "inline" and not in_table:
            # Sentences with a rule straight under them are a heading only by accident.
            is_ruled_off = tokens[index - 1].markup == "-" and token.content.endswith(".")
            heading = tokens[index - 1].type == "heading_open" and not is_ruled_off
            bullet = index >= 2 and tokens[index - 2].type == "list_item_open"
            if heading or bullet:
                content.add(inline_text(token), heading=heading, bullet=bullet)
            else:  # line breaks stay, for the date line or byline that shares a paragraph
                content.blocks.append(inline_text(token))
    return content


def front_matter(text: str) -> tuple[dict[str, str], int]:
    """The fields at the top of the text, and the offset at which they end."""
    front = _FRONT_MATTER.match(text[:_LONGEST_FRONT_MATTER])
    fields = _fields(front[2].replace("\r", "")) if front else {}
    return fields, front.end() if front and fields else 0


def _fields(lines: str) -> dict[str, str]:
    """YAML's text fields, or the plain `key = value` lines of TOML and of YAML with a slip in it."""
    try:
        # The base loader leaves dates as written, and so cannot fail on an impossible one.
        loaded = yaml.load(lines, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        loaded = None
    pairs = loaded.items() if isinstance(loaded, dict) else _FIELD.findall(lines)
    if all(key.istitle() and key != "Title" and ends_sentence(str(value)) for key, value in pairs):
        return {}  # prose, such as "Update: The pier is shut."
    return {key.lower(): value if isinstance(value, str) else "" for key, value in pairs if " " not in key}


def html_text(markup: str) -> tuple[str, bool]:
    """A block of HTML's text, and whether it is a heading."""
    if _HIDING_TAG.match(markup):
        return "", False
    # A line of prose that merely opens with a tag's name is still prose.
    is_prose = "\n" not in markup.strip() and markup.rstrip()[-1:] in ".!?"
    text = markup if is_prose else html.unescape(_BLOCK_MARKUP.sub(" ", markup))
    return text, bool(re.match(r"\s*<h\d", markup))


def inline_text(token: Token) -> str:
    done, text = "", ""  # code is moved to `done`, where nothing is taken for markup
    for previous, child in pairwise([token, *_shown(token.children or [])]):
        if previous.type == "link_open" and child.content.isdigit() and ends_sentence(text[-60:].rstrip()):
            text += f"[{child.content}]"  # a citation, which must not run into the next sentence
        elif previous.type == "html_inline" and previous.content == "<sup>":
            text += raised(text[-1:], child.content)
        elif child.type == "text":
            text += _WRAPPED.sub(lambda match: match[1] or match[2], child.content)
        elif child.type == "code_inline":
            done, text = done + _NOT_TEXT.sub("", text) + child.content, ""
        elif child.type in ("softbreak", "hardbreak") or child.content.lower().startswith("<br"):
            text += "\n"
        elif child.type == "html_inline" and not _FORMATTING_TAG.match(child.content):
            text += child.content
    return done + _NOT_TEXT.sub("", text)


def _shown(tokens: list[Token]) -> Iterator[Token]:
    closing = None
    for token in tokens:
        if closing:
            closing = None if token.content == closing else closing
        elif token.type == "html_inline" and (hiding := _HIDING_TAG.match(token.content)) and hiding[1] != "img":
            closing = f"</{hiding[1]}>"
        else:
            yield token
