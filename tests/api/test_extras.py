"""The optional libraries load only when they are used, and a missing one is reported with its extra."""

import importlib
import subprocess
import sys

import pytest

from tui_bandit import api
from tui_bandit.fileio.extras import MissingExtraError, require_extra

PRINT_OPTIONAL_MODULES = """
import sys
from tui_bandit import api, cli
repr(api.experiment("ucb", runs=2, steps=5))
print(sorted({"gymnasium", "IPython", "matplotlib", "pandas"} & set(sys.modules)))
"""


def test_experiment_imports_no_optional_library():
    assert subprocess.check_output([sys.executable, "-c", PRINT_OPTIONAL_MODULES], text=True) == "[]\n"


@pytest.mark.parametrize("create_object", [api.Run, lambda: api.experiment("ucb", runs=2, steps=5)])
@pytest.mark.parametrize(
    ("module_name", "method_name", "extra_name"), [("pandas", "to_dataframe", "pandas"), ("matplotlib", "plot", "plot")]
)
def test_missing_library_is_reported_with_its_extra(create_object, module_name, method_name, extra_name, monkeypatch):
    monkeypatch.setitem(sys.modules, module_name, None)

    with pytest.raises(api.InputError, match=rf"^{method_name} needs {module_name}, from the \[{extra_name}\] extra"):
        getattr(create_object(), method_name)()


def test_missing_gymnasium_is_an_import_error_that_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "tui_bandit.gym", raising=False)

    with pytest.raises(ImportError, match=r"needs Gymnasium, from the \[gym\] extra"):
        importlib.import_module("tui_bandit.gym")


def test_install_command_names_the_running_interpreter_and_needs_no_clone(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.setattr(sys, "executable", "/my course/bin/python")

    with pytest.raises(MissingExtraError) as error_info:
        require_extra("dask", "A cluster")

    assert str(error_info.value).endswith("Run: '/my course/bin/python' -m pip install 'dask[distributed]'")
