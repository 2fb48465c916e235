"""Updates from a lecturer to followers."""

from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import scale_example_count
from tests.support.timelines import COMMAND_ARM_COUNT, capture_state, create_workspace, timeline_commands
from tui_bandit.classroom.broadcast import UpdateDecoder, UpdateEncoder
from tui_bandit.persistence.run_format import serialize_workspace
from tui_bandit.simulation.workspace import Workspace


@scale_example_count(0.5)
@given(st.lists(st.lists(timeline_commands, max_size=3), max_size=6))
def test_follower_matches_the_lecturer_after_every_update(command_batches):
    lecturer = create_workspace(arms=COMMAND_ARM_COUNT)
    encoder = UpdateEncoder()
    decoder = UpdateDecoder()

    for commands in command_batches:
        for command in commands:
            command.apply_to(lecturer.active_session.timeline)
        session, _ = decoder.decode_update(encoder.encode_update(lecturer.active_session, scene=None))
        follower = Workspace([session])

        assert capture_state(follower.active_session.timeline) == capture_state(lecturer.active_session.timeline)
        assert serialize_workspace(follower) == serialize_workspace(lecturer)


def test_unchanged_run_is_not_sent_again():
    session = create_workspace(5).active_session
    encoder = UpdateEncoder()
    encoder.encode_update(session, scene=None)

    assert encoder.encode_update(session, scene=None).run_content is None
