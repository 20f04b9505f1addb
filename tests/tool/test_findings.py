"""The levels, suggestions and scope of findings, on snapshots."""

import json

import pytest

from test_support.robot.layout import ROBOT_LAYOUT, edit_layout
from test_support.robot.saved import build_snapshot, list_endpoints
from tests.tool.runner import render_labels


def test_a_typo_is_matched_to_the_topic_of_the_same_robot(ros_graph, save_snapshot):
    camera_names = ("front", "left", "rear", "right", "top")
    topics = [
        f"{camera_name}/{kind}"
        for camera_name in camera_names
        for kind in ("depth", "image", "info")
    ]
    layout, expected = {}, {}
    for namespace in (f"/robot{index}" for index in range(18)):
        publishers = "; ".join(f"pub {namespace}/camera/{topic}" for topic in topics)
        layout[namespace] = (
            f"{namespace}/a: {publishers}\n{namespace}/b: sub {namespace}/camra/front/image"
        )
        expected[f"{namespace}/camra/front/image"] = f"{namespace}/camera/front/image"
    report = json.loads(ros_graph("doctor", "--json", "--from", save_snapshot(layout)).stdout)
    assert {finding["name"]: finding["near_miss"] for finding in report["findings"]} == expected


def test_a_suggestion_with_a_different_type_includes_the_type(ros_graph, save_snapshot):
    snapshot = save_snapshot({"p": "/teleop: pub /cmd_vel Int32\n/drive: sub /drive/cmd_vel"})
    assert (
        "did you mean /cmd_vel, which has another type (std_msgs/msg/Int32)?"
        in ros_graph("doctor", "--from", snapshot).stdout
    )


@pytest.mark.parametrize(
    ("nodes", "level", "status"),
    [
        ("/a: pub /joint_states latched\n/b: sub /joint_states", "note", 0),
        ("/a: pub /t best_effort\n/_ros2cli_1: sub /t", "note", 0),
        ("/a: pub /t\n/_ros2cli_1: sub /t Int32", "note", 0),
        ("/a:\n/_ros2cli_1: sub /absent", "note", 0),
        ("/a: pub /t best_effort; sub /t\n/_ros2cli_1: sub /t", "error", 1),
    ],
)
def test_a_note_does_not_fail_strict_mode(ros_graph, save_snapshot, nodes, level, status):
    result = ros_graph("doctor", "--strict", "--from", save_snapshot({"p": nodes}), status=status)
    assert [line.split(":")[0] for line in result.lines[:-1]] == [level]
    assert result.lines[-1].endswith(", 0 warnings")


@pytest.mark.parametrize("is_listed", [False, True], ids=["fast_dds", "connext"])
def test_a_graph_with_only_a_non_ros_participant_passes(ros_graph, save_snapshot, is_listed):
    topics = (f"pub /fmu/out/t{index} latched; sub /fmu/in/t{index}" for index in range(25))
    snapshot = build_snapshot({"p": f"/px4: {'; '.join(topics)}"})
    snapshot["topics"] = [topic for topic in snapshot["topics"] if "/fmu/" in topic["dds_name"]]
    for endpoint in list_endpoints(snapshot):
        endpoint["node"] = None
    (participant,) = snapshot["participants"]
    participant.update(enclave="", announced=False, nodes=[])
    snapshot["participants"] = [participant] * is_listed
    note_line, summary_line = ros_graph(
        "doctor", "--strict", "--from", save_snapshot(snapshot)
    ).lines
    assert note_line.startswith(f"note: participant {participant['gid']} ")
    assert summary_line == "0 nodes, 0 errors, 0 warnings"


def test_a_subscriber_to_the_status_of_an_action_is_not_a_client(ros_graph, save_snapshot):
    def get_info(name, nodes):
        snapshot = save_snapshot({"p": f"/dashboard: sub /dock/_action/status\n{nodes}"})
        text = snapshot.read_text()
        text = text.replace(
            "std_msgs::msg::dds_::String_", "action_msgs::msg::dds_::GoalStatusArray_"
        )
        lines = ros_graph("info", name, "--from", "-", stdin=text.encode()).lines
        return [line.split(" (")[0] for line in lines if not line.startswith("    ")]

    assert get_info("/dock", "/s: act /dock\n/c: send /dock") == [
        "action /dock [robot_interfaces/action/Task]",
        *("  server /s", "  client /c", "  subscriber /dashboard"),
    ]
    assert get_info("/dock", "") == [
        "action /dock [unknown]",
        *("  no server", "  no client", "  subscriber /dashboard"),
        "warning: /dock: no server for /dashboard",
    ]
    assert "  subscribes to the action /dock" in get_info("/dashboard", "")


def test_a_namespace_selects_its_nodes_and_topics(ros_graph, save_snapshot):
    layout = edit_layout(ROBOT_LAYOUT, "navigation", "sub /odom", "sub /absent")
    snapshot = save_snapshot({**layout, "extra": "/navigator: sub /unrelated"})
    assert ros_graph("doctor", "/nav", "--from", snapshot).lines[:-1] == [
        "warning: /absent: no publisher for /nav/controller"
    ]
    labels = render_labels(ros_graph("dot", "/nav", "--from", snapshot).stdout)
    assert labels >= {"planner", "controller", "wheels"}
    assert not labels & {"gripper", "/navigator", "planner/get_parameters"}
    lines = ros_graph("info", "nav/", "--from", snapshot).lines
    assert sum(line.startswith("node /nav/") for line in lines) == 7
