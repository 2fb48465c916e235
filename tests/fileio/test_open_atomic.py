"""Atomic writes: overwriting, permissions and cleanup."""

import errno
import os
import stat
from unittest.mock import Mock

import pytest

from tui_bandit.engine.errors import InputError
from tui_bandit.fileio.atomic_write import open_atomic

requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and symbolic links")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "result.txt"


@pytest.fixture(params=["with_hard_links", "without_hard_links"])
def any_file_system(request, monkeypatch):
    def reject_link(source, target):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "without_hard_links":
        monkeypatch.setattr(os, "link", reject_link)


def test_target_is_replaced_only_at_the_end_of_the_block(path):
    path.write_text("old")

    with open_atomic(path) as file:
        file.write(b"new")
        file.flush()
        content_inside_block = path.read_text()

    assert content_inside_block == "old"
    assert path.read_text() == "new"


def test_interrupted_write_leaves_no_file(path):
    with pytest.raises(KeyboardInterrupt), open_atomic(path):
        raise KeyboardInterrupt

    assert list(path.parent.iterdir()) == []


@pytest.mark.usefixtures("any_file_system")
def test_exclusive_write_creates_only_the_target(path):
    with open_atomic(path, overwrite=False) as file:
        file.write(b"new")

    assert path.read_text() == "new"
    assert list(path.parent.iterdir()) == [path]


def test_exclusive_write_rejects_an_existing_file_on_entry(path):
    path.write_text("old")

    with pytest.raises(InputError, match="exists"), open_atomic(path, overwrite=False):
        pytest.fail("the block must not run")


@pytest.mark.usefixtures("any_file_system")
def test_exclusive_write_preserves_a_concurrently_created_file(path):
    with pytest.raises(InputError, match="exists"), open_atomic(path, overwrite=False):
        path.write_text("concurrent")

    assert path.read_text() == "concurrent"
    assert list(path.parent.iterdir()) == [path]


def test_directory_is_rejected(tmp_path):
    with pytest.raises(InputError, match="is a directory"), open_atomic(tmp_path):
        pytest.fail("the block must not run")


@requires_posix
def test_private_file_is_restricted_to_its_owner(path):
    with open_atomic(path, is_private=True) as file:
        file.write(b"secret")

    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@requires_posix
def test_replaced_file_keeps_its_mode(path):
    path.write_text("old")
    path.chmod(0o660)

    with open_atomic(path) as file:
        file.write(b"new")

    assert stat.S_IMODE(path.stat().st_mode) == 0o660


@requires_posix
def test_symbolic_link_is_followed(path):
    link_path = path.with_name("link.txt")
    link_path.symlink_to(path)

    with open_atomic(link_path) as file:
        file.write(b"new")

    assert link_path.is_symlink()
    assert path.read_text() == "new"


def test_full_disk_leaves_only_the_original_file(tmp_path, monkeypatch):
    path = tmp_path / "a"
    path.write_text("original")
    monkeypatch.setattr("os.fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))

    with pytest.raises(InputError, match="No space"), open_atomic(path) as file:
        file.write(b"replacement")

    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "original"
