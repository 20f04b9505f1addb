"""Measures each robot on each library, and creates its tables and targets."""

import os
import statistics
import sys
from collections.abc import Sequence
from pathlib import Path

from bench.cases import STOCK_VARIANT
from bench.robot import DEFAULT_SHAPE, SHAPES, PhaseCost, Variant, run_robot
from bench.samples import GraphSpec, SampleKey, SampleStore
from bench.tables import Report, Table, Target, format_number, format_ratio
from test_support.library import Library
from test_support.robot_process import build_robot_program
from test_support.robot_process.order import SCENARIOS, count_stale_replies

# FLOOR_VARIANT is the lower bound of the cost: it announces only the final state of each phase.
REPLACEMENT_VARIANT, FLOOR_VARIANT = "ours", "floor"
PHASES = ("start", "stop")
RMW_NAMES = {"rmw_fastrtps_cpp": "Fast DDS", "rmw_cyclonedds_cpp": "Cyclone DDS"}
# For each member of PhaseCost: its column heading, and the size of that unit.
METRICS = {
    "wall_ns": ("Time, s", 1e9),
    "cpu_ns": ("CPU, s", 1e9),
    "announcement_bytes": ("Announcements, MB", 1e6),
    "loopback_bytes": ("Loopback, MB", 1e6),
}
# For the start of the default shape: the fraction of stock's cost above FLOOR_VARIANT's that must
# be removed, and the gain in loopback bytes on Cyclone DDS.
MIN_REMOVED_FRACTION, MIN_CYCLONE_LOOPBACK_GAIN = 0.75, 12


def _make_key(shape: str, phase: str, metric: str, variant: str) -> SampleKey:
    return SampleKey(GraphSpec(shape, SHAPES[shape].node_count), f"{phase}-{metric}", variant)


def _get_medians(
    sample_store: SampleStore, shape: str, phase: str, metric: str
) -> dict[str, float]:
    return {
        variant: statistics.median(samples) / METRICS[metric][1]
        for variant in (STOCK_VARIANT, REPLACEMENT_VARIANT, FLOOR_VARIANT)
        if (samples := sample_store.samples.get(_make_key(shape, phase, metric, variant)))
    }


def _create_speed_report(sample_store: SampleStore, rmw: str, shapes: Sequence[str]) -> Report:
    rows, targets = [], []
    for shape, phase in ((shape, phase) for shape in shapes for phase in PHASES):
        row = [f"{SHAPES[shape].label}: {phase}"]
        is_default_start = (shape, phase) == (DEFAULT_SHAPE, "start")
        for metric, (heading, _) in METRICS.items():
            medians = _get_medians(sample_store, shape, phase, metric)
            stock_cost, replacement_cost = medians[STOCK_VARIANT], medians[REPLACEMENT_VARIANT]
            gain = stock_cost / replacement_cost if replacement_cost else 0
            row.append(
                f"{' / '.join(map(format_number, medians.values()))} ({format_ratio(gain or None)})"
            )
            label = f"{rmw}, {row[0]}: {heading}"
            if metric.endswith("_ns") and is_default_start and FLOOR_VARIANT in medians:
                removable_cost = MIN_REMOVED_FRACTION * (stock_cost - medians[FLOOR_VARIANT])
                min_gain = stock_cost / (stock_cost - removable_cost)
                targets.append(Target(label, gain, round(min_gain, 2)))
            elif metric.endswith("_ns"):
                targets.append(Target(label, gain, 1))
            elif metric == "loopback_bytes" and is_default_start and rmw == "Cyclone DDS":
                targets.append(Target(label, gain, MIN_CYCLONE_LOOPBACK_GAIN))
        rows.append(row)
    header = ["Stock / ours / floor (gain)", *(heading for heading, _ in METRICS.values())]
    return Report([Table(f"Robots on {rmw}", header, rows)], targets)


def _create_order_table(program: Path, libraries: Sequence[Library], rmw: str) -> Table:
    rows = []
    for scenario in SCENARIOS.values():
        print(f"==> {scenario.label}", file=sys.stderr)
        stale_counts = [count_stale_replies(program, library, scenario) for library in libraries]
        count_pairs = zip(*stale_counts, strict=True)
        rows.append([scenario.label, *(" / ".join(map(str, pair)) for pair in count_pairs)])
    header = ["Stock / ours", "Node missing", "Services missing", "Listed after unload"]
    return Table(f"Stale first results on {rmw}", header, rows)


def measure_robots(
    stock: Library,
    replacement: Library,
    shapes: Sequence[str],
    round_count: int | None,
    sample_store: SampleStore,
) -> Report:
    program = build_robot_program(stock)
    variants = {STOCK_VARIANT: Variant(stock), REPLACEMENT_VARIANT: Variant(replacement)}
    # Humble's RMWs publish announcements themselves, so none can be suppressed.
    if os.environ["ROS_DISTRO"] != "humble":
        variants[FLOOR_VARIANT] = Variant(replacement, sends_only_final_state=True)
    for shape in shapes:
        for round_number in range(1, (round_count or SHAPES[shape].round_count) + 1):
            print(f"==> {SHAPES[shape].label}: round {round_number}", file=sys.stderr)
            for variant in list(variants)[:: 1 if round_number % 2 else -1]:
                result = run_robot(program, variants[variant], SHAPES[shape])
                for phase, cost in zip(PHASES, (result.start_cost, result.stop_cost), strict=True):
                    for metric, value in zip(PhaseCost._fields, cost, strict=True):
                        sample_store.samples[_make_key(shape, phase, metric, variant)].append(value)
    rmw = RMW_NAMES.get(result.rmw, result.rmw)
    tables, targets = _create_speed_report(sample_store, rmw, shapes)
    if DEFAULT_SHAPE in shapes:
        tables = [*tables, _create_order_table(program, (stock, replacement), rmw)]
    return Report(tables, targets)
