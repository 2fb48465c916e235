"""The allowlists cover exactly the bound actions, and keep the host's resources from visitors."""

import pytest

from tests.support.timelines import create_workspace
from tui_bandit.classroom import permissions
from tui_bandit.ui import keymap
from tui_bandit.ui.app import BanditApp
from tui_bandit.ui.dialogs.help import HelpDialog
from tui_bandit.ui.roles.local import LocalRole
from tui_bandit.ui.roles.presenter import PresenterRole
from tui_bandit.ui.roles.visitor import BranchRole, VisitorRole

LECTURER_ACTIONS = {"start_poll", "start_round", "recall_class", "export_lecture"}
HOST_ACTIONS = {"export_file", "suspend_process"}
BRANCH_ROLE = BranchRole(lambda: 0, store=None, return_code="", is_resuming=False)
VISITOR_ROLE = VisitorRole(lambda: 0)


def list_active_actions(app):
    """Return the actions that Textual has bound on the current screen, including inherited bindings."""
    return [(active.node, active.binding.action) for active in app.active_bindings.values()]


async def collect_bound_actions():
    """Return the names of all bound actions that a role is asked about."""
    actions = set(keymap.BINDINGS_BY_ACTION)
    app = BanditApp(create_workspace())
    app.check_action = lambda action, parameters: True  # Textual omits a denied action from active_bindings.
    async with app.run_test():
        actions.update(action for _, action in list_active_actions(app))
        await app.push_screen(HelpDialog(lambda binding: True))
        for node, action in list_active_actions(app):
            if node is app or action.startswith("app."):
                actions.add(action.removeprefix("app."))
    return {action.partition("(")[0] for action in actions}


async def test_every_bound_action_is_classified():
    bound_actions = await collect_bound_actions()

    assert bound_actions == permissions.PRESENTER_ACTIONS | permissions.FOLLOWER_ACTIONS


@pytest.mark.parametrize(
    ("role", "expected_denied_actions"),
    [
        (PresenterRole(server_socket=None, invitation=None), set()),
        (LocalRole(), LECTURER_ACTIONS | {"follow"}),
        (BRANCH_ROLE, LECTURER_ACTIONS | HOST_ACTIONS),
        (VISITOR_ROLE, LECTURER_ACTIONS | HOST_ACTIONS | {"follow"}),
    ],
    ids=["presenter", "local", "branch", "visitor"],
)
def test_role_is_denied_only_the_expected_actions(role, expected_denied_actions):
    denied_actions = {action for action in permissions.PRESENTER_ACTIONS if not role.allows_action(action)}

    assert denied_actions == expected_denied_actions


@pytest.mark.parametrize("role", [VISITOR_ROLE, BRANCH_ROLE], ids=["visitor", "branch"])
def test_visitor_is_denied_an_unclassified_action(role):
    assert not role.allows_action("screenshot")


def test_follower_has_no_action_of_the_lecturer_or_the_host():
    assert permissions.FOLLOWER_ACTIONS.isdisjoint(LECTURER_ACTIONS | HOST_ACTIONS)
