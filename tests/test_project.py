"""The layout of the source, and the examples in the docs."""

import ast
import os
import re
import runpy
import shlex
from pathlib import Path

import pytest

import mirlink
from mirlink.storage.cache import LAYERS

ROOT = Path(__file__).parent.parent
PACKAGE = Path(mirlink.__file__).parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (
                parts[1]
                for parts in names
                if parts[0] == "mirlink" and parts[1:] not in ([], ["__version__"])
            )


def test_imports_run_one_way():
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if not layer.startswith("__"):
            assert set(imported_layers(path)) <= set(LAYERS[: LAYERS.index(layer) + 1]), path


def test_every_public_name_is_there_and_documented():
    sources = (ROOT / "docs/commands.md").read_text("utf-8")
    for name in dir(mirlink):
        assert getattr(mirlink, name).__doc__
        assert f"`{name}" in sources


def test_links_in_the_docs_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)


@pytest.mark.parametrize("name", ["README.md", "docs/biologist.md", "docs/researcher.md"])
def test_examples_run(real, cli, name):
    """Blocks marked `python` or `console` run in order; one with a file name is written to it."""
    blocks = re.findall(
        r"```(python|console|csv|text)(?: title=\"(.+?)\")?\n(.*?)```",
        (ROOT / name).read_text("utf-8"),
        re.DOTALL,
    )
    assert blocks
    for language, file, text in blocks:
        if file:
            Path(file).write_text(text, "utf-8")
        elif language == "python":
            Path("example.py").write_text(text, "utf-8")
            runpy.run_path(os.path.abspath("example.py"))
        elif language == "console":
            for command in re.findall(r"^\$ mirlink (.*)", text, re.MULTILINE):
                run = cli(*shlex.split(command, comments=True))
                assert run.code == 0, (command, run.err)
