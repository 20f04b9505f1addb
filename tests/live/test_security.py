"""DDS Security on Cyclone, configured from the files that rdc_context_init finds."""

import subprocess

import pytest

from test_support.commands import try_command
from test_support.peer import wait_until
from tests.support.keystore import Keystore

pytestmark = pytest.mark.slow

REQUIRED_FILES = [
    "identity_ca.cert.pem",
    "cert.pem",
    "key.pem",
    "permissions_ca.cert.pem",
    "governance.p7s",
    "permissions.p7s",
]

# Each takes the path of a deleted file, and its previous content.
CORRUPTION_FUNCTIONS = {
    "empty": lambda path, content: path.touch(),
    "truncated": lambda path, content: path.write_bytes(content[: len(content) // 2]),
    "dangling symlink": lambda path, content: path.symlink_to("missing"),
    "directory": lambda path, content: path.mkdir(),
}


@pytest.fixture
def keystore(tmp_path):
    keystore = Keystore(tmp_path / "keystore")
    for name in ("arm", "base", "camera"):
        keystore.add_enclave(name)
    return keystore


def build_arguments(name, keystore=None):
    """Returns arguments for the node /name in the enclave /name, publishing /name_state."""
    options = ("--keystore", keystore.directory) if keystore else ()
    return *options, "--enclave", f"/{name}", "--node", f"/{name}", "--publisher", f"/{name}_state"


def wait_for_nodes(participant, *names):
    """Waits until `participant` lists the nodes `names`, and asserts that it lists no others."""
    expected_lines = {f"node /{name} in /{name}" for name in names}
    expected_lines |= {f"topic /{name}_state std_msgs/msg/String" for name in names}
    assert set(wait_until(participant.get_graph, expected_lines.issubset)) == expected_lines


def capture_startup_error(library, *command):
    """Asserts that the participant fails to start, and returns its standard error."""
    result = try_command(*command, env=library.env, stderr=subprocess.PIPE)
    assert (result.returncode, result.stdout) == (1, ""), result
    return result.stderr


def test_secure_and_insecure_participants_are_mutually_isolated(start_cyclone, keystore):
    early_participant = start_cyclone(*build_arguments("early"))
    arm = start_cyclone(*build_arguments("arm", keystore))
    base = start_cyclone(*build_arguments("base", keystore))
    wait_for_nodes(arm, "arm", "base")
    wait_for_nodes(base, "arm", "base")

    # Discovery of a later participant shows that the earlier ones had time to be discovered.
    late_participant = start_cyclone(*build_arguments("late"))
    wait_for_nodes(early_participant, "early", "late")
    wait_for_nodes(late_participant, "early", "late")
    start_cyclone(*build_arguments("camera", keystore))
    wait_for_nodes(arm, "arm", "base", "camera")
    wait_for_nodes(early_participant, "early", "late")


def test_revoked_participant_is_rejected(start_cyclone, keystore, tmp_path):
    keystore.revoke_certificate("camera")
    keystore.write_revocation_list("arm")
    log_path = tmp_path / "arm.log"
    with log_path.open("w") as log_file:
        arm = start_cyclone(*build_arguments("arm", keystore), stderr=log_file)
    camera = start_cyclone(*build_arguments("camera", keystore))
    base = start_cyclone(*build_arguments("base", keystore))

    # The base has no revocation list, which shows that the camera is otherwise valid.
    wait_for_nodes(base, "arm", "base", "camera")
    wait_until(log_path.read_text, lambda text: "certificate revoked" in text)
    wait_for_nodes(arm, "arm", "base")
    wait_for_nodes(camera, "base", "camera")


@pytest.mark.parametrize("corruption", CORRUPTION_FUNCTIONS)
@pytest.mark.parametrize("name", [*REQUIRED_FILES, "crl.pem"])
def test_corrupt_file_never_disables_security(
    cyclone_program, replacement, keystore, name, corruption
):
    keystore.write_revocation_list("arm")
    path = keystore.get_enclave_path("arm") / name
    content = path.read_bytes()
    path.unlink()
    CORRUPTION_FUNCTIONS[corruption](path, content)

    arguments = build_arguments("arm", keystore)
    stderr = capture_startup_error(replacement, cyclone_program, "--permissive", *arguments)
    # The library detects an unreadable file. Only DDS validates a file's content.
    assert ("cannot join the DDS domain" if path.is_file() else str(path)) in stderr


def test_missing_file_disables_security_only_in_permissive_mode(
    start_cyclone, cyclone_program, replacement, keystore, tmp_path
):
    (keystore.get_enclave_path("arm") / "key.pem").unlink()
    arguments = build_arguments("arm", keystore)
    assert "key.pem" in capture_startup_error(replacement, cyclone_program, *arguments)

    log_path = tmp_path / "arm.log"
    with log_path.open("w") as log_file:
        start_cyclone("--permissive", *arguments, stderr=log_file)
    wait_for_nodes(start_cyclone(*build_arguments("insecure")), "arm", "insecure")
    assert "continuing without security" in log_path.read_text()
