"""Wraps every method that the engine or the screen calls on a custom agent in its guard, and validates the results."""

import zlib
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial, wraps
from inspect import isfunction
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.agents.base import Agent
from ..engine.array_types import IndexPerRun
from ..engine.explanations import Choice, Outlook
from ..engine.run_batch import RunBatch
from .description import BINARY_REWARD_ADVICE
from .isolation.guard import Guard, ProgramError, ProgramTimeoutError
from .isolation.random_state import RandomStream
from .isolation.watchdog import WATCHDOG
from .plain_adapter import PlainClassAdapter
from .running.driver import create_arm_error

# These run none of the user's code, unless they are overridden, and then only inside another method.
_UNGUARDED_METHOD_NAMES = ("switch_cue", "argmax", "update_estimate", "compute_step_size")
_MAX_PRINTED_LINE_COUNT = 2
_MAX_REMEMBERED_OUTPUT_COUNT = 1000

# The output of `choose` by the state of the agent. A displayed step is a replay, which calls only `update`.
_ChooseOutputs = dict[object, tuple[str, ...]]


def create_guarded_class(base_class: type[Agent], guard: Guard, attributes: dict[str, Any]) -> type[Agent]:
    """Return a subclass of `base_class` with `attributes`, whose methods raise only `InputError`."""
    methods = {"copy": _deep_copy_agent}
    for name in dir(Agent):
        is_hook = isfunction(vars(_find_owner(Agent, name)).get(name)) and not name.startswith("_")
        if is_hook and name not in (*_UNGUARDED_METHOD_NAMES, "copy"):
            methods[name] = getattr(base_class, name)
    methods["__init__"] = base_class.__init__  # type: ignore[assignment]
    choose_outputs: _ChooseOutputs = {}
    guarded_methods = {name: _guard_method(name, method, guard, choose_outputs) for name, method in methods.items()}
    return type(attributes["title"], (base_class,), {"is_custom": True, "guard": guard} | attributes | guarded_methods)


def _find_owner(agent_class: type, name: str) -> type:
    return next(base for base in agent_class.__mro__ if name in vars(base))


def _guard_method(
    name: str, method: Callable[..., Any], guard: Guard, choose_outputs: _ChooseOutputs
) -> Callable[..., Any]:
    location = _locate_method(method, guard)
    timeout_errors: dict[object, ProgramTimeoutError] = {}

    @wraps(method, updated=())
    def call_method(agent: Any, *arguments: Any, **keywords: Any) -> Any:
        if keywords or WATCHDOG.is_watching_thread():  # The call comes from the agent's own code.
            return method(agent, *arguments, **keywords)
        if timeout_errors and _create_state_key(agent) in timeout_errors:
            raise timeout_errors[_create_state_key(agent)]  # A key that is held down must not wait at each repeat.
        try:
            result = guard.call(_call_and_validate, name, method, guard, location, agent, arguments)
        except ProgramTimeoutError as error:
            if name != "__init__":
                timeout_errors[_create_state_key(agent)] = error
            raise
        except ProgramError as error:
            raise error if name == "__init__" else _add_reward_advice(error, agent) from None
        if name == "update":  # A replayed step of a plain class includes its choice.
            agent.printed_lines = _format_output(guard)
        elif name == "choose" and guard.printed_lines:
            _remember_output(choose_outputs, agent, guard)
        elif name == "explain_update":
            _, _, agent_after, _ = arguments
            choose_output = choose_outputs.get(_create_state_key(agent), ())
            return (*choose_output, *getattr(agent_after, "printed_lines", ()), *result)
        return result

    return call_method


def _add_reward_advice(error: ProgramError, agent: Agent) -> ProgramError:
    needs_binary_rewards = isinstance(agent, PlainClassAdapter) and agent.description.needs_binary_rewards
    if needs_binary_rewards and not agent.problem.is_bernoulli:
        return ProgramError(f"{str(error).rstrip('.')}. {BINARY_REWARD_ADVICE}")
    return error


def _remember_output(choose_outputs: _ChooseOutputs, agent: Agent, guard: Guard) -> None:
    if isinstance(agent, PlainClassAdapter) or isinstance(agent.runs, RunBatch):
        return
    if len(choose_outputs) >= _MAX_REMEMBERED_OUTPUT_COUNT:
        del choose_outputs[next(iter(choose_outputs))]
    choose_outputs[_create_state_key(agent)] = _format_output(guard)


