"""Step 2: a node is disconnected for longer than its lease, and then reconnects."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from demo.output import print_heading, print_paragraph
from test_support.library import Library
from test_support.network_drop import LEASE_SECONDS, LIDAR_OBSERVATION, simulate_network_drop
from test_support.peer import Peer, wait_until_equal


def show_network_drop(stock: Library, replacement: Library, directory: Path) -> None:
    print_heading("2. On Fast DDS, /lidar loses its network connection and reconnects")
    print_paragraph(f"Its process is paused until its DDS lease of {LEASE_SECONDS} s expires.")
    with ExitStack() as stack:

        def start_peer(library: Library, env: Mapping[str, str]) -> Peer:
            return stack.enter_context(Peer(library, env))

        libraries = (stock, replacement)
        graph_readers = simulate_network_drop(start_peer, stock, libraries, directory)
        wait_until_equal(graph_readers[1], LIDAR_OBSERVATION)
        print(f"\n  {'A peer on':<12}{'lists':<10}and reports that /scan is published by")
        for library, read_graph in zip(libraries, graph_readers, strict=True):
            nodes, publishers = read_graph()
            print(f"  {library.name:<12}{' '.join(nodes) or 'no node':<10}{' '.join(publishers)}")
    print()
    print_paragraph("Stock loses the node on Fast DDS only. On Cyclone DDS it recovers too.")
