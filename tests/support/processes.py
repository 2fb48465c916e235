"""Waits for other processes, and finds those that a command left running."""

import time
from pathlib import Path

_POLL_INTERVAL_SECONDS = 0.02
_EXIT_TIMEOUT_SECONDS = 10
# Indices into the fields of /proc/PID/stat that follow the command name.
_STATE_INDEX = 0
_SESSION_ID_INDEX = 3


def wait_until(is_done, timeout_seconds):
    """Poll `is_done` until it returns true, and return whether it did so within `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not is_done():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_INTERVAL_SECONDS)
    return True


def list_session_processes(session_id):
    """Return the id of each running process in a POSIX session."""
    pids = [int(path.name) for path in Path("/proc").glob("[0-9]*")]
    return [pid for pid in pids if _read_session_id(pid) == session_id]


def wait_for_processes_to_exit(pids):
    """Wait until all of `pids` have exited, and return those that are still running after the timeout."""

    def list_running_pids():
        return [pid for pid in pids if _read_session_id(pid) is not None]

    wait_until(lambda: not list_running_pids(), _EXIT_TIMEOUT_SECONDS)
    return list_running_pids()


def _read_session_id(pid):
    """Return the session id of a process, or None if it has exited or is a zombie."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    except OSError:
        return None
    if fields[_STATE_INDEX] == "Z":
        return None
    return int(fields[_SESSION_ID_INDEX])
