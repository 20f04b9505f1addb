"""Measures stock rmw_dds_common and this library, and prints the tables of docs/performance.md.

With no suite selected, it runs all of them. Progress and the result for each target go to stderr.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

from bench import calls, rclpy_queries, robot, robot_tables, tool
from bench.cases import CASES, NODE_COUNTS
from bench.samples import SampleStore
from bench.tables import Report, Table, Target, create_target_table, replace_tables
from test_support.library import Library
from test_support.peer import PeerError


def parse_count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected at least 1, not {text}")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__, allow_abbrev=False)
    add_flag = parser.add_argument_group("suites").add_argument
    add_flag("--robot", choices=robot.SHAPES, nargs="*", help="time these robots (default: all)")
    add_flag("--calls", action="store_true", help="time single calls")
    add_flag("--rclpy", action="store_true", help="time queries through rclpy on a live graph")
    add_flag("--tool", action="store_true", help="time ros_graph on saved and live graphs")

    add_flag = parser.add_argument_group("a subset of the single calls").add_argument
    add_flag("--only", metavar="REGEX", help=f"must match one of: {', '.join(CASES)}")
    add_flag("--nodes", metavar="N", type=parse_count, nargs="+", help="the graphs' node counts")

    add_flag = parser.add_argument
    add_flag("--rounds", metavar="N", type=parse_count, help="the round count of each library")
    add_flag("--ours", metavar="PREFIX", type=Path, help="measure this install without building")
    add_flag("--page", metavar="FILE", type=Path, help="replace the measured tables in FILE")
    add_flag("--json", metavar="FILE", type=Path, help="save the samples of every round")

    args = parser.parse_args()
    args.calls = args.calls or bool(args.only or args.nodes)
    if args.robot is None and not (args.calls or args.rclpy or args.tool):
        args.robot, args.calls = [], True
        # Both suites create their live graphs with rclpy.
        args.rclpy = args.tool = bool(find_spec("rclpy"))
    try:
        args.case_names = list(filter(re.compile(args.only or ".*").fullmatch, CASES))
    except re.error as error:
        parser.error(f"--only {args.only}: {error}")
    if not args.case_names:
        parser.error(f"--only {args.only} matches none of: {', '.join(CASES)}")
    if args.ours and not (args.ours / "local_setup.bash").is_file():
        parser.error(f"--ours {args.ours} is not an install prefix: it has no local_setup.bash")
    if args.page and not args.page.is_file():
        parser.error(f"--page {args.page} is not a file")
    if args.json and not args.json.parent.is_dir():
        parser.error(f"--json {args.json}: the directory {args.json.parent} does not exist")
    return args


def describe_machine(stock: Library) -> dict[str, str]:
    model_match = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    manifest = ElementTree.parse(stock.prefix / "share/rmw_dds_common/package.xml")
    return {
        "cpu": f"{model_match[1] if model_match else platform.machine()}, {os.cpu_count()} CPUs",
        "system": platform.freedesktop_os_release()["PRETTY_NAME"],
        "stock": f"rmw_dds_common {manifest.findtext('version')} on {os.environ['ROS_DISTRO']}",
        "load": f"{os.getloadavg()[0]:.1f}",
    }


def run_suites(
    args: argparse.Namespace, stock: Library, replacement: Library, sample_store: SampleStore
) -> Iterator[Report]:
    """Runs the selected suites in the order of docs/performance.md."""
    # Built first, so that a compile error is reported before a long run.
    if args.calls:
        program = calls.CallsProgram(stock, replacement)
    if args.robot is not None:
        shapes = [shape for shape in robot.SHAPES if shape in (args.robot or robot.SHAPES)]
        yield robot_tables.measure_robots(stock, replacement, shapes, args.rounds, sample_store)
    if args.calls:
        node_counts = sorted(set(args.nodes or NODE_COUNTS))
        yield calls.measure_calls(program, node_counts, args.case_names, args.rounds, sample_store)
    if args.rclpy:
        yield rclpy_queries.measure_queries(stock, replacement, args.rounds, sample_store)
    if args.tool:
        yield Report([tool.measure_tool(replacement)])


def main() -> None:
    args = parse_arguments()
    stock = Library.from_underlay(Path(os.environ["RDC_STOCK_PREFIX"]))
    replacement = Library.from_overlay((args.ours or Path(os.environ["RDC_INSTALL"])).resolve())
    machine_info, sample_store = describe_machine(stock), SampleStore()
    header = ["Processor", "System", "Stock", "Load before the run"]
    machine_report = Report([Table("Machine", header, [list(machine_info.values())])])
    targets: list[Target] = []
    try:
        # Each report is saved immediately, so that a later failure does not discard it.
        for report in chain(run_suites(args, stock, replacement, sample_store), [machine_report]):
            targets += report.targets
            tables = [table for table in report.tables if table.rows]
            for table in tables:
                print(table.format_section(), flush=True)
            if args.json:
                document = {**machine_info, "figures": sample_store.to_records()}
                args.json.write_text(json.dumps(document, indent=1) + "\n")
            if args.page:
                args.page.write_text(replace_tables(args.page.read_text(), tables))
    finally:
        if targets:
            print(create_target_table(targets).format_section(), file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except (AssertionError, OSError, PeerError, ValueError, subprocess.SubprocessError) as error:
        sys.exit(f"error: {error}")
