"""Captures every graph query of a node as plain data that is comparable between processes."""

from typing import Any

from rclpy.node import NodeNameNonExistentError

_BY_NODE_QUERIES = {
    "publishers": "get_publisher_names_and_types_by_node",
    "subscriptions": "get_subscriber_names_and_types_by_node",
    "services": "get_service_names_and_types_by_node",
    "clients": "get_client_names_and_types_by_node",
}


def _join_name(name: str, namespace: str) -> str:
    return f"{namespace.rstrip('/')}/{name}"


def _convert_endpoints(endpoint_infos: list[Any]) -> list[dict[str, Any]]:
    return [
        {
            "node": _join_name(info.node_name, info.node_namespace),
            "gid": bytes(info.endpoint_gid).hex(),
            "type": info.topic_type,
            # Humble has no type hashes.
            "type_hash": str(getattr(info, "topic_type_hash", "")),
            "reliability": info.qos_profile.reliability.name,
            "durability": info.qos_profile.durability.name,
            "liveliness": info.qos_profile.liveliness.name,
            "deadline": info.qos_profile.deadline.nanoseconds,
            "lifespan": info.qos_profile.lifespan.nanoseconds,
            "lease": info.qos_profile.liveliness_lease_duration.nanoseconds,
        }
        for info in endpoint_infos
    ]


def take_snapshot(node: Any) -> dict[str, Any]:
    """Runs many queries, so the result can be inconsistent while the graph changes."""
    nodes = node.get_node_names_and_namespaces_with_enclaves()
    try:
        endpoints_by_node = {
            _join_name(name, namespace): {
                role: dict(getattr(node, method)(name, namespace))
                for role, method in _BY_NODE_QUERIES.items()
            }
            for name, namespace, _ in nodes
        }
    except NodeNameNonExistentError:
        return take_snapshot(node)
    return {
        "nodes": sorted(_join_name(name, namespace) for name, namespace, _ in nodes),
        "enclaves": {_join_name(name, namespace): enclave for name, namespace, enclave in nodes},
        "by_node": endpoints_by_node,
        "services": dict(node.get_service_names_and_types()),
        "topics": {
            topic: {
                "types": types,
                "counts": [node.count_publishers(topic), node.count_subscribers(topic)],
                "publishers": _convert_endpoints(node.get_publishers_info_by_topic(topic)),
                "subscriptions": _convert_endpoints(node.get_subscriptions_info_by_topic(topic)),
            }
            for topic, types in node.get_topic_names_and_types()
        },
    }
