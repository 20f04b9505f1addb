"""Fixtures for the tests of ros_graph."""

import itertools
import json
from contextlib import ExitStack

import pytest

from test_support.robot.live import Process, add_interfaces
from test_support.robot.saved import build_snapshot
from tests.tool.runner import Tool


@pytest.fixture(scope="session")
def ros_graph(replacement):
    return Tool(replacement)


@pytest.fixture
def save_snapshot(tmp_path):
    """Writes a snapshot, or the snapshot of a layout, to a new file."""
    paths = (tmp_path / f"{index}.json" for index in itertools.count())

    def write_snapshot(graph):
        path = next(paths)
        path.write_text(json.dumps(graph if "topics" in graph else build_snapshot(graph)))
        return path

    return write_snapshot


@pytest.fixture(scope="session")
def robot_library(stock):
    """The robot runs on stock, like a robot that has not migrated yet."""
    return add_interfaces(stock)


@pytest.fixture
def start_nodes(robot_library):
    """Starts one rclpy process, and waits until it has created `nodes` (see robot/layout.py)."""
    with ExitStack() as stack:

        def start_process(nodes, env=None, prefix=()):
            process = stack.enter_context(Process(nodes, robot_library, env or {}, prefix))
            process("ready")
            return process

        yield start_process
