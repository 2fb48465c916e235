"""Lists the ways in which a user's class might be driven, most likely first. `probing` tries them."""

import inspect
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...engine.errors import InputError
from .. import vocabulary
from ..description import AgentDescription, Method, Role
from ..reading import bytecode, data_flow
from ..running.attributes import get_class_variables
from ..vocabulary import matches_name
from . import signatures
from .class_reader import ClassReader
from .loops import describe_loop, has_step_count, read_loop_method
from .variants import list_variants

LOGGING_ADVICE = (
    "To check it, log its run: put\n"
    '  log = open("run.csv", "w"); print("arm,reward", file=log)\n'
    "before its loop and\n"
    '  print(arm, reward, sep=",", file=log, flush=True)\n'
    "after each pull. Then run 'tui-bandit check run.csv'."
)


class NoAgentError(InputError):
    """A class, or a whole program, has no methods that choose and learn one step at a time."""


class Recognizer(ClassReader):
    """Reads one class. It calls none of its code."""

    def list_descriptions(self) -> list[AgentDescription]:
        """Return at least one description, without the tables.

        Raises:
            InputError: If several methods fit one purpose, or an override names no method.
            NoAgentError: If no method fits.
        """
        if self._follows_documented_protocol():
            return [self._describe_documented_protocol()]
        constructor, initialize = self._read_construction()
        descriptions = []
        for description in self._iter_step_descriptions(constructor, initialize):
            descriptions += list_variants(self._add_dictionary_settings(description), self.arm_classes)
        if not descriptions:
            raise self.create_no_agent_error()
        return descriptions

    def _follows_documented_protocol(self) -> bool:
        if self.assignments.keys() & {"choose", "learn", "initialize", "arms"}:
            return False
        try:
            inspect.signature(self.user_class).bind("arms", "rng")
            for name, argument_count in (("choose", 0), ("learn", 2)):
                if name in self._method_names:
                    inspect.signature(getattr(self.user_class, name)).bind(*range(argument_count + 1))
                elif not callable(getattr(self.user_class, name, None)):
                    return False
        except (TypeError, ValueError):
            return False
        learn = signatures.read_learn_method(self.user_class, "learn")
        learn_roles = [argument.role for argument in learn.arguments]
        if learn_roles[:2] == [Role.REWARD, Role.ARM]:
            return False
        for index, argument in enumerate(self._read_constructor().arguments[:2]):
            is_setting = argument.role is Role.SETTING and signatures.is_numeric_setting(argument)
            if is_setting or argument.role is Role.ENVIRONMENT or (index == 1 and argument.role is Role.ARM_COUNT):
                return False
        return True

    def _describe_documented_protocol(self) -> AgentDescription:
        learn = signatures.read_learn_method(self.user_class, "learn")
        return AgentDescription(
            user_class=self.user_class,
            guard=self.guard,
            constructor=signatures.assign_roles(self._read_constructor(), (Role.ARM_COUNT, Role.GENERATOR)),
            choose=signatures.assign_roles(self._read_choose_method("choose"), ()),
            learn=signatures.assign_roles(learn, (Role.ARM, Role.REWARD)),
            is_documented_protocol=True,
        )

    def _iter_step_descriptions(self, constructor: Method, initialize: Method | None) -> Iterator[AgentDescription]:
        def describe_steps(choose: Method, learn: Method | None) -> AgentDescription:
            return AgentDescription(self.user_class, self.guard, constructor, choose, learn, initialize)

        if methods := self._find_start_and_step_methods():
            start, step = methods
            yield replace(describe_steps(step, step), start=start)
            return

        learn = self._find_learn_method()
        choose = self._find_choose_method(learn)
        inline_descriptions = []
        for method in self._list_pulling_methods(choose):
            description = replace(describe_steps(method, None), pulls_in_choose=True)
            description = replace(description, select=self._find_select_method(method))
            if has_step_count(description):
                description = describe_loop(description)
            if not _may_take_environment(description):
                description = replace(description, own_pull=self._find_own_pull_method(description))
            if not (description.own_pull or _may_take_environment(description)):
                continue
            if learn and self._calls_method(method, learn) and self._shares_tables(method, learn):
                yield description  # It does a part of the update, such as counting, which `learn` alone would miss.
            else:
                inline_descriptions.append(description)
        if choose is not None and learn is not None and not self._calls_method(choose, learn):
            description = replace(describe_steps(choose, learn), count=self._find_count_method(choose, learn))
            description = replace(description, choice_attribute=self._find_choice_attribute(choose))
            description = replace(description, deferred_update=self._find_deferred_update(choose, learn))
            yield from _iter_two_method_descriptions(description, learn)
        if choose is not None and learn is None and choose.has_role(Role.HISTORY):
            yield describe_steps(choose, None)
        yield from inline_descriptions

    def _find_start_and_step_methods(self) -> tuple[Method, Method] | None:
        """Return the method that gives the first arm, and the one that learns and gives each later arm."""
        if {"agent_start", "agent_step"} <= set(self._method_names) and "choose" not in self.assignments:
            return self._read_choose_method("agent_start"), signatures.read_learn_method(self.user_class, "agent_step")
        if step := self._find_combined_step_method():
            return signatures.create_first_call(step), step
        return None

    def _find_combined_step_method(self) -> Method | None:
        """Return a method such as `step(previous_action, reward)`, which learns and then returns the next arm."""
        name = self.assignments.get("choose", "step")
        if name not in self._method_names or self.assignments.get("learn", name) != name:
            return None
        method = signatures.read_method(self.user_class, name, signatures.get_learn_role)
        if {argument.role for argument in method.arguments[:2]} != {Role.ARM, Role.REWARD}:
            return None
        choose_methods = self._list_choose_methods(vocabulary.CHOOSE_METHOD)
        has_separate_choose = any(not self._calls_method(method, choose) for choose in choose_methods)
        if has_separate_choose and "choose" not in self.assignments:
            return None
        return method if bytecode.returns_value(self.user_class, name) else None

    def _find_own_pull_method(self, description: AgentDescription) -> Method | None:
        for name in self._list_names(vocabulary.PULL_METHOD):
            method = signatures.read_method(self.user_class, name, signatures.get_learn_role)
            roles = [argument.role for argument in method.arguments]
            if roles in ([Role.ARM], [Role.ARM, Role.STEP_NUMBER]) and self._calls_method(description.choose, method):
                return method
        return None

    def _find_choice_attribute(self, choose: Method) -> str:
        if bytecode.returns_value(self.user_class, choose.name):
            return ""
        stored_names = bytecode.list_stored_attributes(self.user_class, choose.name)
        names = [name for name in stored_names if matches_name(vocabulary.ARM, name)]
        return names[0] if len(names) == 1 else ""

    def _find_count_method(self, choose: Method, learn: Method) -> Method | None:
        """Return a method such as `increment_count(arm)`, whose table `learn` reads but nothing else updates."""
        methods = []
        for name in self._list_names(vocabulary.COUNT_METHOD):
            method = signatures.read_method(self.user_class, name, signatures.get_learn_role)
            takes_only_arm = [argument.role for argument in method.arguments] == [Role.ARM]
            is_called = self._calls_method(choose, method) or self._calls_method(learn, method)
            is_separate = name != learn.name and not is_called and not self._calls_method(method, learn)
            if takes_only_arm and is_separate and self._shares_tables(method, learn):
                methods.append(method)
        return methods[0] if len(methods) == 1 else None

    def _find_deferred_update(self, choose: Method, learn: Method) -> Method | None:
        """Return a method such as `update()`, which reads the reward that `learn` has only stored."""
        methods = []
        for method in self._list_choose_methods(vocabulary.LEARN_METHOD):
            is_called = method.name == choose.name or self._calls_method(choose, method)
            if not is_called and data_flow.defers_update(self.user_class, learn.name, method.name):
                methods.append(method)
        return methods[0] if len(methods) == 1 and not self._calls_method(methods[0], learn) else None

    def _shares_tables(self, caller: Method, method: Method) -> bool:
        return bytecode.shares_tables(self.user_class, caller.name, method.name)

    def _find_learn_method(self) -> Method | None:
        return self._select_method("learn", "method that learns", self._list_learn_methods(), _takes_arm)

    def _list_learn_methods(self) -> list[Method]:
        if name := self._get_override("learn"):
            return [signatures.read_learn_method(self.user_class, name)]
        methods = [signatures.read_learn_method(self.user_class, name) for name in self._method_names]
        named_methods = [method for method in methods if matches_name(vocabulary.LEARN_METHOD, method.name)]
        tiers = (
            [method for method in named_methods if method.has_role(Role.REWARD)],
            [method for method in methods if _names_reward(method)],
            [method for method in named_methods if method.has_role(Role.ARM)],
        )
        return next(filter(None, tiers), [])

    def _find_choose_method(self, learn: Method | None) -> Method | None:
        if name := self._get_override("choose"):
            return self._read_choose_method(name)
        patterns = [vocabulary.CHOOSE_METHOD, vocabulary.POSSIBLE_CHOOSE_METHOD]
        if learn is not None and learn.has_role(Role.REWARD):
            patterns.append(vocabulary.ANY_PUBLIC_METHOD)
            if properties := self._list_choose_properties():
                return properties[0]
        for pattern in patterns:
            methods = self._list_choose_methods(pattern)
            if learn is None and len(bytecode.remove_helpers(self.user_class, methods)) > 1:
                return None
            methods = [method for method in methods if learn is None or method.name != learn.name]
            if pattern != vocabulary.CHOOSE_METHOD and learn is not None:
                methods = [method for method in methods if self._is_independent(method, learn)]
            if methods:
                return self._select_method("choose", "method that chooses an arm", methods, _is_preferred_choice)
        methods = self._list_choose_methods(vocabulary.ANY_PUBLIC_METHOD) if learn is None else []
        methods = [method for method in methods if method.has_role(Role.HISTORY)]
        return self._select_method("choose", "method that chooses an arm", methods)

    def _list_choose_properties(self) -> list[Method]:
        """Return the only property such as `next_arm` that computes a maximum, unless a method has such a name."""
        if self._list_choose_methods(vocabulary.CHOOSE_METHOD):
            return []
        methods = []
        for name in filter(partial(matches_name, vocabulary.CHOOSE_METHOD), get_class_variables(self.user_class)):
            is_property = isinstance(getattr(self.user_class, name), property)
            if is_property and data_flow.uses_name(self.user_class, name, vocabulary.MAXIMIZATION):
                code = next(iter(bytecode.list_definitions(self.user_class, name))).__code__
                methods.append(Method(name, (), code.co_filename, code.co_firstlineno, is_property=True))
        return methods if len(methods) == 1 else []

    def _is_independent(self, method: Method, learn: Method) -> bool:
        return not self._calls_method(method, learn) and bytecode.returns_value(self.user_class, method.name)

    def _find_select_method(self, caller: Method) -> Method | None:
        methods = list(map(self._read_choose_method, self._list_names(vocabulary.CHOOSE_METHOD)))
        methods = [method for method in methods if self._calls_method(caller, method)]
        return next(iter(bytecode.remove_helpers(self.user_class, methods)), None)

    def _list_choose_methods(self, pattern: str) -> list[Method]:
        methods = map(self._read_choose_method, self._list_names(pattern))
        return [method for method in methods if not any(map(signatures.is_unknown_argument, method.arguments))]

    def _list_pulling_methods(self, choose: Method | None) -> list[Method]:
        """Return the methods that may play whole steps, callers before the methods that they call."""
        names = [] if "choose" in self.assignments else self._list_names(vocabulary.STEP_METHOD)
        if choose is not None and not choose.is_property and choose.name not in names:
            names.append(choose.name)
        names.sort(key=lambda name: -len(bytecode.list_called_methods(self.user_class, name)))
        methods = [read_loop_method(self.user_class, name) for name in names]
        return [method for method in methods if not any(map(signatures.is_unknown_argument, method.arguments))]

    def _add_dictionary_settings(self, description: AgentDescription) -> AgentDescription:
        keys = []
        for method in description.methods:
            if method.has_role(Role.SETTINGS):
                keys += signatures.list_dictionary_keys(self.user_class, method)
        return replace(description, dictionary_settings=tuple(keys))

    def _read_choose_method(self, name: str) -> Method:
        return signatures.read_choose_method(self.user_class, name)

    def create_no_agent_error(self) -> NoAgentError:
        return NoAgentError(
            f"{self._spec_name} has no recognized pair of methods that choose an arm and learn from a reward. "
            f"Its methods are: {', '.join(self._method_names) or 'none'}. "
            f"Name the two, as in {self.format_spec(choose='METHOD', learn='METHOD')}. {LOGGING_ADVICE}"
        )


