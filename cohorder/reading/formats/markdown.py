"""Markdown's prose, without its markup, code, tables and front matter."""

import html
import re

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from cohorder.characters import ESCAPE_SEQUENCE
from cohorder.reading.formats import Content

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(\s*[\w#].*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_LONGEST_FRONT_MATTER = 50_000
_FIELD = re.compile(r"^(\w+) ?[:=] ?[\"']?(.*?)[\"']?[ \t]*$", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^\w{1,20}\]:?")
_FORMATTING_TAG = re.compile(
    r"<!--|</?(?:a|abbr|b|br|code|del|em|i|img|kbd|mark|s|small|span|strong|sub|sup|u)\b", re.I
)
_BLOCK_MARKUP = re.compile(r"<!--.*?(?:-->|$)|<(script|style|pre|table)\b.*?(?:</\1>|$)|<[^<>]*>", re.I | re.DOTALL)


def read_markdown(text: str) -> Content:
    content = Content()
    text = ESCAPE_SEQUENCE.sub("", text).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    if (front := _FRONT_MATTER.match(text[:_LONGEST_FRONT_MATTER])) and (fields := _fields(front[2])):
        content.title = fields.get("title")
        content.stated_date = fields.get("date") or fields.get("published") or fields.get("pubdate") or ""
        text = text[front.end() :]

    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    in_table = False
    for index, token in enumerate(tokens):
        if token.type in ("table_open", "table_close"):
            in_table = token.type == "table_open"
        elif token.type == "html_block":
            _add_html(content, token.content)
        elif token.type == "inline" and not in_table:
            heading = tokens[index - 1].type == "heading_open"
            bullet = index >= 2 and tokens[index - 2].type == "list_item_open"
            if heading or bullet:
                content.add(re.sub(r"^\[[ xX]\] ", "", _inline(token)), heading=heading, bullet=bullet)
            else:  # line breaks stay, for the date line or byline that shares a paragraph
                content.blocks.append(_inline(token))
    return content


def _fields(front_matter: str) -> dict[str, str]:
    """YAML's text fields, or the plain `key = value` lines of TOML and of YAML with a slip in it."""
    try:
        # The base loader leaves dates as written, and so cannot fail on an impossible one.
        loaded = yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        loaded = None
    pairs = loaded.items() if isinstance(loaded, dict) else _FIELD.findall(front_matter)
    return {key.lower(): value if isinstance(value, str) else "" for key, value in pairs if " " not in key}


def _add_html(content: Content, markup: str) -> None:
    # A line of prose that merely opens with a tag's name is still prose.
    is_prose = "\n" not in markup.strip() and markup.rstrip()[-1:] in ".!?"
    text = markup if is_prose else html.unescape(_BLOCK_MARKUP.sub(" ", markup))
    content.add(text, heading=bool(re.match(r"\s*<h\d", markup)))


def _inline(token: Token) -> str:
    parts = []
    for child in token.children or ():
        if child.type in ("text", "code_inline"):
            parts.append(child.content)
        elif child.type in ("softbreak", "hardbreak") or child.content.lower().startswith("<br"):
            parts.append("\n")
        elif child.type == "html_inline" and not _FORMATTING_TAG.match(child.content):
            parts.append(child.content)
    return _FOOTNOTE_MARK.sub("", "".join(parts))
