"""The demo's robot. One subscription has a QoS that is incompatible with its publisher."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from test_support.peer import Peer


class Node(NamedTuple):
    name: str
    publishers: Sequence[str] = ()
    subscriptions: Sequence[str] = ()
    services: Sequence[str] = ()
    clients: Sequence[str] = ()
    publisher_qos: str = "default"


PROCESS_NODES = {
    "sensors": (
        # The injected fault: /localizer's subscription is reliable.
        Node("gyro", publishers=["/imu"], publisher_qos="best_effort"),
        Node("lidar", publishers=["/scan"]),
        Node("camera", publishers=["/image"]),
        Node("battery", publishers=["/charge"]),
    ),
    "perception": (
        Node("localizer", publishers=["/pose"], subscriptions=["/imu", "/odom", "/scan"]),
        Node("mapper", publishers=["/map"], subscriptions=["/pose", "/scan"], services=["/save"]),
        Node("detector", publishers=["/obstacles"], subscriptions=["/image", "/scan"]),
    ),
    "motion": (
        Node(
            "planner", publishers=["/path"], subscriptions=["/map", "/pose"], services=["/replan"]
        ),
        Node("follower", publishers=["/cmd_vel"], subscriptions=["/obstacles", "/path"]),
        Node("wheels", publishers=["/odom"], subscriptions=["/cmd_vel"]),
        Node("mission", subscriptions=["/charge"], clients=["/replan", "/save"]),
    ),
}
NODES = [node for nodes in PROCESS_NODES.values() for node in nodes]


def create_nodes(peer: Peer, nodes: Sequence[Node]) -> None:
    # Suppresses rclpy's warning about the injected fault.
    peer("set_log_level", name="error")
    for node in nodes:
        node_handle = peer("create_node", name=node.name)
        for topic in node.publishers:
            peer("create_publisher", node=node_handle, topic=topic, qos=node.publisher_qos)
        for topic in node.subscriptions:
            peer("create_subscription", node=node_handle, topic=topic)
        for name in node.services:
            peer("create_service", node=node_handle, name=name)
        for name in node.clients:
            peer("create_client", node=node_handle, name=name)


def is_graph_discovered(graph: dict[str, Any]) -> bool:
    """Returns whether `graph` lists every node of the robot with all of its endpoints."""
    return all(
        set(getattr(node, role)) <= set(graph["by_node"].get(f"/{node.name}", {}).get(role, []))
        for node in NODES
        for role in ("publishers", "subscriptions", "services", "clients")
    )
