"""Step 3: two observers, one on each library, query a running robot."""

from pathlib import Path
from typing import Any

from bench.rclpy_queries import CALL_COUNTS, Observer
from demo import robot
from demo.output import print_heading, print_paragraph
from test_support.library import Library
from test_support.peer import Peer, get_endpoint_nodes, wait_until

ROUND_COUNT = 15


def create_observer(peer: Peer) -> Observer:
    return Observer(peer, peer("create_node", name=f"observer_on_{peer.library.name}"), "/replan")


def print_libraries(peer: Peer) -> None:
    print("\n  Each has loaded (from /proc/self/maps):")
    for label, file_name in (
        ("prebuilt RMW", "librmw_fastrtps_cpp.so"),
        ("our C++ shim", "librmw_dds_common.so"),
        ("our Rust core", "librmw_dds_common_rs.so"),
    ):
        path = next(path for path in peer.loaded_paths if path.name.startswith(file_name))
        print(f"  {label:<14}{str(path).removeprefix(f'{Path.cwd()}/')}")


def print_graph(graph: dict[str, Any]) -> None:
    print(
        f"\n  The graph is the same on stock and on ours: {len(graph['nodes'])} nodes, "
        f"{len(graph['topics'])} topics, {len(graph['services'])} services."
    )
    for topic in graph["topics"]:
        if subscribers := get_endpoint_nodes(graph, topic, "subscriptions"):
            publishers = ", ".join(get_endpoint_nodes(graph, topic, "publishers"))
            print(f"  {topic:<14}{publishers:<11} -> {', '.join(subscribers)}")


def print_timings(observers: list[Observer]) -> None:
    print(f"\n  Microseconds per query, with Python (best of {ROUND_COUNT} alternating rounds):")
    print(f"  {'':<30}{'stock':>8}{'ours':>8}{'gain':>8}")
    for method in CALL_COUNTS:
        round_samples = [
            [observer.measure_call_ns(method, "/scan") / 1e3 for observer in observers]
            for _ in range(ROUND_COUNT)
        ]
        stock_us, replacement_us = map(min, zip(*round_samples, strict=True))
        gain = stock_us / replacement_us
        print(f"  {method:<30}{stock_us:8.1f}{replacement_us:8.1f}{gain:7.1f}x")


def show_queries(stock: Library, replacement: Library, processes: dict[str, Peer]) -> None:
    print_heading(f"3. Queries on a robot of {len(processes)} rclpy processes")
    for name, nodes in robot.PROCESS_NODES.items():
        print(f"  {name:<14}{' '.join(f'/{node.name}' for node in nodes)}")
    print_libraries(next(iter(processes.values())))
    with Peer(stock) as stock_peer, Peer(replacement) as replacement_peer:
        observers = [create_observer(stock_peer), create_observer(replacement_peer)]
        _, graph = wait_until(
            lambda: [observer.get_graph() for observer in observers],
            lambda graphs: graphs[0] == graphs[1] and robot.is_graph_discovered(graphs[0]),
        )
        print_graph(graph)
        print_timings(observers)
    print()
    print_paragraph("The gain grows with the graph. Publishing and taking messages do not change.")
