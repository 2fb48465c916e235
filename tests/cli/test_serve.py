"""Usage errors of `tui-bandit serve`."""

import socket
import sys

import pytest

from tests.support.cli import assert_usage_error, invoke_cli

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="serve needs pseudo-terminals")


def test_port_in_use_is_usage_error():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        _, port = listener.getsockname()

        result = invoke_cli(f"serve --port {port}")

    assert_usage_error(result, "Can't listen")


def test_missing_authorized_keys_file_is_usage_error(tmp_path):
    result = invoke_cli("serve --authorized-keys", tmp_path / "missing")

    assert_usage_error(result, "Can't read keys")


def test_empty_host_is_usage_error():
    result = invoke_cli("serve", ["--host", ""])

    assert_usage_error(result, "--host is empty")


def test_presenting_without_terminal_is_usage_error():
    result = invoke_cli("serve --present")

    assert_usage_error(result, "needs a terminal")
