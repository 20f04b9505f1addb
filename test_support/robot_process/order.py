"""Scenarios in which a peer queries the graph as soon as a reply or a discovery event arrives."""

import time
from pathlib import Path
from typing import NamedTuple

from test_support.library import Library
from test_support.robot_process import RobotProcess, run_commands

# Separates the creation of the initial nodes from the burst that a scenario measures.
SETUP_IDLE_SECONDS = 3


class OrderScenario(NamedTuple):
    """A container that has `initial_count` nodes loads `load_count` more, one per service call."""

    label: str
    initial_count: int
    load_count: int
    interval_ms: int = 0


SCENARIOS = {
    "small": OrderScenario("A small container, 15 loads in a row", 0, 15),
    "occasional": OrderScenario("60 nodes resident, 6 loads 2 s apart", 60, 6, 2000),
    "frequent": OrderScenario("60 nodes resident, 20 loads 0.2 s apart", 60, 20, 200),
    "consecutive": OrderScenario("60 nodes resident, 20 loads in a row", 60, 20),
}


class StaleCounts(NamedTuple):
    """The number of first query results that were stale, by symptom."""

    missing_node_count: int
    missing_service_count: int
    stale_node_count: int


def _prepare_container(container: RobotProcess, caller: RobotProcess, node_count: int) -> None:
    for process in (container, caller):
        process("add_idle_node")
    container("start", 0, node_count, node_count, 0)
    caller("wait_for_graph", node_count, 2)


def count_stale_replies(program: Path, library: Library, scenario: OrderScenario) -> StaleCounts:
    """Loads the nodes and unloads them again. The caller queries once after each reply."""
    _, initial_count, load_count, interval_ms = scenario
    with RobotProcess(program, library) as container, RobotProcess(program, library) as caller:
        _prepare_container(container, caller, initial_count)
        container("create_load_service")
        caller("create_load_client")
        time.sleep(SETUP_IDLE_SECONDS)
        _, stale_counts = run_commands(
            {
                container: ("serve_loads", initial_count, 2 * load_count),
                caller: ("request_loads", load_count, interval_ms),
            }
        )
        return StaleCounts(*stale_counts)


def count_unowned_endpoints(program: Path, library: Library, scenario: OrderScenario) -> int:
    """Counts the new publishers whose node is unknown when a peer first lists them by polling."""
    _, initial_count, load_count, interval_ms = scenario
    with RobotProcess(program, library) as container, RobotProcess(program, library) as observer:
        _prepare_container(container, observer, initial_count)
        time.sleep(SETUP_IDLE_SECONDS)
        total_count = initial_count + load_count
        unowned_count, _ = run_commands(
            {
                observer: ("count_unowned_publishers", initial_count, load_count),
                container: ("start", initial_count, load_count, total_count, interval_ms),
            }
        )
        return int(unowned_count)
