"""The probes for state that survives into the next run: in variables that instances share, or past `reset`."""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from ..checker.mistakes import Cause
from ..engine.spec import Spec
from ..plugins.description import AgentDescription
from ..plugins.isolation.guard import ProgramError
from ..plugins.reading import bytecode
from ..plugins.running.attributes import MUTABLE_TYPES
from ..plugins.running.driver import AgentDriver
from .comparison import TableMode, compare_recordings, has_disagreement
from .log_probes import create_log_failure
from .outcome import Failure
from .problems import ProblemFamily
from .recording import Recorder, Recording, Trial
from .source_lines import find_assignment_line, get_method_line
from .subject import Subject

_SHARED_STATE_STEP_COUNT = 200
_RESET_STEP_COUNT = 150
_RESET_METHOD_NAMES = ("reset", "reset_agent", "restart")


class _SharedVariable(NamedTuple):
    """A global variable, a class variable or a default argument.

    Attributes:
        name: Its identifier.
        kind: Which of the three it is, as a phrase.
        owner: The namespace that holds it: a module's dictionary, a class, or None for a default argument.
        value: The object that it held before the probe.
        saved_value: A deep copy of `value`.
    """

    name: str
    kind: str
    owner: Any
    value: Any
    saved_value: Any

    def has_changed(self) -> bool:
        value = self.value
        if self.owner is not None:
            value = (self.owner if isinstance(self.owner, dict) else vars(self.owner)).get(self.name)
        return repr(value) != repr(self.saved_value)

    def restore_value(self) -> None:
        if isinstance(self.value, np.ndarray):
            self.value[...] = self.saved_value
        elif isinstance(self.value, list):
            self.value[:] = deepcopy(self.saved_value)
        elif isinstance(self.value, dict | set):
            self.value.clear()
            self.value.update(deepcopy(self.saved_value))
        if isinstance(self.owner, dict):
            self.owner[self.name] = self.value
        elif self.owner is not None:
            setattr(self.owner, self.name, self.value)


def probe_shared_state(subject: Subject, family: ProblemFamily) -> Failure | None:
    """Give two successive instances the same random numbers, and test whether the first changes the second."""
    variables = [] if subject.description is None else list(_iter_shared_variables(subject.description))
    if not variables:
        return None
    trial = Trial(subject, family.create_ordinary_problem(), 0, _SHARED_STATE_STEP_COUNT)
    first = Recorder(trial, shares_state=True).record_run()
    changed_variables = [variable for variable in variables if variable.has_changed()]
    if not changed_variables:
        return None

    second = Recorder(trial, shares_state=True).record_run()
    _restore_variables(changed_variables)
    control = Recorder(trial, shares_state=True).record_run()  # It differs if the class seeds itself from the clock.
    source_variable = changed_variables[0]
    is_affected = not first.has_same_behavior(second) and first.has_same_behavior(control)
    for variable in changed_variables if is_affected else ():
        _restore_variables([other for other in changed_variables if other is not variable])
        if not first.has_same_behavior(Recorder(trial, shares_state=True).record_run()):
            source_variable = variable
            break
    _restore_variables(changed_variables)
    if not is_affected:
        return None

    step_number = _find_first_difference(first, second) + 1
    message = f"A second instance, with the same random numbers as the first, differs from it at step {step_number}."
    diagnosis = f"{source_variable.name} is {source_variable.kind}"
    advice = f"{diagnosis}, so it goes on from the run before; create it in __init__"
    failure = Failure("new-instance", second, step_number, [Cause("not-reset", advice)], message, is_reproducible=False)
    failure.source_line = find_assignment_line(subject, source_variable.name)
    return failure


def find_reset_method(subject: Subject) -> str | None:
    """Return the name of a method without arguments that starts a new run, if the class has one."""
    description = subject.description
    if description is None or description.start is not None or description.is_suspended:
        return None
    for name in _RESET_METHOD_NAMES:
        method = getattr(description.user_class, name, None)
        if not inspect.isfunction(method) or bytecode.is_stub(description.user_class, name):
            continue
        with suppress(TypeError):
            inspect.signature(method).bind("self")
            return name
    return None


def probe_reset(
    subject: Subject, family: ProblemFamily, spec: Spec, table_mode: TableMode, method_name: str
) -> Failure | None:
    """Test the run that follows a call of the method `method_name`, which must equal a new instance's."""
    first_recorder = Recorder(Trial(subject, family.create_ordinary_problem(1), 400, _RESET_STEP_COUNT))
    first = first_recorder.record_run()
    driver = first_recorder.driver
    if not isinstance(driver, AgentDriver) or first.error is not None:
        return None

    def reset_instance() -> None:
        driver.install_random_stream()
        getattr(driver.instance, method_name)()
        driver.step_count = 0

    try:
        driver.description.guard.call(reset_instance)
    except ProgramError:  # It may need more of its environment than the substitute has.
        return None
    second_recorder = Recorder(Trial(subject, family.create_ordinary_problem(0), 401, _RESET_STEP_COUNT))
    second_recorder.driver = driver
    second = second_recorder.record_run()
    if second.error is not None:
        return None
    result = compare_recordings([first, second], spec, table_mode).result
    if not has_disagreement(result) or (result.mismatch is None and not result.causes):
        return None

    failure = create_log_failure("reset", [first, second], result)
    if failure.recording is first and failure.step_number is not None:
        return failure
    if failure.cause_name != "not-reset":
        failure.causes = [Cause("not-reset", f"{method_name}() does not restore all that __init__ sets")]
    failure.is_reproducible = False
    failure.source_line = get_method_line(subject, method_name)
    return failure


def _iter_shared_variables(description: AgentDescription) -> Iterator[_SharedVariable]:
    candidates: list[tuple[str, str, Any, Any]] = []
    for base in description.user_class.__mro__:
        for name, member in vars(base).items():
            if not inspect.isfunction(member):
                candidates.append((name, "a class variable", base, member))
            elif member.__code__.co_filename in description.guard.file_names:
                namespace = member.__globals__
                for global_name in member.__code__.co_names:
                    candidates.append((global_name, "a global variable", namespace, namespace.get(global_name)))
                for argument in inspect.signature(member).parameters.values():
                    candidates.append((argument.name, "a mutable default argument", None, argument.default))
    for name, kind, owner, value in candidates:
        if isinstance(value, (Number, *MUTABLE_TYPES)) and not name.startswith("__"):
            with suppress(TypeError):  # It holds an object that cannot be copied, such as an open file.
                yield _SharedVariable(name, kind, owner, value, deepcopy(value))


def _restore_variables(variables: list[_SharedVariable]) -> None:
    for variable in variables:
        variable.restore_value()


def _find_first_difference(first: Recording, second: Recording) -> int:
    step_count = min(len(first.arms), len(second.arms))
    for index in range(step_count):
        has_same_table = not first.tables or np.array_equal(first.tables[index], second.tables[index], equal_nan=True)
        if first.arms[index] != second.arms[index] or not has_same_table:
            return index
    return step_count
