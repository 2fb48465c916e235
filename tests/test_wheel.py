"""The built wheel is complete."""

import subprocess
import sys
import zipfile

import pytest

from tests.support.cli import COMMAND
from tests.support.documentation import REPOSITORY_ROOT


@pytest.fixture(scope="module")
def package_directory(tmp_path_factory):
    """Build and extract the wheel, and return its `tui_bandit` directory."""
    output_directory = tmp_path_factory.mktemp("wheel")
    build_command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", output_directory]
    subprocess.run(build_command, cwd=REPOSITORY_ROOT, check=True)
    with zipfile.ZipFile(next(output_directory.glob("*.whl"))) as wheel:
        wheel.extractall(output_directory)
    return output_directory / "tui_bandit"


def test_wheel_is_marked_as_typed(package_directory):
    assert (package_directory / "py.typed").exists()


def test_wheel_contains_every_lesson(package_directory):
    lesson_paths = list(package_directory.glob("course/lessons/*.toml"))

    assert len(lesson_paths) == 12


def test_wheel_runs_outside_the_checkout_with_its_own_themes(package_directory):
    theme_directory = package_directory / "themes"
    (theme_directory / "light.toml").rename(theme_directory / "from-the-wheel.toml")

    output = subprocess.check_output([*COMMAND, "list"], cwd=package_directory.parent, text=True)

    assert "from-the-wheel" in output
    assert "projector" in output
