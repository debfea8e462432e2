"""The cache stays private and within its limit, and never gets in a running process's way."""

import os
import stat
from pathlib import Path

import numpy as np
import pytest

import mirlink
from mirlink.errors import InputError
from mirlink.sources.catalogue import files
from mirlink.storage.bundle import Bundle
from mirlink.storage.cache import cached, derived_folder, entry_path, locked


@pytest.fixture(autouse=True)
def own_cache(isolated, monkeypatch, tmp_path):
    monkeypatch.setenv("MIRLINK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("MIRLINK_CACHE_MB", "1")


def use(key, size=300_000):
    return cached("storage", "test", key, lambda: Bundle(arrays={"a": np.zeros(size, "u1")}))


def path_of(key):
    return entry_path("storage", "test", key)


def kept():
    return "".join(key for key in "abcde" if path_of(key).exists())


def test_the_least_recently_used_entry_goes_first():
    for seconds, key in enumerate("abc"):
        use(key)
        os.utime(path_of(key), (seconds, seconds))
    use("a")
    use("d")
    assert kept() == "acd"


def test_an_entry_in_use_stays_even_past_the_limit():
    use("a")
    use("b")
    with locked(path_of("a")):
        assert len(use("c", 2_000_000).arrays["a"]) == 2_000_000
        assert kept() == "ac"
        mirlink.clean_data()
        assert kept() == "a"


def test_clean_removes_only_our_own_files(cli):
    use("a")
    size = path_of("a").stat().st_size
    abandoned, running = (
        path_of(key).with_name(f".{path_of(key).name}.00ff00ff.partial") for key in "bc"
    )
    download, mirrored = (Path(top, next(iter(files()))) for top in ("cache/sources", "no-mirror"))
    others = [derived_folder() / "mine.safetensors", Path("cache/sources/mine.txt"), mirrored]
    for path in (abandoned, running, download, *others):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("12345")
    os.utime(abandoned, (0, 0))
    assert list(mirlink.clean_data()) == [{"part": "derived", "files": 2, "bytes": size + 5}]
    assert (kept(), abandoned.exists(), download.exists()) == ("", False, True)
    assert "downloads\t1\t5" in cli("data", "clean", "--downloads", "--format", "tsv").out
    assert not download.exists()
    assert all(path.exists() for path in (running, *others))


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_entries_are_private_even_in_an_older_cache():
    Path("cache/derived").mkdir(0o755, parents=True)
    use("a")
    assert stat.S_IMODE(path_of("a").parent.stat().st_mode) == 0o700


def test_a_limit_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("MIRLINK_CACHE_MB", "2 GB")
    with pytest.raises(InputError, match='MIRLINK_CACHE_MB is "2 GB"'):
        use("a")
