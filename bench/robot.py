"""Starts and stops a robot of real processes, on the RMW that the environment selects."""

import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from test_support.library import Library
from test_support.peer import WAIT_TIMEOUT_SECONDS, PeerError, wait_until
from test_support.robot_process import (
    PACING_VARIABLE,
    CommandMap,
    RobotProcess,
    broadcast_command,
    run_commands,
)

MAX_ATTEMPT_COUNT = 3
# The robot is idle if its total CPU use is below IDLE_CPU_FRACTION for IDLE_SECONDS.
IDLE_CPU_FRACTION, IDLE_SECONDS = 0.1, 0.25


class RobotShape(NamedTuple):
    label: str
    container_count: int
    nodes_per_container: int
    round_count: int
    observer_count: int = 10
    interval_ms: int = 0
    timeout_seconds: float = WAIT_TIMEOUT_SECONDS

    @property
    def node_count(self) -> int:
        return self.container_count * self.nodes_per_container


DEFAULT_SHAPE = "container"
SHAPES = {
    DEFAULT_SHAPE: RobotShape("One container of 100 nodes", 1, 100, round_count=5),
    "four": RobotShape("4 containers of 25", 4, 25, round_count=1),
    "slow": RobotShape("100 nodes, 60 ms apart", 1, 100, round_count=1, interval_ms=60),
    "large": RobotShape("One container of 300", 1, 300, round_count=1, timeout_seconds=600),
    "singles": RobotShape("25 single-node processes", 25, 1, round_count=5, observer_count=1),
}


class Variant(NamedTuple):
    library: Library
    sends_only_final_state: bool = False


class PhaseCost(NamedTuple):
    """The cost of a start or a stop. The times end when every process has the complete graph."""

    wall_ns: float
    cpu_ns: float
    announcement_bytes: float
    loopback_bytes: float


class RunResult(NamedTuple):
    rmw: str
    start_cost: PhaseCost
    stop_cost: PhaseCost


def read_loopback_bytes() -> int:
    interface_rows = map(str.split, Path("/proc/net/dev").read_text().splitlines())
    return next(int(fields[1]) for fields in interface_rows if fields[0] == "lo:")


class Robot:
    """Processes that have discovered each other, and have no node of the robot yet."""

    def __init__(self, observers: list[RobotProcess], processes: list[RobotProcess]) -> None:
        """Creates a node with no endpoints in each of `observers`, a subset of `processes`."""
        self.observers, self.processes = observers, processes
        for process in observers:
            process("add_idle_node")
        observers[0]("count_announcements")
        broadcast_command(observers, "wait_for_graph", 0, len(observers))
        self._wait_until_idle()

    def sum_counter(self, name: str) -> float:
        all_counters = broadcast_command(self.processes, "get_counters")
        return float(sum(counters[name] for counters in all_counters))

    def _wait_until_idle(self) -> None:
        def measure_cpu_fraction() -> float:
            initial_cpu_ns = self.sum_counter("cpu_ns")
            time.sleep(IDLE_SECONDS)
            return (self.sum_counter("cpu_ns") - initial_cpu_ns) / (1e9 * IDLE_SECONDS)

        wait_until(measure_cpu_fraction, lambda fraction: fraction < IDLE_CPU_FRACTION)

    def measure_phase(self, commands: CommandMap, node_count: int, timeout: float) -> PhaseCost:
        """Runs the containers' `commands`, after which the robot has `node_count` nodes."""
        initial_received_bytes = self.sum_counter("received_bytes")
        initial_loopback_bytes = read_loopback_bytes()
        initial_cpu_ns, start_ns = self.sum_counter("cpu_ns"), time.monotonic_ns()
        run_commands(commands, timeout)
        # A process that has destroyed its last node has no DDS participant, and no graph.
        peers = self.processes if node_count else self.observers
        end_ns = max(broadcast_command(peers, "wait_for_graph", node_count, len(self.observers)))
        cpu_ns = self.sum_counter("cpu_ns") - initial_cpu_ns
        # The byte counts must include data that is still in transit.
        self._wait_until_idle()
        received_bytes = self.sum_counter("received_bytes") - initial_received_bytes
        loopback_bytes = read_loopback_bytes() - initial_loopback_bytes
        return PhaseCost(end_ns - start_ns, cpu_ns, received_bytes, loopback_bytes)


def _run_attempt(program: Path, variant: Variant, shape: RobotShape) -> RunResult:
    # With pacing on, the final announcement would wait for the timer.
    env = {PACING_VARIABLE: "off"} if variant.sends_only_final_state else {}
    with ExitStack() as stack:
        processes = [
            stack.enter_context(RobotProcess(program, variant.library, env))
            for _ in range(shape.observer_count + shape.container_count)
        ]
        observers, containers = processes[: shape.observer_count], processes[shape.observer_count :]
        node_count = shape.nodes_per_container
        # A component container has a participant and a node of its own before it loads any node.
        robot = Robot(observers + (containers if node_count > 1 else []), processes)
        if variant.sends_only_final_state:
            broadcast_command(containers, "send_only_final")
        initial_sent_count = robot.sum_counter("sent_count")
        start_commands = {
            process: ("start", index * node_count, node_count, shape.node_count, shape.interval_ms)
            for index, process in enumerate(containers)
        }
        start_cost = robot.measure_phase(start_commands, shape.node_count, shape.timeout_seconds)
        stop_commands = dict.fromkeys(containers, ("stop", node_count))
        stop_cost = robot.measure_phase(stop_commands, 0, shape.timeout_seconds)
        sent_count = robot.sum_counter("sent_count") - initial_sent_count
        if variant.sends_only_final_state and sent_count != 2 * len(containers):
            raise AssertionError(f"sent_count is {sent_count:g}; expected 2 for each container")
        return RunResult(observers[0]("get_rmw"), start_cost, stop_cost)


def run_robot(program: Path, variant: Variant, shape: RobotShape) -> RunResult:
    """Repeats a run that stalls, as Fast DDS can on either library when many participants join."""
    for _ in range(MAX_ATTEMPT_COUNT - 1):
        try:
            return _run_attempt(program, variant, shape)
        except (PeerError, TimeoutError, subprocess.TimeoutExpired) as error:
            print(f"warning: repeating a run on {variant.library.name}: {error}", file=sys.stderr)
    return _run_attempt(program, variant, shape)
