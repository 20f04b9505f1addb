"""`ros_graph watch` on live graphs."""

import re
import signal
import subprocess
import time

import pytest

from test_support.peer import WAIT_TIMEOUT_SECONDS
from tests.support.process import read_until, start_process
from tests.tool.runner import decode_printable_text, filter_tool_warnings

pytestmark = pytest.mark.slow


@pytest.fixture
def start_watch(ros_graph):
    return lambda *options: start_process(
        [ros_graph.path, "watch", *options], ros_graph.env, stderr=subprocess.PIPE
    )


def make_prefix_predicate(*prefixes):
    """Returns a predicate: each of `prefixes` is a prefix of at least one line."""
    return lambda lines: all(any(line.startswith(prefix) for line in lines) for prefix in prefixes)


@pytest.mark.parametrize(
    "stop_signal", [signal.SIGINT, signal.SIGTERM], ids=lambda stop_signal: stop_signal.name
)
def test_the_start_and_exit_of_a_process_are_printed(start_nodes, start_watch, stop_signal):
    events = (
        *("participant [/] 1.f.", "node /transient 1.f.", "claim /transient 1.f."),
        "publisher /news [std_msgs/msg/String] 1.f.",
        "request-reader /reset [std_srvs/srv/Trigger] 1.f.",
        "writer ros_discovery_info [rmw_dds_common/msg/ParticipantEntitiesInfo] 1.f.",
    )
    with start_watch() as process:
        node_process = start_nodes("/transient: pub /news; serve /reset")
        lines = read_until(process, make_prefix_predicate(*(f"+ {event}" for event in events)))
        assert sum(line.startswith("+ participant") for line in lines) == 1
        assert "_ros_graph" not in "".join(lines)
        node_process.shut_down()
        read_until(process, make_prefix_predicate(*(f"- {event}" for event in events[:-1])))
        # Like `timeout`, which signals both its child and its process group.
        process.send_signal(stop_signal)
        time.sleep(0.002)
        process.send_signal(stop_signal)
        assert process.wait(WAIT_TIMEOUT_SECONDS) == 0


def test_nodes_and_times_options_print_timestamped_node_events(start_nodes, start_watch):
    start_nodes("/first: pub /news")
    with start_watch("--nodes", "--times") as process:
        lines = read_until(process, bool)
        start_nodes("/second: pub /news")
        lines += read_until(process, bool)
    for name, line in zip(("first", "second"), lines, strict=True):
        assert re.fullmatch(rf"\d{{4}}-\d\d-\d\dT[\d:.]{{12}}Z \+ node /{name} [0-9a-f.]+", line)


def test_other_ros_graph_processes_are_excluded(start_nodes, start_watch):
    start_nodes("/first:")
    with start_watch() as process:
        lines = read_until(process, make_prefix_predicate("+ node /first "))
        with start_watch() as other_process:
            read_until(other_process, make_prefix_predicate("+ node /first "))
            start_nodes("/second:")
            lines += read_until(process, make_prefix_predicate("+ node /second "))
    assert sum(line.startswith("+ participant") for line in lines) == 2
    assert "_ros_graph" not in "".join(lines)


def test_an_overflow_prints_the_documented_line(start_cyclone, start_watch, source_directory):
    """The 300 claims of one announcement exceed the backlog, since each counts the node's name."""
    peer = start_cyclone("--node", "/" + "n" * 60_000, *("--publisher", "/t") * 300)
    peer.process.send_signal(signal.SIGSTOP)
    start_cyclone("--node", "/first")
    with start_watch("--nodes") as process:
        read_until(process, make_prefix_predicate("+ node /first "))
        peer.process.send_signal(signal.SIGCONT)
        assert read_until(process, bool) == ["- everything"]
    assert "`- everything`" in (source_directory / "docs/graph-tools.md").read_text()


def test_findings_are_added_and_removed(start_nodes, start_watch):
    start_nodes("/ekf: sub /imu")
    warning = "warning: /imu: no publisher for /ekf"
    with start_watch("--findings") as process:
        read_until(process, make_prefix_predicate(f"+ {warning}"))
        start_nodes("/gyro: pub /imu best_effort")
        lines = read_until(
            process,
            make_prefix_predicate(f"- {warning}", "+ error: /imu: incompatible reliability"),
        )
    assert all(re.match("[+-] (warning|error): ", line) for line in lines)


def test_names_from_the_network_are_escaped(start_cyclone, start_watch, ros_graph):
    start_cyclone("--node", b"/\x1b[2J\n\xff")
    with start_watch() as process:
        decode_printable_text(
            "".join(
                read_until(process, make_prefix_predicate(r"+ node /\x1b[2J\x0a\xff "))
            ).encode()
        )
    assert ros_graph("nodes").lines == [r"/\x1b[2J\x0a\xff"]


def test_an_idle_watch_exits_when_its_pipe_closes(start_watch):
    with start_watch() as process:
        process.stdout.close()
        assert process.wait(WAIT_TIMEOUT_SECONDS) == 0
        assert filter_tool_warnings(process.stderr.read().decode()) == []
