"""The actions that each role may perform, named as in the key bindings.

Each set is an allowlist: a new action is unavailable to every role until it is added to one of the groups.
"""

# These change only the user's own display.
_DISPLAY_ACTIONS = frozenset(
    {
        "cycle_view",
        "toggle_enlarged",
        "cycle_enlarged",
        "move_selection",
        "cycle_theme",
        "show_help",
        "open_palette",
        "quit",
    }
)

# These change or replace the user's own run, in memory.
_RUN_ACTIONS = frozenset(
    {
        "adjust_parameter",
        "cycle_algorithm",
        "step_back",
        "drop_agent",
        "step_forward",
        "go_to_step",
        "toggle_true_values",
        "leave",
        "open_lessons",
        "generate_problem",
        "pick_algorithm",
        "toggle_playback",
        "pull_arm",
        "pull_selected",
        "start_quiz",
        "open_race",
        "restart",
        "show_data_summary",
        "open_settings",
        "change_speed",
        "open_testbed",
        "advance_phase",
        "type_pull",
        "toggle_zoom",
    }
)

# These restore the user's own run. A follower branches off to do so.
_UNDO_ACTIONS = frozenset({"undo"})

# These use the host's file system or job control, so no visitor may have them.
_HOST_ACTIONS = frozenset({"export_file", "suspend_process"})

# These need a lecture. `follow` shows the lecturer the roster, and lets a visitor branch off or rejoin.
_LECTURE_ACTIONS = frozenset({"follow"})
_LECTURER_ONLY_ACTIONS = frozenset({"start_poll", "start_round", "recall_class", "export_lecture"})
_FOLLOWER_ONLY_ACTIONS = frozenset({"enter_return_code"})

LOCAL_ACTIONS = _DISPLAY_ACTIONS | _RUN_ACTIONS | _UNDO_ACTIONS | _HOST_ACTIONS
PRESENTER_ACTIONS = LOCAL_ACTIONS | _LECTURE_ACTIONS | _LECTURER_ONLY_ACTIONS
# A change to the run could disclose the answer of an open poll, or outdate its question.
OPEN_POLL_ACTIONS = PRESENTER_ACTIONS - _RUN_ACTIONS - _UNDO_ACTIONS

# A visitor to a server that has no presenter.
VISITOR_ACTIONS = _DISPLAY_ACTIONS | _RUN_ACTIONS | _UNDO_ACTIONS

# A visitor to a server that has a presenter, while branched off and while following.
BRANCH_ACTIONS = VISITOR_ACTIONS | _LECTURE_ACTIONS
FOLLOWER_ACTIONS = _DISPLAY_ACTIONS | _UNDO_ACTIONS | _LECTURE_ACTIONS | _FOLLOWER_ONLY_ACTIONS
