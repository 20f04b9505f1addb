"""Builds and controls one C++ process of a robot, which calls the RMW directly."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from test_support.cmake import build_project
from test_support.library import Library
from test_support.peer import WAIT_TIMEOUT_SECONDS, RemoteProcess

PACING_VARIABLE = "RMW_DDS_COMMON_PACING"


def build_robot_program(stock: Library) -> Path:
    print("==> Building the robot's process", file=sys.stderr)
    return build_project("test_support/robot_process", "robot_process", stock) / "robot_process"


class RobotProcess(RemoteProcess):
    """`process("stop", 3)` runs a command of main.cpp and returns its result."""

    def __init__(
        self, program: Path, library: Library, env: Mapping[str, str] | None = None
    ) -> None:
        super().__init__([str(program), str(library.path)], library, env or {})

    def __call__(self, *command: object) -> Any:
        return run_commands({self: command})[0]


CommandMap = Mapping[RobotProcess, Sequence[object]]


def run_commands(commands: CommandMap, timeout: float = WAIT_TIMEOUT_SECONDS) -> list[Any]:
    """Runs `commands` concurrently, each in its process, and returns the results."""
    for process, command in commands.items():
        process.send(" ".join(map(str, command)))
    return [process.receive(str(command[0]), timeout) for process, command in commands.items()]


def broadcast_command(processes: Iterable[RobotProcess], *command: object) -> list[Any]:
    return run_commands(dict.fromkeys(processes, command))
