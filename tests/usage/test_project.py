"""The examples, the docs' snippets and the direction of imports."""

import ast
import re
import runpy
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    *(ROOT / "baselines").glob("*.md"),
]
LAYERS = {"cli": 4, "__main__": 5, "analysis": 3, "baselines": 2, "sb3": 2, "play": 2, "_core": 0}
GAME_FOLDERS = {"sokoban", "rush_hour", "tetris"}


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.name)
def test_examples(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [path.name, "3"])
    runpy.run_path(str(path), run_name="__main__")
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_snippets_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(encoding="utf-8"), {}
    for snippet in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(compile(snippet, page.name, "exec"), names)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def imported_parts(path):
    """The top-level modules of the package that a file imports."""
    depth = len(path.relative_to(ROOT / "gym_gridplan").parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == depth:
            yield from [node.module.split(".")[0]] if node.module else (a.name for a in node.names)


def test_imports_run_one_way():
    for path in (ROOT / "gym_gridplan").rglob("*.py"):
        own = path.relative_to(ROOT / "gym_gridplan").parts[0].removesuffix(".py")
        for part in imported_parts(path):
            assert LAYERS.get(part, 1) <= LAYERS.get(own, 1), f"{path} imports {part}"
            knows_games = own in ("__init__", "analysis", part)
            assert part not in GAME_FOLDERS or knows_games, f"{path} imports {part}"
