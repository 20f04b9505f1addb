"""Converts a layout to a ros_graph snapshot, without DDS."""

import itertools
from collections.abc import Iterator
from typing import Any

from test_support.robot.layout import Connection, Layout, Node, parse_nodes

NODE_SERVICES = (
    *("describe_parameters", "get_parameter_types", "get_parameters", "list_parameters"),
    *("set_parameters", "set_parameters_atomically", "get_type_description"),
)
# The package of each type that is not from std_msgs or std_srvs.
_TYPE_PACKAGES = {
    **{name.title().replace("_", ""): "rcl_interfaces" for name in NODE_SERVICES},
    **dict.fromkeys(("Log", "ParameterEvent"), "rcl_interfaces"),
    "GetTypeDescription": "type_description_interfaces",
    "ChangeState": "lifecycle_msgs",
    "TFMessage": "tf2_msgs",
}
_PROCESS_NUMBERS = itertools.count()


def _iter_dds_endpoints(connection: Connection) -> Iterator[tuple[str, str, str]]:
    """Yields the list name, DDS topic and DDS type of each endpoint of `connection`."""
    data_list_name, request_list_name = ("writers", "readers")
    if connection.verb in ("sub", "call", "send"):
        data_list_name, request_list_name = request_list_name, data_list_name

    def iter_service(name: str, scope: str, type_name: str) -> Iterator[tuple[str, str, str]]:
        yield request_list_name, f"rq{name}Request", f"{scope}::dds_::{type_name}_Request_"
        yield data_list_name, f"rr{name}Reply", f"{scope}::dds_::{type_name}_Response_"

    if connection.verb in ("pub", "sub"):
        # A name with no leading slash is that of a plain DDS topic.
        topic = f"rt{connection.name}" if connection.name.startswith("/") else connection.name
        package = _TYPE_PACKAGES.get(connection.type, "std_msgs")
        yield data_list_name, topic, f"{package}::msg::dds_::{connection.type}_"
    elif connection.verb in ("serve", "call"):
        package = _TYPE_PACKAGES.get(connection.type, "std_srvs")
        yield from iter_service(connection.name, f"{package}::srv", connection.type)
    else:
        name, scope = f"{connection.name}/_action", "robot_interfaces::action"
        yield from iter_service(f"{name}/send_goal", scope, f"{connection.type}_SendGoal")
        yield from iter_service(f"{name}/get_result", scope, f"{connection.type}_GetResult")
        yield from iter_service(f"{name}/cancel_goal", "action_msgs::srv", "CancelGoal")
        yield (
            data_list_name,
            f"rt{name}/feedback",
            f"{scope}::dds_::{connection.type}_FeedbackMessage_",
        )
        yield data_list_name, f"rt{name}/status", "action_msgs::msg::dds_::GoalStatusArray_"


def _list_default_connections(node: Node, full_name: str) -> list[Connection]:
    services = [*NODE_SERVICES, *["change_state"] * node.is_lifecycle]
    return [
        Connection("pub", "/rosout", ["Log", "latched"]),
        Connection("pub", "/parameter_events", ["ParameterEvent"]),
        *(
            Connection("serve", f"{full_name}/{name}", [name.title().replace("_", "")])
            for name in services
        ),
    ]


def _build_qos(connection: Connection) -> dict[str, Any]:
    return {
        "history": "unknown",
        "depth": 0,
        "reliability": "best_effort" if "best_effort" in connection.options else "reliable",
        "durability": "transient_local" if "latched" in connection.options else "volatile",
        "liveliness": "automatic",
        "deadline_ns": connection.deadline_seconds and connection.deadline_seconds * 10**9,
        "lifespan_ns": None,
        "liveliness_lease_duration_ns": None,
    }


def list_endpoints(snapshot: dict[str, Any]) -> list[dict[str, Any]]:
    topics = snapshot["topics"]
    return [endpoint for topic in topics for endpoint in topic["writers"] + topic["readers"]]


def _format_gid(data: bytes) -> str:
    return ".".join(f"{byte:x}" for byte in data)


def build_snapshot(layout: Layout) -> dict[str, Any]:
    """Each call generates new GIDs and generated suffixes, as a restart does."""
    participants = []
    topics: dict[str, dict[str, Any]] = {}
    for process in layout.values():
        gid_prefix = b"\x01\x0f" + next(_PROCESS_NUMBERS).to_bytes(10, "big")
        nodes, endpoint_count = parse_nodes(process), 0
        participant_gid = _format_gid(gid_prefix + b"\0\0\x01\xc1")
        node_names = [{"namespace": node.namespace, "name": node.name} for node in nodes]
        participants.append(
            {"gid": participant_gid, "enclave": "/", "announced": True, "nodes": node_names}
        )
        for node in nodes:
            full_name = f"{node.namespace.rstrip('/')}/{node.name}"
            for connection in _list_default_connections(node, full_name) + node.connections:
                for list_name, topic, dds_type in _iter_dds_endpoints(connection):
                    endpoint_count += 1
                    entity_id = endpoint_count << 8 | (3 if list_name == "writers" else 4)
                    endpoint = {
                        "gid": _format_gid(gid_prefix + entity_id.to_bytes(4, "big")),
                        "participant": participant_gid,
                        "node": full_name,
                        "dds_type": dds_type,
                        "type_hash": "RIHS01_" + "ab" * 32,
                        "service_type_hash": None,
                        "qos": _build_qos(connection),
                    }
                    empty_topic = {"dds_name": topic, "writers": [], "readers": []}
                    topics.setdefault(topic, empty_topic)[list_name].append(endpoint)
    return {
        "version": 1,
        "time": "2027-01-02T03:04:05Z",
        "generation": 1,
        "participants": participants,
        "topics": list(topics.values()),
    }
