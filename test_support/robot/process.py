"""One process of the robot: `python3 -m test_support.robot.process <its nodes, as in layout.py>`.

It runs the commands of a `RemoteProcess`, and exits at the end of its input.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import lifecycle_msgs.srv
import rclpy
import std_msgs.msg
import std_srvs.srv
from rclpy.action import ActionClient, ActionServer, get_action_names_and_types
from rclpy.duration import Duration
from rclpy.lifecycle import LifecycleNode
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from robot_interfaces.action import Task

from test_support.robot.layout import Connection, parse_nodes


def do_nothing(*_: object) -> None:
    """No node is spun, so no callback runs."""


def build_qos(connection: Connection) -> QoSProfile:
    qos = QoSProfile(depth=10)
    if "best_effort" in connection.options:
        qos.reliability = ReliabilityPolicy.BEST_EFFORT
    if "latched" in connection.options:
        qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
    if connection.deadline_seconds:
        qos.deadline = Duration(seconds=connection.deadline_seconds)
    return qos


def create_entity(node: Node, connection: Connection) -> Any:
    if connection.verb == "act":
        return ActionServer(node, Task, connection.name, do_nothing)
    if connection.verb == "send":
        return ActionClient(node, Task, connection.name)
    packages = (std_msgs.msg, std_srvs.srv, lifecycle_msgs.srv)
    interface = next(
        getattr(package, connection.type)
        for package in packages
        if hasattr(package, connection.type)
    )
    factories: dict[str, Callable[[], Any]] = {
        "pub": lambda: node.create_publisher(interface, connection.name, build_qos(connection)),
        "sub": lambda: node.create_subscription(
            interface, connection.name, do_nothing, build_qos(connection)
        ),
        "serve": lambda: node.create_service(interface, connection.name, do_nothing),
        "call": lambda: node.create_client(interface, connection.name),
    }
    return factories[connection.verb]()


def list_graph(node: Node) -> dict[str, list[str]]:
    """Returns rclpy's view of the graph, in the output format of ros_graph."""

    def format_typed_names(pairs: list[tuple[str, list[str]]]) -> list[str]:
        return [f"{name} [{', '.join(sorted(types))}]" for name, types in sorted(pairs)]

    nodes = sorted((namespace, name) for name, namespace in node.get_node_names_and_namespaces())
    return {
        "nodes": [f"{namespace.rstrip('/')}/{name}" for namespace, name in nodes],
        "topics": format_typed_names(node.get_topic_names_and_types()),
        "services": format_typed_names(node.get_service_names_and_types()),
        "actions": format_typed_names(get_action_names_and_types(node)),
    }


def churn_subscriptions(node: Node, stop_event: threading.Event) -> None:
    """Creates and destroys a subscription each second, on a new topic each time."""
    while not stop_event.wait(0.5):
        topic = f"/transient_{time.monotonic_ns()}"
        subscription = node.create_subscription(std_msgs.msg.String, topic, do_nothing, 1)
        stop_event.wait(0.5)
        node.destroy_subscription(subscription)


def main() -> None:
    rclpy.init(args=["--ros-args", "--log-level", "error", "--disable-external-lib-logs"])
    nodes, entities = [], []
    for spec in parse_nodes(sys.argv[1]):
        nodes.append(
            (LifecycleNode if spec.is_lifecycle else Node)(spec.name, namespace=spec.namespace)
        )
        entities += [create_entity(nodes[-1], connection) for connection in spec.connections]
    stop_event = threading.Event()
    churn_thread = threading.Thread(target=churn_subscriptions, args=(nodes[0], stop_event))
    commands: dict[str, Callable[[], object]] = {
        "ready": do_nothing,
        "get_pid": os.getpid,
        "list_graph": lambda: list_graph(nodes[0]),
        "start_churn": churn_thread.start,
    }
    for line in sys.stdin:
        print(json.dumps({"result": commands[line.strip()]()}), flush=True)
    stop_event.set()
    if churn_thread.is_alive():
        churn_thread.join()
    for entity in entities:
        if isinstance(entity, ActionServer | ActionClient):
            entity.destroy()
    for node in nodes:
        node.destroy_node()
    rclpy.shutdown()


if __name__ == "__main__":
    main()
