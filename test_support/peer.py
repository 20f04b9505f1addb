"""Starts and controls rclpy processes. The calling process does not need ROS."""

import contextlib
import json
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from test_support.library import LIBRARY_FILE_NAME, Library

# Expires only in a failing test, so it is long enough for a slow machine.
WAIT_TIMEOUT_SECONDS = 120.0

T = TypeVar("T")
ProcessT = TypeVar("ProcessT", bound="RemoteProcess")


class PeerError(Exception):
    """A peer failed a command, timed out, or loaded the wrong library."""


def wait_until(
    get_value: Callable[[], T],
    predicate: Callable[[T], object] = bool,
    timeout: float = WAIT_TIMEOUT_SECONDS,
) -> T:
    """Polls `get_value` until its result satisfies `predicate`, and returns that result."""
    deadline = time.monotonic() + timeout
    while not predicate(value := get_value()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"timed out after {timeout} s; the last value was {value!r}")
        time.sleep(0.1)
    return value


def wait_until_equal(get_value: Callable[[], object], expected: object) -> None:
    wait_until(get_value, lambda value: value == expected)


def assert_stays_equal(get_value: Callable[[], object], expected: object) -> None:
    """Distinguishes a persistent state from a transient one during discovery."""
    for _ in range(10):
        value = get_value()
        assert value == expected, f"the value is {value!r}; expected {expected!r}"
        time.sleep(0.2)


def get_endpoint_nodes(graph: Mapping[str, Any], topic: str, role: str) -> list[str]:
    """Returns the nodes of a topic's "publishers" or "subscriptions" in a `get_graph` result."""
    return sorted(endpoint["node"] for endpoint in graph["topics"].get(topic, {}).get(role, []))


class RemoteProcess:
    """A ROS process that replies to each input line with {"result": ...} or {"error": ...}."""

    def __init__(self, command: Sequence[str], library: Library, env: Mapping[str, str]) -> None:
        if "RDC_ISOLATED" not in os.environ:
            raise PeerError("start DDS through `run_isolated`, of scripts/lib/ros.sh")
        self.library = library
        self._process = subprocess.Popen(
            command,
            cwd=Path(__file__).parents[1],
            env={**library.env, **env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self._process.stdin and self._process.stdout
        self._command_pipe, self._reply_pipe = self._process.stdin, self._process.stdout

    def send(self, line: str) -> None:
        """The caller must receive this command's result before it sends another."""
        print(line, file=self._command_pipe, flush=True)

    def receive(self, command: str, timeout: float = WAIT_TIMEOUT_SECONDS) -> Any:
        if not select.select([self._reply_pipe], [], [], timeout)[0]:
            raise PeerError(f"a peer on {self.library.name} timed out in {command}")
        line = self._reply_pipe.readline()
        if not line:
            status = self._process.wait()
            raise PeerError(f"a peer on {self.library.name} exited with {status} in {command}")
        reply = json.loads(line)
        if "error" in reply:
            raise PeerError(reply["error"])
        return reply["result"]

    def pause(self) -> None:
        self._process.send_signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._process.send_signal(signal.SIGCONT)

    def shut_down(self) -> None:
        """Shuts ROS down in the process, which must then exit with status 0."""
        self._command_pipe.close()
        if status := self._process.wait(WAIT_TIMEOUT_SECONDS):
            raise PeerError(f"a peer on {self.library.name} exited with {status}")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self._reply_pipe.close()
        with contextlib.suppress(BrokenPipeError):
            self._command_pipe.close()

    def __enter__(self: ProcessT) -> ProcessT:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            if error_type is None and self._process.returncode is None:
                self.resume()
                self.shut_down()
        finally:
            self.kill()


class Peer(RemoteProcess):
    """A process on the prebuilt Fast DDS RMW, which is verified to have loaded `library`.

    `peer("create_node", name="talker")` calls that method of peer_process.CommandHandler.
    """

    def __init__(self, library: Library, env: Mapping[str, str] | None = None) -> None:
        super().__init__(
            ["python3", "-m", "test_support.peer_process"],
            library,
            {"RMW_IMPLEMENTATION": "rmw_fastrtps_cpp", **(env or {})},
        )
        try:
            self.loaded_paths = [Path(path) for path in self("list_mapped_files")]
            paths = [path for path in self.loaded_paths if path.name == LIBRARY_FILE_NAME]
            if paths != [library.path]:
                raise PeerError(f"expected {library.path}, but the peer loaded {paths}")
        except BaseException:
            self.kill()
            raise

    def __call__(self, command: str, **arguments: Any) -> Any:
        self.send(json.dumps({"command": command, **arguments}))
        return self.receive(command)
