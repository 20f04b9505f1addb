"""The commands and their options, on snapshots."""

import json
import os
import subprocess

import pytest

from test_support.library import source_setup_script
from test_support.robot.layout import ROBOT_LAYOUT
from tests.tool.runner import render_labels

FAULTY_LAYOUT = {
    "p": """
        /gyro: pub /imu best_effort; pub /scan
        /ekf: sub /imu; sub /scn
        /debug/plot: sub /absent; sub /imu
    """
}


@pytest.mark.parametrize(
    ("providers", "consumer", "expected"),
    [
        ("pub /imu/data", "sub /imu/date", "/imu/data"),
        ("pub /cmd_vel", "sub /cmd_vle", "/cmd_vel"),
        ("pub /robot1/odom", "sub /odom", "/robot1/odom"),
        ("pub /odom", "sub /robot1/odom", "/odom"),
        ("pub /left/image; pub /base/odom", "sub /robot/odom", "/base/odom"),
        ("pub /x/scan; pub /scans", "sub /scan", "/scans"),
        ("pub chatter", "sub /chatter", "chatter"),
        ("pub /chatter", "sub chatter", "/chatter"),
        ("serve /nav/replan", "call /replan", "/nav/replan"),
        ("act /dock", "send /dok", "/dock"),
        ("pub /vehicle_status_v1", "sub /vehicle_status", "/vehicle_status_v1"),
        ("pub /cmd_vel Int32", "sub /b/cmd_vel", "/cmd_vel"),
        ("pub /r1/cmd_vel Int32; pub /r2/cmd_vel Int32", "sub /r2/b/cmd_vel", "/r2/cmd_vel"),
        ("pub /left/status Int32", "sub /right/status", None),
        ("pub /imu/data Int32", "sub /imu/date", None),
        ("pub /imu/data; sub /imu/data", "sub /imu/date", None),
        ("pub /imu", "sub /emg", None),
        ("serve /dock", "send /dok", None),
        ("", "call /planner/get_parameters GetParameters", None),
    ],
)
def test_doctor_suggests_the_most_similar_name(
    ros_graph, save_snapshot, providers, consumer, expected
):
    snapshot = save_snapshot({"p": f"/a: {providers}\n/b: {consumer}"})
    (finding,) = json.loads(ros_graph("doctor", "--json", "--from", snapshot).stdout)["findings"]
    assert finding["near_miss"] == expected
    assert (f"did you mean {expected}" in finding["message"]) == bool(expected)


def test_each_typo_is_matched_among_many_similar_names(ros_graph, save_snapshot):
    typo_templates = ("/robt{}/imu/data", "/robot{}/imu/dta", "/robot{}/inu/data")
    expected = {
        typo_templates[index % 3].format(index): f"/robot{index}/imu/data" for index in range(300)
    }
    nodes = [
        f"/n{index}: sub {typo}; pub {topic}"
        for index, (typo, topic) in enumerate(expected.items())
    ]
    report = ros_graph("doctor", "--json", "--from", save_snapshot({"p": "\n".join(nodes)})).stdout
    assert {
        finding["name"]: finding["near_miss"] for finding in json.loads(report)["findings"]
    } == expected


@pytest.mark.parametrize(
    ("options", "topics", "status"),
    [
        ([], ["/imu", "/absent", "/scn"], 1),
        (["/ekf"], ["/imu", "/scn"], 1),
        (["scan"], ["/scn"], 0),
        (["/scn", "--strict"], ["/scn"], 1),
        (["--ignore", "/imu"], ["/absent", "/scn"], 0),
        (["--ignore", "/debug/*"], ["/imu", "/scn"], 1),
        (["--strict", "--ignore", "/debug/*", "--ignore", "/e?f"], [], 0),
        (["--strict", "--ignore", "/gyro", "--ignore", "/[as]*"], [], 0),
    ],
    ids=str,
)
def test_doctor_options_filter_findings_and_set_the_status(
    ros_graph, save_snapshot, options, topics, status
):
    *findings, summary = ros_graph(
        "doctor", *options, "--from", save_snapshot(FAULTY_LAYOUT), status=status
    ).lines
    assert [line.split(": ")[1] for line in findings] == topics
    assert summary.startswith("3 nodes, ")


def test_doctor_prints_findings_as_json(ros_graph, save_snapshot):
    result = ros_graph("doctor", "/imu", "--json", "--from", save_snapshot(FAULTY_LAYOUT), status=1)
    finding = {
        "level": "error",
        "problem": "incompatible_qos",
        "kind": "topic",
        "name": "/imu",
        "policy": "reliability",
        "nodes": ["/debug/plot", "/ekf", "/gyro"],
        "near_miss": None,
        "message": "/imu: incompatible reliability: /gyro cannot reach /debug/plot, /ekf "
        "(best effort publisher and reliable subscription)",
    }
    assert json.loads(result.stdout) == {
        "nodes": 3,
        "errors": 1,
        "warnings": 0,
        "findings": [finding],
    }


