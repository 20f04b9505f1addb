"""Step 1: a container of many nodes starts, on stock and then on this library."""

import os

from bench.robot import DEFAULT_SHAPE, SHAPES, Variant, run_robot
from bench.tables import format_number, format_ratio
from demo.output import print_heading, print_paragraph
from test_support.library import Library
from test_support.robot_process import PACING_VARIABLE, build_robot_program

SHAPE = SHAPES[DEFAULT_SHAPE]


def show_startup(stock: Library, replacement: Library) -> None:
    program = build_robot_program(stock)
    print_heading(
        f"1. A container of {SHAPE.node_count} nodes starts beside {SHAPE.observer_count} peers"
    )
    runs = [run_robot(program, Variant(library), SHAPE) for library in (stock, replacement)]
    start_costs = [run.start_cost for run in runs]
    rows = {
        "Seconds until every process lists them": [cost.wall_ns / 1e9 for cost in start_costs],
        "CPU seconds of all processes": [cost.cpu_ns / 1e9 for cost in start_costs],
        "MB of announcements at one peer": [cost.announcement_bytes / 1e6 for cost in start_costs],
    }
    print(f"  {'':<42}{'stock':>8}{'ours':>8}{'gain':>8}")
    for label, costs in rows.items():
        cells = (*map(format_number, costs), format_ratio(costs[0] / costs[1]))
        print(f"  {label:<42}" + "".join(f"{cell:>8}" for cell in cells))
    print()
    print_paragraph(
        f"One run each, on {runs[0].rmw}; scripts/bench takes several. Stock resends a process's "
        "full node list for each new endpoint. We merge those announcements, but only during a "
        "long burst in a process with over 256 endpoints."
    )
    print_paragraph(
        "There is no such gain for a smaller process; on Humble, whose RMWs publish announcements "
        f"themselves; or on Connext, unless you set {PACING_VARIABLE}=on."
    )
    if os.environ["ROS_DISTRO"] == "humble":
        print_paragraph("This is Humble, so the two columns differ only by measurement noise.")
