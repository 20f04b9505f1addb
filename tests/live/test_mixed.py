"""A process on stock and a process on this library interoperate in one domain."""

from functools import partial

import pytest

from test_support.peer import get_endpoint_nodes, wait_until, wait_until_equal

NAME_PAIRS = (("stock", "ours"), ("ours", "stock"))


class LiveNode:
    """Has a publisher and a service under `name`, and connects to those under `other_name`."""

    def __init__(self, peer, name, other_name):
        self.peer, self.name = peer, name
        self.node = node = peer("create_node", name=name, namespace="/robot")
        peer("create_service", node=node, name=f"/{name}/trigger", reply=f"reply of {name}")
        peer("create_publisher", node=node, topic="/shared", qos="best_effort")
        self.publisher = peer("create_publisher", node=node, topic=f"/{name}/output")
        self.subscription = peer("create_subscription", node=node, topic=f"/{other_name}/output")
        self.client = peer("create_client", node=node, name=f"/{other_name}/trigger")

    def get_graph(self):
        return self.peer("get_graph", node=self.node)

    def get_endpoints(self, node):
        return self.get_graph()["by_node"].get(f"/robot/{node.name}")

    def is_service_ready(self):
        return self.peer("call_method", entity=self.client, method="service_is_ready")

    def is_publisher_matched(self):
        return self.peer("call_method", entity=self.publisher, method="get_subscription_count") > 0

    def wait_for_messages(self, entity):
        return wait_until(lambda: self.peer("get_messages", entity=entity))


def is_graph_discovered(graph):
    if graph["nodes"] != ["/robot/ours", "/robot/stock"]:
        return False
    return get_endpoint_nodes(graph, "/shared", "publishers") == graph["nodes"] and all(
        get_endpoint_nodes(graph, f"/{name}/output", "publishers") == [f"/robot/{name}"]
        and get_endpoint_nodes(graph, f"/{name}/output", "subscriptions") == [f"/robot/{peer_name}"]
        and f"/{name}/trigger" in graph["by_node"][f"/robot/{name}"]["services"]
        and f"/{name}/trigger" in graph["by_node"][f"/robot/{peer_name}"]["clients"]
        for name, peer_name in NAME_PAIRS
    )


@pytest.fixture
def nodes(start_peer, stock, replacement):
    """One node on each library, after discovery and matching have completed."""
    peers = {"stock": start_peer(stock), "ours": start_peer(replacement)}
    nodes = [LiveNode(peers[name], name, peer_name) for name, peer_name in NAME_PAIRS]
    for node, other_node in (nodes, nodes[::-1]):
        # Includes the endpoints that rclpy creates for every node.
        wait_until_equal(partial(other_node.get_endpoints, node), node.get_endpoints(node))
        wait_until(other_node.get_graph, is_graph_discovered)
        wait_until(node.is_publisher_matched)
        wait_until(node.is_service_ready)
    return nodes


@pytest.fixture(params=["stock to ours", "ours to stock"])
def node_pair(request, nodes):
    return nodes if request.param == "stock to ours" else nodes[::-1]


def test_both_libraries_report_the_same_graph(nodes):
    graph, other_graph = (node.get_graph() for node in nodes)

    assert graph == other_graph
    assert graph["services"]["/stock/trigger"] == ["std_srvs/srv/Trigger"]
    assert graph["topics"]["/stock/output"]["types"] == ["std_msgs/msg/String"]
    assert graph["topics"]["/stock/output"]["publishers"][0]["reliability"] == "RELIABLE"
    topic = graph["topics"]["/shared"]
    assert topic["counts"] == [2, 0]
    assert [endpoint["reliability"] for endpoint in topic["publishers"]] == ["BEST_EFFORT"] * 2


@pytest.mark.slow
def test_message_is_delivered(node_pair):
    sender, receiver = node_pair
    sender.peer("publish_message", publisher=sender.publisher, text=f"hello from {sender.name}")
    assert receiver.wait_for_messages(receiver.subscription) == [f"hello from {sender.name}"]


@pytest.mark.slow
def test_service_call_returns_a_reply(node_pair):
    caller, server = node_pair
    caller.peer("send_request", client=caller.client)
    assert caller.wait_for_messages(caller.client) == [f"reply of {server.name}"]


@pytest.mark.slow
@pytest.mark.parametrize("scope", ["node", "process"])
def test_destroyed_node_is_removed_from_the_other_graph(node_pair, scope):
    removed_node, observer = node_pair
    if scope == "node":
        removed_node.peer("destroy_node", node=removed_node.node)
    else:
        removed_node.peer.shut_down()

    def has_only_observer(graph):
        return (
            graph["nodes"] == [f"/robot/{observer.name}"]
            and get_endpoint_nodes(graph, "/shared", "publishers") == graph["nodes"]
            and not get_endpoint_nodes(graph, f"/{removed_node.name}/output", "publishers")
            and not get_endpoint_nodes(graph, f"/{observer.name}/output", "subscriptions")
            and not observer.is_service_ready()
        )

    graph = wait_until(observer.get_graph, has_only_observer)
    assert list(graph["by_node"]) == [f"/robot/{observer.name}"]
