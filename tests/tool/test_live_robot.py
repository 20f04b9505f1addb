"""ros_graph on live rclpy nodes. Each test waits for its nodes, and then runs the command once."""

import json
import subprocess

import pytest

from test_support.peer import WAIT_TIMEOUT_SECONDS, wait_until
from test_support.robot.layout import ROBOT_LAYOUT
from test_support.robot.live import Robot
from test_support.robot.saved import list_endpoints
from tests.support.process import read_until, start_process
from tests.tool.faults import LOCALIZATION_MISSING_LINE
from tests.tool.runner import LONG_TIMEOUT_OPTIONS, filter_tool_warnings, render_svg

pytestmark = pytest.mark.slow

NODE_COUNT = 40


@pytest.fixture(scope="class")
def robot(robot_library):
    with Robot(robot_library) as robot:
        yield robot


def run_robot(robot):
    """Runs the robot, and returns once one of its processes has discovered all nodes."""
    robot.run(ROBOT_LAYOUT)
    process = robot.processes["launch"]
    wait_until(lambda: len(process("list_graph")["nodes"]) == NODE_COUNT)


@pytest.fixture(scope="class")
def snapshot(robot, ros_graph, tmp_path_factory):
    run_robot(robot)
    path = tmp_path_factory.mktemp("robot") / "healthy.json"
    path.write_text(ros_graph("json", *LONG_TIMEOUT_OPTIONS).stdout)
    return path


@pytest.fixture
def write_baseline(tmp_path):
    def write_file(text):
        path = tmp_path / "baseline.yaml"
        path.write_text(text)
        return path

    return write_file


class TestRobotOfFortyNodes:
    def test_list_commands_match_rclpy(self, robot, snapshot, ros_graph):
        run_robot(robot)
        commands = ("nodes", "topics", "services", "actions")
        lines_by_command = {
            command: ros_graph(command, "--from", snapshot).lines for command in commands
        }
        assert "/navigate_to_pose [robot_interfaces/action/Task]" in lines_by_command["actions"]
        wait_until(
            lambda: robot.processes["launch"]("list_graph"),
            lambda actual: actual == lines_by_command,
        )

    def test_doctor_has_no_finding(self, snapshot, ros_graph):
        result = ros_graph("doctor", "--strict", "--from", snapshot)
        assert result.lines == [f"{NODE_COUNT} nodes, 0 errors, 0 warnings"]

    def test_the_snapshot_excludes_the_tool(self, snapshot):
        graph = json.loads(snapshot.read_text())
        participant_gids = {participant["gid"] for participant in graph["participants"]}
        assert len(participant_gids) == len(ROBOT_LAYOUT)
        assert {endpoint["participant"] for endpoint in list_endpoints(graph)} == participant_gids

    def test_dot_output_has_a_bounded_node_count(self, snapshot, ros_graph):
        svg = render_svg(ros_graph("dot", "--from", snapshot).stdout)
        assert NODE_COUNT - 4 <= len(svg.findall(".//{*}g[@class='node']")) < 90

    def test_check_waits_for_a_restart(self, robot, snapshot, ros_graph, write_baseline):
        baseline_path = write_baseline(ros_graph("baseline", "--from", snapshot).stdout)
        robot.run({})
        command = [ros_graph.path, "check", baseline_path, "--wait", str(WAIT_TIMEOUT_SECONDS)]
        with start_process(command, ros_graph.env, stderr=subprocess.PIPE) as check_process:
            robot.run(ROBOT_LAYOUT)
            stdout, stderr = map(
                bytes.decode, check_process.communicate(timeout=2 * WAIT_TIMEOUT_SECONDS)
            )
        verdict = f"ok: the graph matches the baseline ({NODE_COUNT} nodes)\n"
        assert (check_process.returncode, stdout, filter_tool_warnings(stderr)) == (0, verdict, [])

    def test_a_killed_process_is_reported_as_one_error(self, robot, snapshot, ros_graph):
        run_robot(robot)
        robot.kill("localization")
        cause, *other_lines = ros_graph("check", snapshot, *LONG_TIMEOUT_OPTIONS, status=1).lines
        assert (cause, len(other_lines)) == (LOCALIZATION_MISSING_LINE, 2)


def test_a_crash_during_boot_fails(ros_graph, start_nodes, write_baseline):
    baseline_path = write_baseline("version: 1\nnodes: {/driver: {}, /planner: {}}")
    start_nodes("/other:")
    driver = start_nodes("/driver:")
    with start_process(
        [ros_graph.path, "check", baseline_path, "--wait", "10"], ros_graph.env
    ) as check_process:
        wait_until(lambda: any("_ros_graph_" in name for name in driver("list_graph")["nodes"]))
        driver.kill()
        start_nodes("/planner:")
        stdout = check_process.communicate(timeout=WAIT_TIMEOUT_SECONDS)[0].decode()
    assert (check_process.returncode, stdout.splitlines()[0]) == (1, "error: /driver is gone")


def test_parameterized_baseline_matches_two_live_robots(ros_graph, start_nodes, write_baseline):
    nodes_template = "/{0}/gps: pub /{0}/fix; pub /tf\n/{0}/ekf: sub /{0}/fix; act /{0}/reset"
    start_nodes(nodes_template.format("amr07"), {"ROS_DOMAIN_ID": "42"})
    baseline_path = write_baseline(ros_graph("baseline", "--domain=42", "--set=robot=amr07").stdout)
    start_nodes(nodes_template.format("amr08"), {"ROS_DOMAIN_ID": "42"})
    for name, other_name, options in (("amr07", "amr08", ()), ("amr08", "amr07", ("--wait=60",))):
        assert ros_graph(
            "check", baseline_path, "--domain=42", f"--set=robot={name}", *options
        ).lines == [
            f"note: 2 new nodes: /{other_name}/ekf, /{other_name}/gps",
            "ok: the graph matches the baseline (2 nodes)",
        ]


def test_an_expired_discovery_timeout_produces_no_verdict(ros_graph, start_nodes, write_baseline):
    start_nodes("/ekf:")
    baseline_path = write_baseline("version: 1\nnodes: {/ekf: {}}")
    result = ros_graph("check", baseline_path, "--wait=1", "--settle=30", "--timeout=1", status=2)
    assert (result.stdout, "the graph is incomplete" in result.stderr) == ("", True)


def test_follow_prints_each_change_of_the_verdict(ros_graph, start_nodes, write_baseline):
    start_nodes("/other: sub /unpublished")
    baseline_path = write_baseline("version: 1\nnodes: {/ekf: {}}")
    command = [ros_graph.path, "check", baseline_path, "--follow", "--json"]
    with start_process(command, ros_graph.env) as check_process:

        def read_verdict():
            return json.loads(read_until(check_process, bool)[0])["verdict"]

        assert read_verdict() == "failed"
        ekf = start_nodes("/ekf:")
        assert read_verdict() == "ok"
        ekf.shut_down()
        assert read_verdict() == "failed"
        check_process.terminate()
        assert check_process.wait(WAIT_TIMEOUT_SECONDS) == 0
