"""Support for the tests of the SSH server. Importing it skips the test module on systems other than Linux."""

import sys

import pytest

if sys.platform != "linux":
    pytest.skip("the pseudo-terminal harness needs Linux", allow_module_level=True)

from tools.ssh_harness import (
    PASSWORD,
    connect_to_server,
    list_process_tree,
    open_openssh_client,
    open_visitor_session,
    start_server,
)

__all__ = [
    "PASSWORD",
    "connect_to_server",
    "list_process_tree",
    "open_openssh_client",
    "open_visitor_session",
    "start_server",
]
