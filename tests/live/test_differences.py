"""Tests entries of docs/differences.md on live processes, and asserts stock's behaviour too."""

from functools import partial
from xml.etree import ElementTree

import pytest

from test_support.network_drop import (
    LEASE_SECONDS,
    LIDAR_OBSERVATION,
    LONG_LEASE_SECONDS,
    create_graph_reader,
    simulate_network_drop,
    write_lease_profile,
)
from test_support.peer import PeerError, assert_stays_equal, wait_until, wait_until_equal

pytestmark = pytest.mark.slow

UNKNOWN_NODE_NAME = "_NODE_NAMESPACE_UNKNOWN_/_NODE_NAME_UNKNOWN_"

# Peers identify every process with this GUID prefix as the same participant.
GUID_PREFIX_XML = "<prefix>01.0f.48.38.00.00.00.00.00.00.00.01</prefix>"
# Disables the endpoint discovery protocol.
DISABLE_EDP_XML = """<simpleEDP>
  <PUBWRITER_SUBREADER>false</PUBWRITER_SUBREADER><PUBREADER_SUBWRITER>false</PUBREADER_SUBWRITER>
</simpleEDP>"""

# By release series, the first stock version whose best-available subscription matches a later
# default publisher. Every version from 5.0.0 on has that fix.
BEST_AVAILABLE_FIX_VERSIONS = {(3, 1): (3, 1, 1), (3, 2): (3, 2, 3), (4, 0): (4, 0, 3)}


def test_nodes_are_restored_after_a_lease_expiry(start_peer, stock, replacement, tmp_path):
    graph_readers = simulate_network_drop(start_peer, stock, (stock, replacement), tmp_path)
    read_stock_graph, read_replacement_graph = graph_readers

    assert_stays_equal(read_stock_graph, ([], [UNKNOWN_NODE_NAME]))
    wait_until_equal(read_replacement_graph, LIDAR_OBSERVATION)


def test_rediscovered_participant_without_endpoints_has_no_nodes(
    start_peer, stock, replacement, tmp_path
):
    write_profile = partial(write_lease_profile, tmp_path)
    observers = [
        start_peer(library, write_profile(LONG_LEASE_SECONDS)) for library in (stock, replacement)
    ]
    graph_readers = [create_graph_reader(observer, "/scan") for observer in observers]
    lidar = start_peer(stock, write_profile(LEASE_SECONDS, GUID_PREFIX_XML))
    lidar("create_publisher", node=lidar("create_node", name="lidar"), topic="/scan")
    for read_graph in graph_readers:
        wait_until_equal(read_graph, LIDAR_OBSERVATION)
    lidar.kill()
    for read_graph in graph_readers:
        wait_until_equal(read_graph, ([], []))

    # The observers rediscover the participant, but no endpoint, and so receive no announcement.
    env = write_profile(LONG_LEASE_SECONDS, GUID_PREFIX_XML, DISABLE_EDP_XML)
    start_peer(stock, env)("create_node", name="camera")
    # Discovery of a later process shows that the previous one had time to be discovered.
    start_peer(stock)("create_node", name="later")
    for read_graph in graph_readers:
        wait_until(read_graph, lambda observation: "/later" in observation[0])
        assert_stays_equal(read_graph, (["/later"], []))


def test_remote_node_with_an_empty_name_does_not_hide_other_nodes(
    start_peer, start_cyclone, stock, replacement
):
    def list_nodes(peer, node):
        try:
            return sorted(peer("call_method", entity=node, method="get_node_names"))
        except PeerError as error:
            return str(error)

    list_stock_nodes, list_replacement_nodes = (
        partial(list_nodes, peer, peer("create_node", name=peer.library.name))
        for peer in (start_peer(stock), start_peer(replacement))
    )
    start_cyclone("--node", "/", "--node", "/named")
    wait_until(list_stock_nodes, lambda result: "Failed to get node names" in result)
    wait_until_equal(list_replacement_nodes, ["named", "ours", "stock"])


@pytest.mark.parametrize("destroyed_index", [0, 1], ids=["older destroyed", "newer destroyed"])
def test_destroying_a_duplicate_node_preserves_the_other_nodes_endpoints(
    start_peer, stock, replacement, destroyed_index
):
    for library, expected_owner in ((stock, UNKNOWN_NODE_NAME), (replacement, "/duplicate")):
        # The announcing process's library determines the result, whichever library its peer uses.
        peer, other_peer = start_peer(library), start_peer(stock)
        graph_readers = [create_graph_reader(process, "/status") for process in (peer, other_peer)]
        nodes = [peer("create_node", name="duplicate") for _ in range(2)]
        for node in nodes:
            peer("create_publisher", node=node, topic="/status")
        for read_graph in graph_readers:
            wait_until_equal(read_graph, (["/duplicate"] * 2, ["/duplicate"] * 2))

        peer("destroy_node", node=nodes[destroyed_index])

        for read_graph in graph_readers:
            wait_until_equal(read_graph, (["/duplicate"], [expected_owner]))
        assert_stays_equal(graph_readers[0], (["/duplicate"], [expected_owner]))
        peer.shut_down()
        other_peer.shut_down()


def has_best_available_fix(stock):
    manifest = ElementTree.parse(stock.prefix / "share/rmw_dds_common/package.xml")
    version = tuple(map(int, manifest.findtext("version").split(".")))
    return version >= BEST_AVAILABLE_FIX_VERSIONS.get(version[:2], (5,))


@pytest.mark.distros(excluding="humble")
def test_best_available_subscription_matches_a_later_default_publisher(
    start_peer, stock, replacement
):
    # The default subscription shows that the message is delivered to the process on stock.
    cases = (
        (stock, "default", ["hello"]),
        (stock, "best_available", ["hello"] if has_best_available_fix(stock) else []),
        (replacement, "best_available", ["hello"]),
    )
    peers = {library.name: start_peer(library) for library in (stock, replacement)}
    nodes = {name: peer("create_node", name=name) for name, peer in peers.items()}
    expectations = []
    for library, qos, expected in cases:
        peer, node = peers[library.name], nodes[library.name]
        subscription = peer("create_subscription", node=node, topic="/late", qos=qos)
        expectations.append((partial(peer, "get_messages", entity=subscription), expected))
    talker = start_peer(stock)
    publisher = talker("create_publisher", node=talker("create_node", name="talker"), topic="/late")
    count_matches = partial(
        talker, "call_method", entity=publisher, method="get_subscription_count"
    )
    wait_until_equal(count_matches, sum(len(expected) for _, expected in expectations))
    for name, peer in peers.items():
        wait_until(
            partial(
                peer, "call_method", entity=nodes[name], method="count_publishers", args=["/late"]
            )
        )

    talker("publish_message", publisher=publisher, text="hello")

    for get_messages, expected in expectations:
        wait_until_equal(get_messages, expected)
        assert_stays_equal(get_messages, expected)
