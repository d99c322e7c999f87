"""--help, with options under headings. Typer has them only through Rich, which is slow to import."""

from collections import defaultdict
from typing import Any

from typer.core import TyperCommand

_ARGUMENTS, _OTHERS = "Arguments", "Other options"
_LONGEST_SENTENCE = 200


class GroupedCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(str(each.metavar) for each in self.params if each.param_type_name == "argument")]

    def get_short_help_str(self, limit: int = 45) -> str:
        """The whole first sentence, which the list of commands wraps."""
        return super().get_short_help_str(_LONGEST_SENTENCE)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict[str, list[tuple[str, str]]](list)
        for parameter in self.get_params(ctx):
            if parameter.param_type_name == "argument":
                sections[_ARGUMENTS].append((str(parameter.metavar), getattr(parameter, "help", "")))
            elif record := parameter.get_help_record(ctx):
                sections[getattr(parameter, "rich_help_panel", None) or _OTHERS].append(record)
        has_headings = bool(sections.keys() - {_ARGUMENTS, _OTHERS})
        for heading in sorted(sections, key=lambda each: each == _OTHERS):
            with formatter.section(heading if has_headings or heading != _OTHERS else "Options"):
                formatter.write_dl(sections[heading])