def test_info_shows_the_endpoints_and_findings_of_a_node(ros_graph, save_snapshot):
    text = ros_graph("info", "/ekf", "--from", save_snapshot(FAULTY_LAYOUT)).stdout
    assert text.startswith("node /ekf (Fast DDS, pid ")
    for substring in (
        "\n  shares its process with /gyro, /debug/plot\n",
        "\n  subscribes to /imu [std_msgs/msg/String]\n"
        "    reliability reliable, durability volatile, liveliness automatic\n"
        "    publisher in /gyro\n",
        "\n    no publisher\n",
        "\n  serves /ekf/get_parameters [",
        "\nerror: /imu: ",
        "\nwarning: /scn: ",
    ):
        assert substring in text


def test_info_shows_every_resource_with_the_name(ros_graph, save_snapshot):
    snapshot = save_snapshot({"p": "/a: pub /x; serve /x; act /x\n/b: sub /x Bool; send /x"})
    lines = ros_graph("info", "/x/_action/status", "--from", snapshot).lines
    assert [line.split(" (")[0] for line in lines if not line.startswith("    ")] == [
        "topic /x [std_msgs/msg/Bool, std_msgs/msg/String]",
        *("  publisher /a [std_msgs/msg/String]", "  subscription /b [std_msgs/msg/Bool]"),
        *("service /x [std_srvs/srv/Trigger]", "  server /a", "  no client"),
        *("action /x [robot_interfaces/action/Task]", "  server /a", "  client /b"),
        "error: /x: types differ: std_msgs/msg/Bool in /b; std_msgs/msg/String in /a",
    ]


@pytest.mark.parametrize("command", ["info", "doctor", "dot"])
def test_an_unknown_name_exits_with_status_2(ros_graph, save_snapshot, command):
    result = ros_graph(command, "/gyr0", "--from", save_snapshot(FAULTY_LAYOUT), status=2)
    assert result.stdout == ""
    assert "is named /gyr0; did you mean /gyro?" in result.stderr


def test_dot_options_select_the_content(ros_graph, save_snapshot):
    def get_labels(*options):
        return render_labels(
            ros_graph("dot", *options, "--from", save_snapshot(ROBOT_LAYOUT)).stdout
        )

    assert get_labels("/cmd_vel") == {"/nav", "velocity_smoother", "/cmd_vel", "/base", "wheels"}
    assert get_labels("--all") - get_labels() >= {"/tf", "/rosout", "plan", "/amcl/change_state"}


def test_help_and_version_run_in_a_shell_that_sourced_only_setup_bash(
    replacement, source_directory
):
    env = source_setup_script(replacement.prefix / "setup.bash", {"PATH": os.defpath})
    text = subprocess.check_output(["ros_graph", "--help"], env=env, text=True)
    commands = "nodes topics services actions info doctor check json dot watch processes"
    assert all(f"\n  {command} " in text for command in commands.split())
    assert "\nExamples:\n" in text
    _, version = subprocess.check_output(["ros_graph", "--version"], env=env, text=True).split()
    assert f"<version>{version}</version>" in (source_directory / "package.xml").read_text()


def test_doctor_help_lists_limitations(ros_graph):
    assert "partitions or ownership" in ros_graph("doctor", "--help").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Usage:"),
        (["nodes", "topics"], "'topics'"),
        (["no\x1b[2Jdes"], "unrecognized subcommand"),
        (["nodes", "--loud"], "--loud"),
        (["nodes", "--domain", "233"], "0..=232"),
        *(
            (["nodes", "--settle", value], "from 0.001 to 3600")
            for value in ("", "0", "nan", "1s", "1e99")
        ),
        (["doctor", "--ignore", "[a"], "--ignore"),
        (["watch", "--from", "-"], "needs a live graph"),
        (["--from", "-", "nodes", "--domain", "1"], "needs a live graph"),
        (["check", "a", "--from", "b", "--wait", "1"], "needs a live graph"),
        (["check", "-", "--from", "-"], "cannot both be standard input"),
        (["check", "absent\n.json"], r"cannot read absent\x0a.json: No such file"),
    ],
    ids=repr,
)
def test_invalid_usage_prints_an_error(ros_graph, arguments, message):
    result = ros_graph(*arguments, status=2)
    assert (result.stdout, message in result.stderr, "\x1b" in result.stderr) == ("", True, False)


def test_without_ros_only_a_live_graph_is_rejected(ros_graph, save_snapshot):
    unsourced_env = {"LD_LIBRARY_PATH": ""}
    assert ros_graph("nodes", "--from", save_snapshot({"p": "/a:"}), env=unsourced_env).lines == [
        "/a"
    ]
    stderr = ros_graph("nodes", status=2, env=unsourced_env).stderr
    assert "source the setup file" in stderr
    assert "--from FILE" in stderr


def test_enospc_exits_with_status_2_and_epipe_preserves_the_exit_status(ros_graph, save_snapshot):
    def run_doctor(stdout):
        command = [ros_graph.path, "doctor", "--from", save_snapshot(FAULTY_LAYOUT)]
        process = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, check=False)
        os.close(stdout)
        return process.returncode, b"cannot write the output" in process.stderr

    read_fd, write_fd = os.pipe()
    os.close(read_fd)
    assert run_doctor(write_fd) == (1, False)
    assert run_doctor(os.open("/dev/full", os.O_WRONLY)) == (2, True)
