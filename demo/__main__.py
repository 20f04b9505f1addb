"""Compares this library with stock on live processes, and diagnoses faults with ros_graph."""

import argparse
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from demo import diagnosis, network_drop, queries, robot, startup
from test_support.library import Library
from test_support.peer import Peer, PeerError


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("--dot", type=Path, metavar="FILE", help="also save the graph for Graphviz")
    dot_path = parser.parse_args().dot
    stock = Library.from_underlay(Path(os.environ["RDC_STOCK_PREFIX"]))
    replacement = Library.from_overlay(Path(os.environ["RDC_INSTALL"]))
    with ExitStack() as stack:
        directory = Path(stack.enter_context(TemporaryDirectory()))
        startup.show_startup(stock, replacement)
        network_drop.show_network_drop(stock, replacement, directory)

        processes = {name: stack.enter_context(Peer(replacement)) for name in robot.PROCESS_NODES}
        for name, nodes in robot.PROCESS_NODES.items():
            robot.create_nodes(processes[name], nodes)
        queries.show_queries(stock, replacement, processes)
        diagnosis.show_diagnosis(replacement, processes, directory, dot_path)


if __name__ == "__main__":
    try:
        main()
    except (AssertionError, OSError, PeerError, subprocess.SubprocessError) as error:
        sys.exit(f"error: {error}")
