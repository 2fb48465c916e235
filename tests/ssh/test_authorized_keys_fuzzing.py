"""Any `--authorized-keys` file loads, or raises an `InputError` that names it."""

import pytest
from hypothesis import given

from tests.support.fuzzing import BYTE_TOKENS, allow_shared_fixtures, edit_text
from tui_bandit.engine.errors import InputError
from tui_bandit.ssh.authentication import load_authorized_keys

PUBLIC_KEY = b"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + b"A" * 43
VALID_CONTENTS = [PUBLIC_KEY + b" student\n", b'# The class\nfrom="127.0.0.1",no-pty ' + PUBLIC_KEY]


@pytest.mark.parametrize("content", VALID_CONTENTS, ids=["comment", "options"])
def test_unedited_file_loads(tmp_path, content):
    path = tmp_path / "keys"
    path.write_bytes(content)

    assert load_authorized_keys(path) is not None


@allow_shared_fixtures
@given(content=edit_text(VALID_CONTENTS, BYTE_TOKENS))
def test_any_edited_file_loads_or_raises_an_error_that_names_it(tmp_path, content):
    path = tmp_path / "keys"
    path.write_bytes(content)

    try:
        load_authorized_keys(path)
    except InputError as error:
        assert str(path) in str(error)
