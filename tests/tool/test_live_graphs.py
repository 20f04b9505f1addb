"""ros_graph on small live graphs: faults that need real DDS, and continuously changing graphs."""

import os
import pty
import subprocess

import pytest

from test_support.peer import WAIT_TIMEOUT_SECONDS, wait_until
from tests.support.process import start_process
from tests.tool.runner import LONG_TIMEOUT_OPTIONS, filter_tool_warnings

pytestmark = pytest.mark.slow

SHORT_SETTLE_OPTIONS = ("--settle", "0.05")
OTHER_TYPE_HASH = "RIHS01_" + "12" * 32


def assert_lines(result, *substrings):
    """Asserts that stdout has one line for each of `substrings`, which contains it."""
    assert len(result.lines) == len(substrings), result
    assert all(map(str.__contains__, result.lines, substrings)), result


def test_doctor_reports_each_fault_among_rclpy_nodes(start_nodes, ros_graph):
    start_nodes("""
        /imu: pub /imu/data; pub /map latched
        /ekf: sub /imu/date; sub /odom; sub /map; call /rest; send /dok
        /robot1/base: pub /robot1/odom; serve /reset; act /dock; serve /twice
        /standby: serve /twice
        /p10: pub /beat 10s
        /p3: pub /beat 3s
        /s5: sub /beat 5s
        /s1: sub /beat 1s
    """)
    assert_lines(
        ros_graph("doctor", status=1),
        "error: /beat: incompatible deadline: /p10 cannot reach /s1, /s5 (",
        "error: /beat: incompatible deadline: /p3 cannot reach /s1 (",
        "warning: /imu/date: no publisher for /ekf; did you mean /imu/data?",
        "warning: /odom: no publisher for /ekf; did you mean /robot1/odom?",
        "warning: /dok: no server for /ekf; did you mean /dock?",
        "warning: /rest: no server for /ekf; did you mean /reset?",
        "warning: /twice: 2 servers, in /robot1/base, /standby: each request runs twice",
        "note: /map: the volatile subscription of /ekf receives no earlier message",
        "8 nodes, 2 errors, 5 warnings",
    )


@pytest.mark.distros(excluding="humble")
def test_doctor_reports_each_cross_vendor_fault(start_nodes, start_cyclone, ros_graph):
    start_nodes("/fast: sub /keyed; sub /hashed; sub /plain; sub /fine; call /reset")
    start_cyclone(
        *("--node", "/cyclone", "--keyed", "--publisher", "/keyed", "--publisher", "plain"),
        *("--type-hash", OTHER_TYPE_HASH, "--publisher", "/hashed", "--publisher", "/fine"),
        *("--type", "std_srvs/srv/Trigger", "--service", "/reset"),
    )
    start_cyclone("--node", "/old", "--publisher", "/a", "--publisher", "/b", "--remove-node")
    assert_lines(
        ros_graph("doctor", status=1),
        "(they match and may misread each other",
        "error: /keyed: keys differ: unkeyed in /fast; keyed in /cyclone",
        "(Cyclone DDS) looks like Humble",
        "did you mean plain, a plain DDS topic that lacks the prefix rt/?",
        "warning: /reset: Cyclone DDS in /cyclone, but not in /fast: requests are framed",
        "2 nodes, 2 errors, 3 warnings",
    )


def test_info_prints_the_vendor_and_pid(start_nodes, start_cyclone, ros_graph):
    fast_dds_process = start_nodes("/fast: pub /chatter")
    start_cyclone("--node", "/cyclone", "--subscription", "/chatter")
    assert_lines(
        ros_graph("info", "chatter"),
        "topic /chatter [std_msgs/msg/String]",
        f"  publisher /fast (Fast DDS, pid {fast_dds_process('get_pid') % 65536} mod 65536)",
        "reliability reliable, durability volatile",
        "  subscription /cyclone (Cyclone DDS)",
        "reliability reliable, durability volatile",
    )


def test_a_peer_with_private_shared_memory_causes_a_warning(start_nodes, ros_graph):
    private_shm_prefix = (
        "unshare",
        "-m",
        "sh",
        "-c",
        'mount -t tmpfs tmpfs /dev/shm && exec "$@"',
        "sh",
    )
    start_nodes("/container: pub /chatter", prefix=private_shm_prefix)
    warning = "a firewall that blocks its UDP data. On one host Fast DDS uses shared memory"
    result = ros_graph("doctor", "--timeout", "8", status=2)
    assert_lines(result, warning)
    assert "no node is seen" in result.stderr

    start_nodes("/host: sub /chatter")
    assert_lines(ros_graph("doctor", "--timeout", "8"), warning, "1 node, 0 errors, 1 warning")


def test_an_announced_but_deleted_endpoint_is_ignored_after_a_grace_period(
    start_cyclone, ros_graph
):
    start_cyclone("--node", "/n", "--publisher", "/lost", "--lose-endpoint")
    result = ros_graph("doctor", "--settle", "60", "--timeout", "6", status=2)
    assert "had not delivered 1 endpoint that the process of /n announces" in result.stderr
    assert result.stdout == ""

    snapshot = ros_graph("json", *LONG_TIMEOUT_OPTIONS).stdout.encode()
    assert ros_graph("doctor", "--from", "-", stdin=snapshot).lines == [
        "1 node, 0 errors, 0 warnings"
    ]


