"""The programs of docs/c-guide.md build and run as documented."""

import re
import signal
import sysconfig

import pytest

from test_support.commands import run_command
from test_support.peer import WAIT_TIMEOUT_SECONDS
from tests.support.process import read_until, start_process

LIVE_SECTION_PATTERN = re.compile(r"^## The live graph of a node\n.*?(?=^## )", re.M | re.S)


@pytest.fixture(scope="module")
def guide_text(source_directory):
    return (source_directory / "docs/c-guide.md").read_text()


def extract_code_block(guide_text, language):
    (text,) = re.findall(rf"^```{language}\n(.*?)^```$", guide_text, re.MULTILINE | re.DOTALL)
    return text


@pytest.mark.parametrize("build_tool", ["cmake", "pkg-config"])
def test_the_example_prints_the_documented_output(build_tool, guide_text, replacement, tmp_path):
    guide_text = LIVE_SECTION_PATTERN.sub("", guide_text)
    (tmp_path / "example.c").write_text(extract_code_block(guide_text, "c"))
    (tmp_path / "CMakeLists.txt").write_text(extract_code_block(guide_text, "cmake"))
    script = {
        "cmake": "cmake . -DCMAKE_C_FLAGS='-Wall -Wextra -Werror' && cmake --build .",
        "pkg-config": extract_code_block(guide_text, "sh"),
    }[build_tool]
    run_command("sh", "-c", script, env=replacement.env, cwd=tmp_path)

    output = run_command(tmp_path / "example", env=replacement.env)
    assert output == extract_code_block(guide_text, "text")


@pytest.fixture
def live_section(guide_text):
    (section,) = LIVE_SECTION_PATTERN.findall(guide_text)
    return section


@pytest.fixture
def monitor_program(live_section, replacement, tmp_path):
    """The executable of the guide's rcl node."""
    (tmp_path / "monitor.c").write_text(extract_code_block(live_section, "c"))
    (tmp_path / "CMakeLists.txt").write_text(extract_code_block(live_section, "cmake"))
    # The pinned rcl is from wheels, whose libraries use Python's symbols.
    libpython = "/".join(sysconfig.get_config_vars("LIBDIR", "INSTSONAME"))
    flags = [
        "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror",
        f"-DCMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed {libpython} -Wl,--as-needed",
    ]
    run_command("cmake", ".", *flags, env=replacement.env, cwd=tmp_path)
    run_command("cmake", "--build", ".", env=replacement.env, cwd=tmp_path)
    return tmp_path / "monitor"


@pytest.mark.slow
def test_the_live_graph_example_prints_the_documented_output(
    monitor_program, live_section, replacement, stock, start_peer
):
    documented_lines = extract_code_block(live_section, "text").splitlines()
    local_join_line, *peer_join_lines, finding_line, leave_line = documented_lines
    peer = start_peer(stock)
    with start_process(
        [monitor_program], replacement.env | {"RMW_IMPLEMENTATION": "rmw_fastrtps_cpp"}
    ) as process:

        def read_changes_until(*expected_lines):
            """Omits findings, whose position depends on the timing of discovery."""
            lines = read_until(process, lambda lines: set(expected_lines) <= set(lines))
            return [line for line in lines if line.startswith(("joined:", "left:"))]

        assert read_changes_until(local_join_line) == [local_join_line]
        talker = peer("create_node", name="talker")
        peer("create_publisher", node=talker, topic="chatter", qos="best_effort")
        peer("create_subscription", node=peer("create_node", name="listener"), topic="chatter")
        assert read_changes_until(*peer_join_lines, finding_line) == peer_join_lines

        peer("destroy_node", node=talker)
        assert read_changes_until(leave_line) == [leave_line]
        process.send_signal(signal.SIGINT)
        assert process.wait(WAIT_TIMEOUT_SECONDS) == 0


def test_every_identifier_in_the_guide_is_in_the_headers(guide_text, source_directory):
    header_text = "".join(path.read_text() for path in source_directory.glob("include/*.h"))
    pattern = re.compile(r"\brdc_\w+", re.IGNORECASE)
    guide_names = set(pattern.findall(guide_text))
    assert guide_names
    assert guide_names <= set(pattern.findall(header_text))


def test_the_header_documents_each_parameter_and_result(source_directory):
    header = (source_directory / "include/rmw_dds_common_rs.h").read_text()
    functions = re.findall(r"^((?://.*\n)*)\w[\w *]*?(rdc_\w+)\(([^;]*)\);", header, re.MULTILINE)
    assert {name for _, name, _ in functions} == set(re.findall(r"\b(rdc_\w+)\(", header))
    preamble = header.partition("#ifndef")[0]
    definitions = re.findall(r"^// - `(\w+)`(?: and `(\w+)`)? ", preamble, re.MULTILINE)
    common_names = {identifier for pair in definitions for identifier in pair}
    for comment, name, parameters in functions:
        # A function pointer, `void (*callback)(void *state)`, is parsed as `void *callback`.
        parameters = re.sub(r"\((\*\w+)\)\(.*?\)", r"\1", parameters)
        last_tokens = re.findall(r"(\w+)(?:,|$)", parameters)
        declared_names = [identifier for identifier in last_tokens if identifier != "void"]
        documented_names = re.findall(r"\w+", " ".join(re.findall(r"\\param\S* (\S+)", comment)))
        # The preamble describes the common parameters, a fini's object, and each rmw_ret_t.
        implicit_names = common_names | set(declared_names[-1:] if name.endswith("_fini") else [])
        omitted_names = implicit_names - set(documented_names)
        expected_names = [
            identifier for identifier in declared_names if identifier not in omitted_names
        ]
        assert documented_names == expected_names, name
        returns_code = f"rmw_ret_t {name}(" in header
        assert returns_code or "\\return" in comment or comment.startswith("// Returns "), name
