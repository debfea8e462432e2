"""What a user of the library reads: signatures, docstrings, examples and messages."""

import ast
import inspect
import re
from pathlib import Path

import click
import pytest

import examples
import mirlink
from mirlink.cli.main import cli
from mirlink.errors import DataUnavailableError

PACKAGE = Path(mirlink.__file__).parent
FUNCTIONS = [name for name in mirlink.__all__ if inspect.isfunction(getattr(mirlink, name))]


def sections(function):
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}$", inspect.getdoc(function), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_describes_every_argument_and_its_result(name):
    function = getattr(mirlink, name)
    signature, described = inspect.signature(function), sections(function)
    assert hasattr(function, "__wrapped__") or not {"out", "mirror"} & set(signature.parameters)
    entries = re.findall(r"^(\S[^:\n]*).*\n +\S", described["Parameters"], re.MULTILINE)
    assert {one.strip(" *") for entry in entries for one in entry.split(",")} == set(
        signature.parameters
    )
    assert signature.return_annotation is None or described["Returns"].strip()
    assert f"mirlink.{name}(" in described["Examples"]


@pytest.mark.parametrize("name", mirlink.__all__)
def test_the_example_in_a_docstring_runs(request, monkeypatch, name):
    """First without any data, so that only the examples that need some are ever skipped."""
    if name == "clean_data":  # the other tests still need their cache
        monkeypatch.setenv("MIRLINK_CACHE", "cache")
    text = inspect.getdoc(getattr(mirlink, name))
    try:
        examples.run_doctest(text, name, {})
    except DataUnavailableError:
        request.getfixturevalue("real")
        examples.run_doctest(text, name, {})


def flags(command):
    own = {flag for one in command.params if isinstance(one, click.Option) for flag in one.opts}
    return own.union(*map(flags, getattr(command, "commands", {}).values()))


def texts(path):
    """Every text in a module but its docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return [
        node
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings
    ]


def test_no_message_of_the_library_names_a_flag():
    known = flags(cli)
    found = [
        f"{path.relative_to(PACKAGE)}:{node.lineno}: {flag}"
        for path in sorted(PACKAGE.rglob("*.py"))
        if path.parent != PACKAGE / "cli"
        for node in texts(path)
        for flag in re.findall(r"--[a-z][a-z-]*", node.value)
        if flag in known
    ]
    assert not found, "\n".join(found)
