"""Only what an agent class depends on is executed, from files, notebooks and their siblings."""

import pytest

from tests.support.program_shapes import CHOOSE_AND_UPDATE, HEADER, play_run, write_notebook, write_program
from tui_bandit.api import InputError, experiment

CONSTANT_ARM = CHOOSE_AND_UPDATE.replace("int(np.argmax(self.Q))", "ARMS[-1]")


@pytest.mark.parametrize(
    "statements",
    [
        "ARMS = [3]\nraise SystemExit",
        "ARMS = [3]\nwhile True:\n    ARMS.append(Student(10).choose_action() / 0)",
        "ARMS = [3]\ndef main():\n    ARMS.append(Student(10) / 0)\nmain()",
        "ARMS = [3]\nif __name__ == '__main__':\n    ARMS = [4]",
        "import absent_plotting_library as plt\nARMS = [3]\nplt.show()",
        "from absent_library import Base\nclass Other(Base): pass\nARMS = [3]",
        "ARMS = []\nfor arm in range(4):\n    ARMS.append(arm)",
        "def setup():\n    global ARMS\n    ARMS = [3]\nsetup()",
        "from dataclasses import dataclass\n@dataclass\nclass Config:\n    arm: 'int' = 3\nARMS = [Config().arm]",
    ],
    ids=["exit", "experiment", "main()", "main guard", "plot", "other class", "loop", "setup()", "dataclass"],
)
def test_only_dependencies_are_executed(tmp_path, statements):
    assert play_run(write_program(tmp_path, CONSTANT_ARM + statements), 1).arms.tolist() == [3]


def test_missing_library_is_reported_when_the_agent_uses_it(tmp_path):
    path = write_program(tmp_path, "from absent_library import ARMS" + CONSTANT_ARM)

    with pytest.raises(InputError, match="line 2: ModuleNotFoundError"):
        play_run(path)


@pytest.mark.parametrize(
    "statement",
    [
        "from config import ARMS",
        "from config import *",
        "from .config import ARMS",
        "from . import config; ARMS = config.ARMS",
        "import package.config; ARMS = package.config.ARMS",
    ],
)
def test_sibling_is_imported_without_its_script(tmp_path, statement):
    write_program(tmp_path, "ARMS = [3]\nraise SystemExit", "package/config.py")
    path = write_program(tmp_path, statement + CONSTANT_ARM, "package/student.py")

    assert play_run(path, 1).arms.tolist() == [3]


def test_programs_keep_their_own_siblings(tmp_path):
    arms = []
    for arm in (1, 2):
        write_program(tmp_path, f"ARMS = [{arm}]", f"{arm}/config.py")
        path = write_program(tmp_path, "from config import ARMS" + CONSTANT_ARM, f"{arm}/student.py")
        arms += play_run(path, 1).arms.tolist()

    assert arms == [1, 2]


def test_workers_receive_siblings_and_random_streams(tmp_path):
    write_program(tmp_path, "import random\ndef draw():\n    return random.randrange(10)", "helper.py")
    path = write_program(tmp_path, "import helper" + CONSTANT_ARM.replace("ARMS[-1]", "helper.draw()"))

    serial = experiment([path, "ucb"], runs=6, steps=20, seed=1, jobs=1)
    parallel = experiment([path, "ucb"], runs=6, steps=20, seed=1, jobs=2)

    assert parallel.reward.mean.tolist() == serial.reward.mean.tolist()


def test_notebook_uses_the_last_definition_and_skips_magics(tmp_path):
    cells = ["%matplotlib inline\n!exit 1\n" + HEADER, "%%bash\nexit 1", "a = (", CHOOSE_AND_UPDATE, CONSTANT_ARM]

    assert play_run(write_notebook(tmp_path, *cells, "ARMS = [3]"), 1).arms.tolist() == [3]


def test_notebook_error_names_the_cell_and_line(tmp_path):
    with pytest.raises(InputError, match="cell 3, line 6: NameError"):
        play_run(write_notebook(tmp_path, HEADER, CONSTANT_ARM))


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff", b'{"worksheets": []}'])
def test_invalid_notebook_is_rejected(tmp_path, content):
    path = tmp_path / "student.ipynb"
    path.write_bytes(content)

    with pytest.raises(InputError, match="not a notebook"):
        play_run(str(path))
