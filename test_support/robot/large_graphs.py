"""Snapshots of any size, in shapes that a naive algorithm processes in quadratic time or memory."""

from collections.abc import Callable
from typing import Any, NamedTuple

from test_support.robot.saved import build_snapshot

Snapshot = dict[str, Any]


class Shape(NamedTuple):
    name: str
    # The number of nodes is the argument.
    build_graph: Callable[[int], Snapshot]
    # The exit status of `doctor`, and a substring of its output.
    status: int
    expected_text: str


def build_graph(node_count: int, format_connections: Callable[[int], str]) -> Snapshot:
    """Returns processes of ten nodes. `format_connections` receives the index of a node."""
    lines = [
        f"/robot{index // 10}/node{index % 10}: {format_connections(index)}"
        for index in range(node_count)
    ]
    start_indices = range(0, node_count, 10)
    return build_snapshot(
        {
            str(start_index): "\n".join(lines[start_index : start_index + 10])
            for start_index in start_indices
        }
    )


def build_ring(node_count: int) -> Snapshot:
    """Each node has 24 endpoints, and subscribes to the next node. One in ten has a typo."""

    def format_connections(index: int) -> str:
        state_topic = "stat" if index % 10 == 0 else "state"
        publishers = [f"pub /unit{index}/{topic}" for topic in ("scan", "pose", "plan", "state")]
        prefix = f"sub /unit{(index + 1) % node_count}"
        return "; ".join(
            publishers + [f"{prefix}/{name}" for name in ("scan", "pose", "plan", state_topic)]
        )

    return build_graph(node_count, format_connections)


def build_distinct_deadlines(node_count: int) -> Snapshot:
    return build_graph(
        node_count, lambda index: f"pub /t {2 * index + 2}s; sub /t {2 * index + 1}s"
    )


def build_shared_near_miss(node_count: int) -> Snapshot:
    return build_graph(node_count, lambda index: f"pub /odom; sub /unit{index}/odom")


def build_hash_mismatches(node_count: int) -> Snapshot:
    snapshot = build_graph(node_count, lambda index: f"pub /t T{index}; sub /t T{index}")
    topic = next(topic for topic in snapshot["topics"] if topic["dds_name"] == "rt/t")
    for reader in topic["readers"]:
        reader["type_hash"] = "RIHS01_" + "cd" * 32
    return snapshot


def build_large_node(node_count: int) -> Snapshot:
    """The first node has two best-effort publishers on one topic for each node of the graph."""
    publishers = "; ".join(["pub /t best_effort"] * 2 * node_count)
    return build_graph(node_count, lambda index: "sub /t" if index else publishers)


SHAPES = [
    Shape("typos", build_ring, 0, "did you mean /unit1/state?"),
    Shape("distinct deadlines", build_distinct_deadlines, 1, "incompatible deadline"),
    Shape("one near miss", build_shared_near_miss, 0, "did you mean /odom?"),
    Shape("hash mismatches", build_hash_mismatches, 1, "type hashes differ"),
    Shape("one large node", build_large_node, 1, "incompatible reliability"),
]