@pytest.mark.parametrize("command", ["nodes", "json", "doctor"])
def test_a_timeout_before_discovery_has_finished_exits_with_status_2(ros_graph, command):
    result = ros_graph(command, "--settle", "60", "--timeout", "0.1", status=2)
    assert "discovery had not finished" in result.stderr


def test_empty_graph_error_lists_discovery_settings_and_other_domains(
    start_nodes, start_cyclone, ros_graph
):
    start_nodes("/a:", env={"ROS_DOMAIN_ID": "37"})
    start_cyclone("--node", "/b", env={"ROS_DOMAIN_ID": "37"})
    env = {"RMW_CONNEXT_INITIAL_PEERS": "127.0.0.1", "NDDS_DISCOVERY_PEERS": "127.0.0.1"}
    stderr = ros_graph("doctor", *SHORT_SETTLE_OPTIONS, status=2, env=env).stderr
    assert "; 2 processes here are on domain 37" in stderr
    assert all(f"{name}={value}" in stderr for name, value in env.items())
    assert "CYCLONEDDS_URI" not in stderr


def test_churn_and_permanently_missing_data_do_not_cause_a_timeout(
    start_nodes, start_cyclone, ros_graph
):
    start_nodes("/churning:")("start_churn")
    start_cyclone()
    start_cyclone("--node", "/stale", "--subscription", "/gone", "--lose-endpoint")
    result = ros_graph("nodes", *LONG_TIMEOUT_OPTIONS)
    assert result.lines == ["/churning", "/stale"]
    assert filter_tool_warnings(result.stderr) == []


@pytest.mark.distros("jazzy", "kilted")
def test_a_fault_is_detected_through_a_discovery_server(start_nodes, ros_graph, stock, distro):
    # On Kilted the first argument is a command ID, and 42 selects the server.
    options = ("-i", "0") if distro == "jazzy" else ("42",)
    server_command = ("fast-discovery-server", *options, "-l", "127.0.0.1", "-p", "11811")
    client_env = {"ROS_DISCOVERY_SERVER": "127.0.0.1:11811"}
    if distro != "jazzy":
        # Under any other range, Kilted's RMW would also discover peers by itself.
        client_env["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT"
    with start_process(server_command, stock.env):
        start_nodes("/gyro: pub /imu best_effort", env=client_env)
        ekf = start_nodes("/ekf: sub /imu", env=client_env)
        wait_until(lambda: ekf("list_graph")["nodes"] == ["/ekf", "/gyro"])
        assert_lines(
            ros_graph("doctor", status=1, env=client_env),
            "/gyro cannot reach /ekf",
            "2 nodes, 1 error, 0 warnings",
        )
        assert "no node is seen" in ros_graph("doctor", "--settle", "0.5", status=2).stderr


def test_an_empty_graph_is_an_error_only_for_doctor_and_check(ros_graph, save_snapshot):
    for command in ("nodes", "topics", "services", "actions"):
        assert ros_graph(command, *SHORT_SETTLE_OPTIONS).stdout == ""
    for command in (["doctor"], ["doctor", "--json"], ["check", save_snapshot({"a": "/a:"})]):
        result = ros_graph(*command, *SHORT_SETTLE_OPTIONS, "--domain", "7", status=2)
        assert result.stdout == ""
        assert "no node is seen on domain 7 with rmw_fastrtps_cpp" in result.stderr
        assert "ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST" in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [("ROS_DOMAIN_ID", "1x"), ("ROS_DOMAIN_ID", "9999"), ("RMW_IMPLEMENTATION", "rmw_absent")],
)
def test_an_invalid_environment_variable_exits_with_status_2(ros_graph, name, value):
    result = ros_graph("doctor", *SHORT_SETTLE_OPTIONS, status=2, env={name: value})
    assert (result.stdout, "ros_graph: " in result.stderr) == ("", True)


def test_an_rmw_that_uses_stock_exits_with_status_2(ros_graph, stock):
    result = ros_graph("doctor", status=2, env={"LD_PRELOAD": str(stock.path)})
    assert "rmw_fastrtps_cpp keeps no DDS graph in this package's library" in result.stderr


def test_a_terminal_shows_progress_and_color(start_nodes, ros_graph):
    start_nodes("/a: sub /absent")
    controller_fd, terminal_fd = pty.openpty()
    env = {**ros_graph.env, "TERM": "xterm", "NO_COLOR": ""}
    command = [ros_graph.path, "check", "-", "--wait", str(WAIT_TIMEOUT_SECONDS / 2)]
    baseline = ros_graph("json").stdout
    options = {"stdout": terminal_fd, "stderr": terminal_fd, "timeout": WAIT_TIMEOUT_SECONDS}
    subprocess.run(command, env=env, input=baseline.encode(), check=True, **options)
    output = os.read(controller_fd, 1 << 16)
    os.close(controller_fd)
    os.close(terminal_fd)
    assert b"Waiting for discovery: " in output
    assert b"\r\x1b[K\x1b[1;32mok:\x1b[0m " in output
