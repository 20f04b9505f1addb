"""Real processes on both libraries, in one domain, have the same graph after every burst."""

from contextlib import ExitStack

import pytest

from test_support.peer import wait_until
from test_support.robot_process import (
    PACING_VARIABLE,
    RobotProcess,
    build_robot_program,
    run_commands,
)

pytestmark = pytest.mark.slow

ENDPOINTS_PER_NODE = 25
# A node, its 7 services and its 11 other endpoints.
CHANGES_PER_NODE = 19
# The maximum over all tests. It determines which topics the nodes subscribe to.
MAX_NODE_COUNT = 60


@pytest.fixture(scope="module")
def program(stock):
    return build_robot_program(stock)


@pytest.fixture
def start_process(program):
    """Starts a `RobotProcess`. Each must shut down cleanly when the test ends."""
    with ExitStack() as processes:
        yield lambda library, env=None: processes.enter_context(RobotProcess(program, library, env))


@pytest.fixture
def start_observers(start_process, stock, replacement):
    """Starts an idle peer on each library."""

    def start_idle_peers():
        peers = [start_process(library) for library in (stock, replacement)]
        for peer in peers:
            peer("add_idle_node")
        return peers

    return start_idle_peers


def make_start_command(first_index, node_count, interval_ms=0):
    return "start", first_index, node_count, MAX_NODE_COUNT, interval_ms


def get_graph(process):
    """Returns each endpoint with its node, topic, type and GID, and each robot node."""
    return sorted(line for line in process("get_graph") if not line.startswith("node /idle/"))


def has_exact_nodes(graph, node_indices):
    """Returns whether `graph` has exactly the nodes `node_indices`, with all their endpoints."""
    lines_per_node = 1 + ENDPOINTS_PER_NODE
    expected_names = [f"/robot/node_{index}" for index in node_indices] * lines_per_node
    return sorted(line.split()[1] for line in graph) == sorted(expected_names)


def wait_for_matching_graphs(sender, peers, indices):
    # The graph is constant during the wait, so an unsent final announcement causes a timeout.
    graph = wait_until(lambda: get_graph(sender), lambda graph: has_exact_nodes(graph, indices))
    for peer in peers:
        wait_until(
            lambda peer=peer: {peer.library.name: sorted(set(get_graph(peer)) ^ set(graph))},
            lambda difference_by_library: not any(difference_by_library.values()),
        )
        assert get_graph(peer) == graph


@pytest.mark.parametrize("library_fixture", ["stock", "replacement"])
def test_peer_graphs_match_the_sender_after_each_burst(
    request, start_process, start_observers, library_fixture
):
    peers = start_observers()
    sender = start_process(request.getfixturevalue(library_fixture))
    bursts = [
        (make_start_command(0, 22), 22),
        (("stop", 7), 15),
        (make_start_command(15, 1), 16),
        (make_start_command(16, 5, interval_ms=60), 21),
        (("stop", 20), 1),
    ]
    for command, node_count in bursts:
        sender(*command)
        wait_for_matching_graphs(sender, peers, range(node_count))


@pytest.mark.parametrize("last_command", ["start", "stop"])
def test_late_joiners_receive_the_graph(start_process, start_observers, replacement, last_command):
    sender = start_process(replacement)
    sender(*make_start_command(0, 12))
    if last_command == "stop":
        sender("stop", 4)
    node_indices = range(8 if last_command == "stop" else 12)

    # The first observers may start before the final announcement. The second start after it.
    for _ in range(2):
        wait_for_matching_graphs(sender, start_observers(), node_indices)


def test_graphs_converge_after_all_nodes_are_destroyed_and_recreated(
    start_process, start_observers, replacement
):
    peers = start_observers()
    sender = start_process(replacement)
    sender(*make_start_command(0, 16))
    wait_for_matching_graphs(sender, peers, range(16))

    sender("stop", 16)
    for peer in peers:
        wait_until(lambda peer=peer: get_graph(peer), lambda graph: not graph)

    sender(*make_start_command(20, 16))
    wait_for_matching_graphs(sender, peers, range(20, 36))


def test_senders_on_both_libraries_have_equal_graphs_after_concurrent_bursts(
    start_process, start_observers, stock, replacement
):
    peers = start_observers()
    senders = [start_process(library) for library in (replacement, stock, replacement)]
    first_indices = (0, 20, 40)

    run_commands(
        {
            sender: make_start_command(first_index, 16)
            for sender, first_index in zip(senders, first_indices, strict=True)
        }
    )
    node_indices = [first_index + offset for first_index in first_indices for offset in range(16)]
    wait_for_matching_graphs(senders[0], senders[1:] + peers, node_indices)

    run_commands(dict.fromkeys(senders, ("stop", 4)))
    node_indices = [first_index + offset for first_index in first_indices for offset in range(12)]
    wait_for_matching_graphs(senders[0], senders[1:] + peers, node_indices)


@pytest.mark.distros(excluding="humble")
def test_only_a_large_paced_container_merges_announcements(start_process, stock, replacement):
    def count_announcements(library, node_count, env=None):
        sender = start_process(library, env)
        sender(*make_start_command(0, node_count))
        sent_count = sender("get_counters")["sent_count"]
        sender.shut_down()
        return sent_count

    assert count_announcements(stock, 20) == 20 * CHANGES_PER_NODE
    assert count_announcements(replacement, 20, {PACING_VARIABLE: "off"}) == 20 * CHANGES_PER_NODE
    assert count_announcements(replacement, 10) == 10 * CHANGES_PER_NODE
    assert count_announcements(replacement, 20) < 20 * CHANGES_PER_NODE