def _call_and_validate(
    name: str, method: Callable[..., Any], guard: Guard, location: str, agent: Agent, arguments: Any
) -> Any:
    if guard.uses_random_numbers and not isinstance(agent, PlainClassAdapter):
        _seed_global_generators(name, guard, agent, arguments)
    result = method(agent, *arguments)
    if name == "choose":
        return _validate_arms(result, agent, location)
    if name == "outlook":
        return _validate_outlook(result, agent, guard, location)
    if name.startswith("explain_"):
        _validate_explanation(name, result, location)
    return result


def _seed_global_generators(name: str, guard: Guard, agent: Agent, arguments: Any) -> None:
    """Seed from the agent's state alone, because a replay calls `update` without `choose`."""
    if name == "__init__":
        runs = arguments[0]
        position = [0]
    else:
        runs = agent.runs
        position = [1 + (name == "update"), zlib.crc32(agent.N.tobytes() + agent.Q.tobytes()), int(np.sum(agent.t))]
    if name == "choose":
        position.append(zlib.crc32(np.asarray(arguments).tobytes()))
    RandomStream([runs.seed, runs.first_run_index, *position]).install(guard.uses_random_module)


def _locate_method(method: Callable[..., Any], guard: Guard) -> str:
    code = getattr(method, "__code__", None)
    if code is not None and code.co_filename in guard.file_names:
        return f"{code.co_filename}, line {code.co_firstlineno}"
    return next(iter(guard.file_names))


def _create_state_key(agent: Agent) -> object:
    settings = [getattr(agent, parameter.name, None) for parameter in agent.parameters]
    arguments = getattr(agent, "arguments", None)
    return (agent.runs.seed, repr((settings, arguments)), agent.N.tobytes(), agent.Q.tobytes())


def _format_output(guard: Guard) -> tuple[str, ...]:
    if not guard.printed_lines:
        return ()
    lines = guard.printed_lines[:_MAX_PRINTED_LINE_COUNT]
    return tuple(f"{Path(location).name} printed: {text}" for location, text in lines)


def _validate_arms(result: IndexPerRun, agent: Agent, location: str) -> IndexPerRun:
    """Return the result of a user's `choose` if it is one arm index per run."""
    runs = agent.runs
    if type(result) is int and runs.run_count == 1 and 0 <= result < runs.arm_count:
        return result
    arms = np.asarray(result)
    is_integer_per_run = arms.size == runs.run_count and arms.dtype.kind in "iu"
    if is_integer_per_run and arms.min() >= 0 and arms.max() < runs.arm_count:
        return arms.astype(np.intp, copy=False).ravel() if isinstance(runs, RunBatch) else arms.item()

    invalid_value: object = result
    for value in arms.ravel().tolist():
        if type(value) is not int or not 0 <= value < runs.arm_count:
            invalid_value = value
            break
    raise create_arm_error(location, "choose", invalid_value, runs.arm_count)


def _validate_outlook(outlook: object, agent: Agent, guard: Guard, location: str) -> Outlook:
    if not isinstance(outlook, Outlook):
        raise ProgramError(f"{location}: outlook gave {outlook!r:.40}, not an Outlook.")
    arm_count = agent.runs.arm_count
    for values in (outlook.favored, *(column.values for column in (*outlook.bars, *outlook.columns))):
        if not isinstance(values, np.ndarray) or values.shape != (arm_count,) or values.dtype.kind not in "biuf":
            raise ProgramError(f"{location}: outlook gave {values!r:.40}, not an array of {arm_count} numbers.")
    if any(np.isnan(column.values).any() for column in outlook.bars):
        raise ProgramError(f"{location}: outlook gave a bar that is NaN.")
    if outlook.distributions is None:
        return outlook
    log_density = partial(guard.call, outlook.distributions.log_density)
    return replace(outlook, distributions=outlook.distributions._replace(log_density=log_density))


def _validate_explanation(name: str, result: object, location: str) -> None:
    if name in ("explain_choice", "explain_pull"):
        if not isinstance(result, Choice) or not _is_text_sequence(result.reasons):
            raise ProgramError(f"{location}: {name} gave {result!r:.40}, not a Choice with a tuple of strings.")
    elif name == "explain_update" and not (result and _is_text_sequence(result)):
        raise ProgramError(f"{location}: {name} gave {result!r:.40}, not a tuple of one or more strings.")
    elif name == "explain_arm" and not isinstance(result, str):
        raise ProgramError(f"{location}: {name} gave {result!r:.40}, not a string.")


def _is_text_sequence(value: object) -> bool:
    return isinstance(value, tuple | list) and all(isinstance(item, str) for item in value)


def _deep_copy_agent(agent: Agent) -> Agent:
    """Copy attributes of any type, and share only the immutable ones."""
    shared_objects = {id(agent.runs): agent.runs, id(agent.problem): agent.problem}
    return deepcopy(agent, shared_objects)
