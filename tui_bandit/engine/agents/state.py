"""An agent's learned state: which attributes it has, and their layout in a saved run."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np

from ..array_types import FloatArray
from ..run_batch import RunBatch
from .base import Agent

AgentType = TypeVar("AgentType", bound=Agent)

_CONFIGURATION_FIELDS = ("runs", "problem", "cue_store", "cue_index", "uses_sample_average")


def get_learned_state(agent: Agent) -> dict[str, Any]:
    """Return the attributes that `agent` has learned under its current cue, by name, in stored order."""
    if agent.state_fields is None:
        parameter_names = [parameter.name for parameter in agent.parameters]
        names = sorted(vars(agent).keys() - {*_CONFIGURATION_FIELDS, *agent.cache_flags, *parameter_names})
    else:
        names = [name for name in agent.state_fields if hasattr(agent, name)]
    return {name: getattr(agent, name) for name in names}


def split_by_cue(agent: AgentType) -> list[AgentType]:
    """Return the agent of a single run as it is under each cue."""
    if agent.cue_store is None:
        return [agent]
    cue_agents = []
    for cue in range(agent.problem.cue_count):
        cue_agent = agent.copy()
        cue_agent.switch_cue(cue)
        cue_agents.append(cue_agent)
    return cue_agents


def serialize_state(agent: Agent) -> FloatArray:
    """Return the learned state as one flat array: for each cue, each attribute in stored order."""
    values: list[Any] = []
    for cue_agent in split_by_cue(agent):
        values += get_learned_state(cue_agent).values()
    return np.hstack(values, dtype=float)


def restore_state(template: AgentType, serialized_state: FloatArray) -> AgentType:
    """Return a copy of `template` with the learned state that `serialize_state` returned."""
    agent = template.copy()
    template_state = get_learned_state(template)
    start = 0
    for cue in range(template.problem.cue_count):
        agent.switch_cue(cue)
        for name, template_value in template_state.items():
            values = serialized_state[start : start + np.size(template_value)]
            if isinstance(template_value, np.ndarray):
                setattr(agent, name, values.astype(template_value.dtype))
            else:
                setattr(agent, name, type(template_value)(values[0]))
            start += len(values)
    return agent


def stack_agents(agents: Sequence[Agent]) -> Agent:
    """Return the agent of a batch in which run i has the state of `agents[i]`. They must have the same spec."""
    first_agent = agents[0]
    settings = {parameter.name: getattr(first_agent, parameter.name) for parameter in first_agent.parameters}
    runs = RunBatch(first_agent.runs.arm_count, len(agents))
    batch_agent = type(first_agent)(runs, first_agent.problem, settings)
    for name, first_value in get_learned_state(first_agent).items():
        values = list(map(attrgetter(name), agents))
        if isinstance(first_value, np.ndarray):
            setattr(batch_agent, name, np.concatenate(values).reshape(len(agents), -1).T.ravel())
        else:
            setattr(batch_agent, name, np.array(values))
    return batch_agent
