"""Runs a layout as rclpy processes."""

from collections.abc import Mapping
from typing import Any

from test_support.cmake import build_project
from test_support.commands import run_command
from test_support.library import Library, source_setup_script
from test_support.peer import RemoteProcess
from test_support.robot.layout import Layout


def add_interfaces(library: Library) -> Library:
    """Returns `library` with an environment that also has the robot's action type."""
    source_path, package_name = "test_support/robot/interfaces", "robot_interfaces"
    build_directory = build_project(source_path, package_name, library)
    run_command(
        "cmake",
        "--install",
        build_directory,
        "--prefix",
        build_directory / "install",
        env=library.env,
    )
    env = source_setup_script(
        build_directory / "install/share" / package_name / "local_setup.bash", library.env
    )
    return Library(library.name, library.prefix, env)


class Process(RemoteProcess):
    """`prefix` is a command that starts the process, such as `unshare`."""

    def __init__(
        self, nodes: str, library: Library, env: Mapping[str, str], prefix: tuple[str, ...] = ()
    ) -> None:
        command = [*prefix, "python3", "-m", "test_support.robot.process", nodes]
        super().__init__(command, library, env)
        self.nodes, self.env = nodes, env

    def __call__(self, command: str) -> Any:
        self.send(command)
        return self.receive(command)


class Robot:
    """The processes that a layout specifies. `library` comes from `add_interfaces`."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self.processes: dict[str, Process] = {}

    def run(self, layout: Layout, env: Mapping[str, Mapping[str, str]] | None = None) -> None:
        """Restarts only the processes whose nodes or variables differ from the arguments."""
        expected_processes = {
            name: (nodes, (env or {}).get(name, {})) for name, nodes in layout.items()
        }
        for name, process in list(self.processes.items()):
            if expected_processes.get(name) != (process.nodes, process.env):
                with self.processes.pop(name):
                    pass
        new_names = [name for name in expected_processes if name not in self.processes]
        for name in new_names:
            self.processes[name] = Process(
                expected_processes[name][0], self._library, expected_processes[name][1]
            )
        for name in new_names:
            self.processes[name]("ready")

    def kill(self, name: str) -> None:
        self.processes.pop(name).kill()

    def __enter__(self) -> "Robot":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.run({})
        finally:
            for process in self.processes.values():
                process.kill()
