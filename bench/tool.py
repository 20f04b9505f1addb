"""Measures the wall-clock time of ros_graph commands, on saved graphs and on live ones."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from bench.tables import Table, format_duration
from test_support.commands import try_command
from test_support.library import Library
from test_support.robot.large_graphs import SHAPES, build_graph
from test_support.robot.layout import ROBOT_LAYOUT
from test_support.robot.live import Process, Robot, add_interfaces

ROUND_COUNT = 3

# A label, the median duration in seconds, and the target as text.
Row = tuple[str, float, str]


def time_command(
    library: Library, *arguments: object, expected_text: str, status: int = 0
) -> float:
    """Returns the median seconds. Each run must print `expected_text`, and exit with `status`."""
    command = [library.prefix / "bin/ros_graph", *map(str, arguments)]
    durations = []
    for _ in range(ROUND_COUNT):
        start_time = time.monotonic()
        result = try_command(*command, env=library.env, stderr=subprocess.PIPE)
        durations.append(time.monotonic() - start_time)
        if result.returncode != status or expected_text not in result.stdout:
            raise ValueError(f"ros_graph exited with {result.returncode}: {result.stdout[-500:]!r}")
    return statistics.median(durations)


def build_baseline(node_count: int) -> dict[str, Any]:
    """Returns a graph with the nodes of every shape, whose endpoints differ from theirs."""
    publishers = "; ".join(["pub /t latched"] * 2 * node_count)
    return build_graph(node_count, lambda index: "sub /t latched" if index else publishers)


def measure_snapshots(library: Library, directory: Path) -> Iterator[Row]:
    baseline_path, snapshot_path = directory / "baseline.json", directory / "snapshot.json"
    for node_count, target in ((1_000, "0.5 s"), (10_000, "about 5 s")):
        baseline_path.write_text(json.dumps(build_baseline(node_count)))
        for shape in SHAPES:
            snapshot_path.write_text(json.dumps(shape.build_graph(node_count)))
            for command, status, expected_text in (
                (["doctor"], shape.status, shape.expected_text),
                (["check", str(baseline_path)], 1, "failed: "),
                (["dot"], 0, "digraph"),
            ):
                arguments = (*command, "--from", snapshot_path)
                seconds = time_command(
                    library, *arguments, expected_text=expected_text, status=status
                )
                yield f"`{command[0]}` on {node_count:,} saved nodes: {shape.name}", seconds, target


def measure_live_graphs(library: Library) -> Iterator[Row]:
    robot_library = add_interfaces(library)
    with Robot(robot_library) as robot:
        robot.run(ROBOT_LAYOUT)
        seconds = time_command(library, "doctor", expected_text="40 nodes")
        yield "`doctor` on a live robot of 40 nodes", seconds, ""
        with Process("/churning:", robot_library, {}) as process:
            process("start_churn")
            seconds = time_command(library, "doctor", expected_text="41 nodes")
        yield "Beside a node that creates and destroys a subscription each second", seconds, ""


def measure_tool(library: Library) -> Table:
    rows = []
    with tempfile.TemporaryDirectory() as directory:
        results = chain(measure_snapshots(library, Path(directory)), measure_live_graphs(library))
        for label, seconds, target in results:
            rows.append([label, format_duration(seconds * 1e9), target])
            print(f"{label}: {rows[-1][1]}", file=sys.stderr)
    return Table("ros_graph", ["Case", "Median time", "Target"], rows)
