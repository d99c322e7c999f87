"""--help, with options under headings. Typer has them only through Rich, which is slow to import."""

from collections import defaultdict
from typing import Any

from typer.core import TyperCommand

_ARGUMENTS, _OTHERS = "Arguments", "Other options"


class GroupedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict[str, list[tuple[str, str]]](list)
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                fallback = _ARGUMENTS if parameter.param_type_name == "argument" else _OTHERS
                sections[getattr(parameter, "rich_help_panel", None) or fallback].append(record)
        has_headings = bool(sections.keys() - {_ARGUMENTS, _OTHERS})
        for heading in sorted(sections, key=lambda each: each == _OTHERS):
            with formatter.section(heading if has_headings or heading != _OTHERS else "Options"):
                formatter.write_dl(sections[heading])
