"""Progress bars, with a rate."""

from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, Task, TextColumn, TimeRemainingColumn
from rich.text import Text


class _AmountColumn(ProgressColumn):
    def render(self, task: Task) -> Text:
        if task.total is None:
            return Text("")
        unit, scale = ("MB", 1e6) if task.fields["unit"] == "bytes" else (task.fields["unit"], 1)
        rate = f", {task.speed / scale:,.1f}/s" if task.speed else ""
        return Text(f"{task.completed / scale:,.0f} of {task.total / scale:,.0f} {unit}{rate}")


def new_display() -> Progress:
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), _AmountColumn(), TimeRemainingColumn())
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
