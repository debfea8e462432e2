"""Shared arguments are visible and checked, and a path means the same wherever it is given."""

import inspect
from pathlib import Path

import pytest

import mirlink
from mirlink.errors import InputError
from mirlink.storage.files import check_target


@pytest.fixture
def home(monkeypatch, tmp_path):
    (folder := tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    return folder


def test_help_shows_shared_options_with_defaults_and_notes():
    parameters = inspect.signature(mirlink.load_data).parameters
    assert "options" not in parameters
    assert (parameters["keep_names"].default, parameters["mirror"].default) == (False, None)
    text = mirlink.load_data.__doc__
    assert text.index("Parameters") < text.index("keep_names\n    Keep") < text.index("Returns")


def test_an_unknown_keyword_is_refused():
    with pytest.raises(TypeError, match=r"load_data\(\) got an unexpected .* 'keepnames'"):
        mirlink.load_data("example", keepnames=True)


def test_a_star_import_gives_the_public_names():
    names = {}
    exec("from mirlink import *", names)
    assert {"predict", "Result", "clean_data"} <= set(names)
    assert "importlib" not in names


@pytest.mark.parametrize("kind", [str, Path])
def test_a_tilde_is_the_home_folder(home, monkeypatch, kind):
    monkeypatch.setenv("MIRLINK_CACHE", "~/cache")
    mirlink.list_data(out=kind("~/a.csv")).save(kind("~/b.csv"))
    mirlink.clean_data()
    assert {path.name for path in home.iterdir()} == {"a.csv", "b.csv", "cache"}
    assert not Path("~").exists()


@pytest.mark.parametrize("one", ["~/in.csv", "home/in.csv", "missing/../home/in.csv"])
@pytest.mark.parametrize("other", ["~/in.csv", "home/../home/in.csv"])
def test_no_spelling_of_a_path_overwrites_an_input(home, one, other):
    (home / "in.csv").write_text("mine")
    for out, given in ((one, other), (other, one), (one, ["x", other])):
        with pytest.raises(InputError, match="would overwrite"):
            check_target(out, [None, given])
    check_target(one, ["in.csv"])
