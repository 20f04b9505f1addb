"""Times queries through rclpy on Fast DDS, in two processes of one live graph."""

import sys
from contextlib import ExitStack
from typing import Any

from bench.cases import CPP_VARIANT, STOCK_VARIANT
from bench.samples import GraphSpec, SampleKey, SampleStore
from bench.tables import Report, Table, format_duration, format_ratio
from test_support.library import Library
from test_support.peer import Peer, wait_until

PROCESS_COUNT, NODES_PER_PROCESS, TOPICS_PER_NODE = 6, 10, 4
NODE_COUNT = PROCESS_COUNT * NODES_PER_PROCESS
GRAPH_SPEC = GraphSpec("rclpy", NODE_COUNT)
DEFAULT_ROUND_COUNT = 15

# The number of calls in one sample, by rclpy method.
CALL_COUNTS = {
    "service_is_ready": 1_000,
    "count_publishers": 1_000,
    "get_publishers_info_by_topic": 200,
    "get_topic_names_and_types": 20,
    "get_service_names_and_types": 20,
}


def get_topic_name(node_index: int, topic_index: int) -> str:
    return f"/robot/node_{node_index % NODE_COUNT}/output_{topic_index % TOPICS_PER_NODE}"


def get_service_name(process_index: int) -> str:
    return f"/robot/process_{process_index % PROCESS_COUNT}/reset"


class Observer:
    """Queries the graph through `node`, and through a new client of `service_name` on that node."""

    def __init__(self, peer: Peer, node: int, service_name: str) -> None:
        self._peer, self._node = peer, node
        self._client = peer("create_client", node=node, name=service_name)

    def get_graph(self) -> Any:
        return self._peer("get_graph", node=self._node)

    def is_service_ready(self) -> bool:
        return bool(self._peer("call_method", entity=self._client, method="service_is_ready"))

    def measure_call_ns(self, method: str, topic: str) -> float:
        entity = self._client if method == "service_is_ready" else self._node
        args = [topic] if "publishers" in method else []
        mean_seconds = self._peer(
            "time_method", entity=entity, method=method, call_count=CALL_COUNTS[method], args=args
        )
        return 1e9 * float(mean_seconds)


def create_nodes(peer: Peer, process_index: int) -> Observer:
    first_index = process_index * NODES_PER_PROCESS
    for node_index in range(first_index, first_index + NODES_PER_PROCESS):
        node = peer("create_node", name=f"node_{node_index}", namespace="/robot")
        for topic_index in range(TOPICS_PER_NODE):
            input_topic = get_topic_name(node_index + 1 + 7 * topic_index, topic_index)
            peer("create_publisher", node=node, topic=get_topic_name(node_index, topic_index))
            peer("create_subscription", node=node, topic=input_topic)
    peer("create_service", node=node, name=get_service_name(process_index))
    return Observer(peer, node, get_service_name(process_index + 1))


def is_graph_discovered(graph: dict[str, Any]) -> bool:
    count_pairs = [topic["counts"] for name, topic in graph["topics"].items() if "output" in name]
    return (
        len(graph["nodes"]) == NODE_COUNT
        and count_pairs == [[1, 1]] * (NODE_COUNT * TOPICS_PER_NODE)
        and all(get_service_name(index) in graph["services"] for index in range(PROCESS_COUNT))
    )


def measure_queries(
    stock: Library, replacement: Library, round_count: int | None, sample_store: SampleStore
) -> Report:
    print(f"==> rclpy: starting {NODE_COUNT} nodes in {PROCESS_COUNT} processes", file=sys.stderr)
    with ExitStack() as stack:
        all_observers = [
            create_nodes(stack.enter_context(Peer(replacement if index % 2 else stock)), index)
            for index in range(PROCESS_COUNT)
        ]
        observers = {STOCK_VARIANT: all_observers[0], CPP_VARIANT: all_observers[1]}
        for observer in observers.values():
            wait_until(observer.get_graph, is_graph_discovered)
            wait_until(observer.is_service_ready)
        for index in range(round_count or DEFAULT_ROUND_COUNT):
            topic = get_topic_name(index * NODE_COUNT // DEFAULT_ROUND_COUNT, index)
            for method in CALL_COUNTS:
                for variant, observer in observers.items():
                    sample = observer.measure_call_ns(method, topic)
                    sample_store.samples[SampleKey(GRAPH_SPEC, method, variant)].append(sample)

    rows = []
    for method in CALL_COUNTS:
        keys = [SampleKey(GRAPH_SPEC, method, variant) for variant in observers]
        durations_ns = [min(sample_store.samples[key]) for key in keys]
        gain = durations_ns[0] / durations_ns[1]
        rows.append([f"`{method}`", *map(format_duration, durations_ns), format_ratio(gain)])
    return Report([Table("Through rclpy", ["Call", "Stock", "Ours", "Gain"], rows)])
