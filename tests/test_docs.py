import re

import pytest
from conftest import ROOT

PAGES = [
    path for pattern in ("*.md", "*/README.md", "docs/*.md", "models/*/*.md") for path in sorted(ROOT.glob(pattern))
]
PAGES = [path for path in PAGES if not path.parent.name.startswith(".") or path.parent == ROOT]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:|\.\.\.)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), (name, anchor)


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_python_examples_run(name, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    for code in re.findall(r"```python\n(.*?)```", (ROOT / name).read_text(encoding="utf-8"), re.DOTALL):
        if "fitness_feature" not in code:  # it would stay registered
            exec(code, {})
            assert capsys.readouterr().out