def _iter_two_method_descriptions(description: AgentDescription, learn: Method) -> Iterator[AgentDescription]:
    if learn.has_role(Role.REWARD) or description.has_role(Role.ENVIRONMENT):
        yield description
    if description.has_role(Role.ENVIRONMENT):
        yield replace(description, pulls_in_choose=True)
    is_arm_count_missing = description.initialize is None and not description.constructor.has_role(Role.ARM_COUNT)
    if is_arm_count_missing and learn.has_role(Role.ARM_COUNT):
        yield replace(description, initialize=signatures.create_first_call(learn))


def _may_take_environment(description: AgentDescription) -> bool:
    return any(variant.has_role(Role.ENVIRONMENT) for variant in list_variants(description))


def _takes_arm(method: Method) -> bool:
    return method.has_role(Role.ARM)


def _is_preferred_choice(method: Method) -> bool:
    if matches_name(vocabulary.REPORT_METHOD, method.name):
        return False
    return matches_name(vocabulary.CHOOSE_METHOD, method.name) or not matches_name(vocabulary.LEARN_METHOD, method.name)


def _names_reward(method: Method) -> bool:
    is_callable = not any(map(signatures.is_unknown_argument, method.arguments))
    return is_callable and any(argument.name.lower() == "reward" for argument in method.arguments)
