"""JSON: one object a line."""

import json
from typing import Any

from cohorder.characters import CONTROL
from cohorder.output import Result
from cohorder.results import Digest, Ordering, Summary


def render(result: Result) -> str:
    results = [result] if isinstance(result, Summary | Digest | Ordering) else result
    return "".join(json_line(each.to_dict()) for each in results)


def writable(value: Any) -> Any:
    """A user's own value as JSON can hold it: NaN and infinity are null, and a date or the like is a string."""
    return json.loads(json.dumps(value, default=str), parse_constant=lambda name: None)


def json_line(value: dict[str, Any]) -> str:
    """Letters stay readable; whatever a terminal would obey, or a reader split lines at, is escaped."""
    text = json.dumps(writable(value), ensure_ascii=False)
    text = CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029") + "\n"
