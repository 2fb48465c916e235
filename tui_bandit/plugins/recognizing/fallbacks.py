"""Lists further ways to drive a class, by what its code does rather than by its names. They are tried last."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...engine.errors import InputError
from .. import vocabulary
from ..description import REQUIRED, AgentDescription, Argument, Construction, EnvironmentStyle, Method, Role
from ..reading import bytecode, data_flow
from ..reading.catalog import Catalog
from ..vocabulary import matches_name
from . import signatures
from .class_reader import AmbiguityError
from .loops import describe_loop, read_loop_method
from .objects import iter_environment_constructions, parse_construction
from .recognition import Recognizer
from .variants import list_changed_variant, list_variants

_TABLE_MEMBERS = {"__len__", "__getitem__", "shape", "size"}
_FIRST_REWARD_ROLES = (Role.NO_VALUE, Role.ZERO_REWARD)


class FallbackRecognizer(Recognizer):
    """Tries any method as a loop, any object as the environment, and any random draw as the reward.

    Attributes:
        catalog: The rest of the program, or None for a class without a file.
    """

    catalog: Catalog | None = None

    def iter_description_groups(self) -> Iterator[list[AgentDescription]]:
        """Yield groups of descriptions, best first. Those of one group differ only in their methods and details."""
        constructor, initialize = self._read_construction()
        create_description = partial(AgentDescription, self.user_class, self.guard, constructor, initialize=initialize)
        loops = []
        for method in self._list_loop_methods(initialize):
            description = create_description(choose=method, learn=None, pulls_in_choose=True)
            loops.append(replace(description, select=self._find_select_method(method)))
        pairs = []
        for choose, learn in self._iter_method_pairs():
            pairs.append(create_description(choose=choose, learn=learn, select=choose))
            if learn is not None:
                pair = create_description(choose=choose, learn=learn, pulls_in_choose=True)
                pairs.append(replace(pair, deferred_update=self._find_deferred_update(choose, learn)))
        constructor_loop = create_description(choose=constructor, learn=None, pulls_in_choose=True)

        outer_methods = bytecode.remove_helpers(self.user_class, [loop.choose for loop in loops])
        outer_loops = [loop for loop in loops if loop.choose in outer_methods]
        inner_loops = [loop for loop in loops if loop.choose not in outer_methods]
        combined_steps = [
            create_description(choose=step, learn=step, start=start) for start, step in self._iter_combined_steps()
        ]
        setters = self._list_setters() if initialize is None else []
        configured_loops = [replace(loop, initialize=setter) for loop in outer_loops for setter in setters]
        configured_loops = [loop for loop in configured_loops if loop.choose not in setters]
        for group in (outer_loops, pairs, inner_loops, [constructor_loop], combined_steps, configured_loops):
            variants = [variant for description in group for variant in self._iter_argument_roles(description)]
            descriptions = [description for variant in variants for description in self._iter_reward_sources(variant)]
            yield [item for item in descriptions if item.own_environment or "environment" not in self.assignments]

    def list_extending_methods(self, description: AgentDescription) -> list[str]:
        """Return the methods that call `description.learn`, and hold a part of the algorithm that it would miss."""
        if description.learn is None or description.start or self.assignments.keys() & {"choose", "learn"}:
            return []
        step_names = [method.name for method in (description.choose, description.count, description.learn) if method]
        methods = self._list_loop_methods(description.initialize)
        names = [method.name for method in methods if self._calls_method(method, description.learn)]
        return [name for name in names if data_flow.extends_step(self.user_class, name, step_names)]

    def is_complete_step(self, description: AgentDescription) -> bool:
        """Return whether it gets the rewards directly, and no method that may learn or choose is left uncalled."""
        if description.learn is None:
            # One that maximizes may read estimates from its environment, and the substitute has none.
            is_greedy = data_flow.uses_name(self.user_class, description.choose.name, vocabulary.MAXIMIZATION)
            gets_rewards = description.has_role(Role.ENVIRONMENT) and not (description.reward_site or is_greedy)
        else:
            gets_rewards = description.learn.has_role(Role.REWARD) and not description.pulls_in_choose
        if "learn" in self.assignments:
            return gets_rewards
        other_names = set(self.list_uncalled_methods(description)) - set(self._list_names(vocabulary.OUTPUT_METHOD))
        return gets_rewards and not any(data_flow.writes_state(self.user_class, name) for name in other_names)

    def _iter_combined_steps(self) -> Iterator[tuple[Method, Method]]:
        """Yield the first call and the later call of each method that may take the reward and return the next arm."""
        override_names = {self.assignments[key] for key in ("choose", "learn") if key in self.assignments}
        choose_methods = self._list_choose_methods(vocabulary.CHOOSE_METHOD)
        for name in self._method_names:
            step = signatures.read_method(self.user_class, name, signatures.get_learn_role)
            if override_names - {name} or not step.has_role(Role.REWARD):
                continue
            has_separate_choose = any(
                item.name != name and not self._calls_method(step, item) for item in choose_methods
            )
            if bytecode.returns_value(self.user_class, name) and (override_names or not has_separate_choose):
                yield from ((signatures.create_first_call(step, role), step) for role in _FIRST_REWARD_ROLES)

    def _list_setters(self) -> list[Method]:
        """Return the methods such as `set_parameters(steps, epsilon)`, which may configure a loop."""
        names = self._list_names(vocabulary.POSSIBLE_INITIALIZE_METHOD)
        names = [name for name in names if bytecode.list_stored_attributes(self.user_class, name)]
        methods = [read_loop_method(self.user_class, name) for name in names]
        return [method for method in methods if method.arguments and "learn" not in self.assignments]

    def _list_loop_methods(self, initialize: Method | None) -> list[Method]:
        if "learn" in self.assignments:
            return []
        if name := self._get_override("choose"):
            return [read_loop_method(self.user_class, name)]
        names = [name for name in self._method_names if initialize is None or name != initialize.name]
        names = [name for name in names if not matches_name(vocabulary.OUTPUT_METHOD, name)]
        names.sort(key=lambda name: not matches_name(vocabulary.STEP_METHOD, name))
        methods = [read_loop_method(self.user_class, name) for name in names]
        return [method for method in methods if not _takes_step_result(method)]

    def _iter_method_pairs(self) -> Iterator[tuple[Method, Method | None]]:
        """Yield a choosing method with each method that may take its arm, or with None if there is none."""
        learn_methods: list[Method | None] = [*self._list_possible_learn_methods()]
        for learn in learn_methods or [None]:
            try:
                choose = self._find_choose_method(learn)
            except AmbiguityError as error:  # A trial shows which of them return an arm.
                yield from ((self._read_choose_method(option["choose"]), learn) for option in error.options)
            else:
                yield from [] if choose is None else [(choose, learn)]

    def _list_possible_learn_methods(self) -> list[Method]:
        """Return the methods whose names say that they learn, and the others that change the instance's state."""
        methods = bytecode.remove_helpers(self.user_class, self._list_learn_methods())
        other_methods = []
        for name in () if "learn" in self.assignments else self._method_names:
            if matches_name(vocabulary.OUTPUT_METHOD, name) or not data_flow.writes_state(self.user_class, name):
                continue
            method = signatures.read_learn_method(self.user_class, name)
            if method.has_role(Role.REWARD):
                is_candidate = not any(other.has_role(Role.REWARD) for other in methods)
            else:
                is_candidate = method.has_role(Role.ARM) or matches_name(vocabulary.LEARN_METHOD, name)
            calls_learn = any(self._calls_method(method, other) for other in methods)
            is_driving_loop = calls_learn and method.has_role(Role.ENVIRONMENT) and self._find_select_method(method)
            if is_candidate and method not in methods and not is_driving_loop:
                other_methods.append(method)
        methods += other_methods
        return methods + [swapped for method in methods for swapped in signatures.list_swapped_variant(method)]

    def _iter_argument_roles(self, description: AgentDescription) -> Iterator[AgentDescription]:
        """Yield `description`, and a variant for each unknown argument that is used as an object or a table."""
        description = self._add_dictionary_settings(description)
        yield description
        object_names = []
        table_names = []
        for name, argument in description.settings.items():
            is_unset = (argument.default is REQUIRED or argument.default is None) and name not in self.assignments
            members = data_flow.list_used_members(self.user_class, name) if is_unset else set()
            if members and not matches_name(vocabulary.COMPONENT, name):
                object_names.append(name)
            if members and members <= _TABLE_MEMBERS and argument.default is REQUIRED:
                table_names.append(name)
        yield from self._iter_arm_count_guesses(description)
        # In the program's own experiment, these are most likely the true values, which a site replaces.
        if description.pulls_in_choose or _learns_without_reward(description):
            yield from list_changed_variant(description, partial(_assign_role, Role.ZERO_TABLE, table_names))
        if not description.has_role(Role.ENVIRONMENT):
            for name in object_names:
                yield from list_changed_variant(description, partial(_assign_role, Role.ENVIRONMENT, [name]))

    def _iter_arm_count_guesses(self, description: AgentDescription) -> Iterator[AgentDescription]:
        for argument in () if description.takes_arm_count else description.constructor.arguments:
            if signatures.is_unknown_argument(argument) and argument.name not in self.assignments:
                for variant in list_changed_variant(
                    description, partial(_assign_role, Role.ARM_COUNT, [argument.name])
                ):
                    yield replace(variant, guesses_arm_count=True)

    def _iter_reward_sources(self, description: AgentDescription) -> Iterator[AgentDescription]:
        """Yield a variant for each environment and each reward site that the class may reach."""
        pulls_itself = description.pulls_in_choose or _learns_without_reward(description)
        variants = list_variants(description, self.arm_classes)
        own_environments = []
        for variant in variants:
            if variant.has_role(Role.ENVIRONMENT) and variant.environment_style == EnvironmentStyle():
                own_environments += [replace(variant, own_environment=item) for item in self._list_environments()]
        if not pulls_itself:
            yield from self._iter_environment_pulls(own_environments)
            yield from (variant for variant in own_environments + variants if variant.learn is not None)
            return

        names = [method.name for method in description.methods]
        sites = [] if self.catalog is None else self.catalog.list_reward_sites(names)
        substitutes = [variant for variant in variants if variant.has_role(Role.ENVIRONMENT)]
        plain_variants = [variant for variant in variants if not variant.environment_style.result_length]
        plain_variants += self._list_arm_object_variants(substitutes)
        for site in sites:
            yield from (describe_loop(replace(variant, reward_site=site)) for variant in own_environments)
        yield from map(describe_loop, substitutes)
        for site in sites:
            yield from (describe_loop(replace(variant, reward_site=site)) for variant in plain_variants)

    def _iter_environment_pulls(self, descriptions: list[AgentDescription]) -> Iterator[AgentDescription]:
        """Yield variants that call the environment's pull method at each step, because it may keep the statistics."""
        for description in descriptions:
            if self.catalog is None or description.own_environment is None:
                continue
            environment_class = description.own_environment.user_class
            for name in bytecode.list_method_names(environment_class):
                if matches_name(vocabulary.PULL_METHOD, name):
                    for site in self.catalog.list_reward_sites([name]):
                        yield describe_loop(replace(description, reward_site=site, environment_pull_name=name))

    def _list_arm_object_variants(self, descriptions: list[AgentDescription]) -> list[AgentDescription]:
        """Return variants with the program's arm objects, whose pull method runs as written."""
        styles = [EnvironmentStyle(has_arm_objects=True, arm_class=arm_class) for arm_class in self.arm_classes]
        descriptions = [item for item in descriptions if item.environment_style == EnvironmentStyle()]
        return [replace(item, environment_style=style) for item in descriptions for style in styles]

    def _list_environments(self) -> list[Construction]:
        """Return calls of the program's other classes that have a method such as `pull(arm)`, or the SPEC's."""
        constructions: list[Construction] = []
        if self.catalog is None:
            return constructions
        if "environment" in self.assignments:
            return [parse_construction(self.assignments["environment"], self.catalog)]
        for definition in self.catalog.list_own_definitions():
            if isinstance(definition.node, ast.ClassDef) and _may_be_environment(definition.node):
                with suppress(InputError):
                    environment_class = self.catalog.load_definition(definition)
                    if isinstance(environment_class, type) and environment_class not in self.user_class.__mro__:
                        constructions += iter_environment_constructions(environment_class)
        return constructions


def _may_be_environment(node: ast.ClassDef) -> bool:
    if matches_name(vocabulary.AGENT, node.name):
        return False
    methods = [child for child in node.body if isinstance(child, ast.FunctionDef) and len(child.args.args) > 1]
    has_pull = any(matches_name(vocabulary.PULL_FUNCTION, method.name) for method in methods)
    return has_pull or matches_name(vocabulary.ENVIRONMENT, node.name)


def _takes_step_result(method: Method) -> bool:
    """Return whether `method` requires an arm or a reward, so that it cannot play a step by itself."""
    arguments = [item for item in method.arguments if item.role is Role.SETTING and item.default is REQUIRED]
    return any(signatures.get_learn_role(argument) in (Role.ARM, Role.REWARD) for argument in arguments)


def _learns_without_reward(description: AgentDescription) -> bool:
    return description.learn is not None and not description.learn.has_role(Role.REWARD)


def _assign_role(role: Role, names: list[str], argument: Argument) -> Argument:
    return argument._replace(role=role) if argument.name in names else argument
