"""Steps 4 and 5: ros_graph reports the robot's injected fault, and then a killed process."""

import subprocess
import textwrap
from pathlib import Path

from demo.output import print_heading
from test_support.commands import try_command
from test_support.library import Library
from test_support.peer import Peer

KILLED_PROCESS = "perception"


def run_tool(library: Library, *arguments: object, expected_status: int = 0) -> str:
    tool_path = library.prefix / "bin/ros_graph"
    result = try_command(tool_path, *arguments, env=library.env, stderr=subprocess.PIPE)
    assert result.returncode == expected_status, f"expected status {expected_status}: {result}"
    return result.stdout


def print_command(command: str, output: str = "") -> None:
    print(textwrap.indent(f"$ ros_graph {command}\n{output}", "  "), end="")


def show_diagnosis(
    library: Library, processes: dict[str, Peer], directory: Path, dot_path: Path | None
) -> None:
    print_heading("4. Why does /localizer receive nothing on /imu?")
    print_command("doctor", run_tool(library, "doctor", expected_status=1))
    if dot_path:
        dot_path.write_text(run_tool(library, "dot"))
        print_command(f"dot > {dot_path}")

    print_heading("5. Does the robot still match its baseline?")
    baseline_path = directory / "robot.yaml"
    baseline_path.write_text(run_tool(library, "baseline"))
    print_command(f"baseline > {baseline_path.name}")
    processes[KILLED_PROCESS].kill()
    print(f"  (The {KILLED_PROCESS} process is killed.)")
    print_command(
        f"check {baseline_path.name}", run_tool(library, "check", baseline_path, expected_status=1)
    )
