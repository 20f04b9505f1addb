"""`ros_graph baseline`, and the YAML format that it writes."""

import socket
from pathlib import Path

import pytest

from test_support.robot.layout import LISTENER_NODE, ROBOT_LAYOUT
from test_support.robot.saved import build_snapshot, list_endpoints

FIXTURE_PATH = Path(__file__).with_name("baseline_v1.yaml")
TYPE_HASH = "RIHS01_" + "ab" * 32


@pytest.fixture
def run_baseline(ros_graph, save_snapshot):
    """Runs `baseline` on a graph."""
    return lambda graph, *options: ros_graph("baseline", "--from", save_snapshot(graph), *options)


@pytest.fixture
def run_check(ros_graph, save_snapshot):
    """Runs `check` with a baseline's text on a graph."""

    def run_command(text, graph, *options, status=0):
        arguments = ("check", "-", "--from", save_snapshot(graph), *options)
        return ros_graph(*arguments, stdin=text.encode(), status=status)

    return run_command


def test_the_output_has_one_line_for_each_endpoint_and_no_defaults(run_baseline):
    nodes = "/b: pub /t best_effort; sub /t; sub /u latched\n/a:\n/_hidden: pub /u"
    result = run_baseline({"p": nodes, "q": "/launch_ros_7:", "r": "/launch_ros_8:"})
    assert result.lines == [
        "version: 1",
        "nodes:",
        "  /a: {}",
        "  /b:",
        "    publishes:",
        "      /t: {type: std_msgs/msg/String, reliability: best_effort}",
        "    subscribes:",
        "      /t: std_msgs/msg/String",
        "      /u: std_msgs/msg/String",
        "  /launch_ros_*: {count: 2}",
        "processes:",
        "  - ['/a', '/b']",
        "types:",
        f"  std_msgs/msg/String: {TYPE_HASH}",
        "ignore:",
        "  - {finding: incompatible_qos, name: '/t', policy: reliability, nodes: ['/b']}",
        "  - {finding: no_publisher, name: '/u'}",
    ]
    assert result.stderr == "ros_graph: saved 4 nodes; the graph has 1 error\n"


@pytest.mark.parametrize("options", [(), ("--all-qos",)])
def test_a_restart_produces_identical_output_and_passes(run_baseline, run_check, options):
    text = run_baseline(ROBOT_LAYOUT, *options).stdout
    assert run_baseline(dict(reversed(ROBOT_LAYOUT.items())), *options).stdout == text
    assert text.count("/arm/pick:") == 2
    assert run_check(text, ROBOT_LAYOUT).lines == ["ok: the graph matches the baseline (40 nodes)"]


def test_all_qos_enforces_every_policy(run_baseline, run_check):
    old_layout, new_layout = {"p": "/a: pub /t; sub /t 2s"}, {"p": "/a: pub /t 1s; sub /t 3s"}
    run_check(run_baseline(old_layout).stdout, new_layout)
    assert run_check(run_baseline(old_layout, "--all-qos").stdout, new_layout, status=1).lines[
        :-1
    ] == [
        "error: /a publishes /t with deadline 1s, was none",
        "error: /a subscribes to /t with deadline 3s, was 2s",
    ]


@pytest.mark.parametrize(
    ("names", "patterns"),
    [
        (["/launch_ros_7"], ["/launch_ros_*"]),
        (["/static_transform_publisher_Hq3kXw9ZpLm2aBcD"], ["/static_transform_publisher_*"]),
        (["/tf_55d0c8a1b2c0", "/private_94823748237120"], ["/private_*", "/tf_*"]),
        (["/gui_70000_node"], ["/gui_*_node"]),
        (["/my_filter_pc_12_123456789012345678"], ["/my_filter_*"]),
        ([f"/{name}_amr_07_12_123456789012345678" for name in ("a", "b_c")], ["/a_*", "/b_c_*"]),
        (["/a_b_{host}_12_123456789012345678"], ["/a_b_*"]),
    ],
)
def test_generated_names_become_patterns(run_baseline, names, patterns):
    hostname = socket.gethostname().replace(".", "_").replace("-", "_")
    names = [name.format(host=hostname) for name in names]
    snapshot = build_snapshot({"p": "\n".join(f"{name}: pub {name}/state" for name in names)})
    # The GID prefix holds the process id 70000, modulo 65536 and little endian.
    old_gid = snapshot["participants"][0]["gid"]
    new_gid = ".".join(["1.f.0.0.70.11", *old_gid.split(".")[6:]])
    snapshot["participants"][0]["gid"] = new_gid
    for endpoint in list_endpoints(snapshot):
        endpoint["participant"] = new_gid
    result = run_baseline(snapshot)
    assert [line.strip(" :") for line in result.lines if line.startswith("  /")] == patterns
    assert all(f"{pattern}/state:" in result.stdout for pattern in patterns)
    assert "serial" not in result.stderr


@pytest.mark.parametrize("name", ["/motor_1001", "/cam_a1b2c3d4e5f6", "/cam_1_552345678900"])
def test_non_generated_numeric_suffix_is_preserved_and_reported(run_baseline, name):
    result = run_baseline({"p": f"{name}:"})
    assert f"  {name}: {{}}" in result.lines
    assert name in result.stderr


def test_parameterized_baseline_matches_two_robots(run_baseline, run_check):
    first_layout, second_layout = (
        {"p": f"/{name}/a: sub /{name}/t"} for name in ("amr07", "amr08")
    )
    text = run_baseline(first_layout, "--set", "robot=amr07").stdout
    assert "  /${robot}/a:\n" in text
    run_check(text, second_layout, "--set", "robot=amr08")
    run_check(text, second_layout, "--set", "robot=amr07", status=1)


@pytest.mark.parametrize("value", ["/amr07", "amr", "fleet/amr07"])
def test_a_variable_that_replaces_no_segment_is_rejected(ros_graph, save_snapshot, value):
    path = save_snapshot({"p": "/fleet/amr07/a:"})
    result = ros_graph("baseline", "--from", path, f"--set=robot={value}", status=2)
    assert (result.stdout, f"equals '{value}'" in result.stderr) == ("", True)


def test_special_characters_in_names_are_matched_literally(run_baseline, run_check):
    layout = {"p": f"/a*: pub /${{x}}; sub '#\x1b\\; pub /{'x' * 1100}"}
    text = run_baseline(layout).stdout
    run_check(text, layout)
    run_check(text, {"p": layout["p"].replace("/a*", "/ab")}, status=1)


def test_the_stored_version_1_file_is_enforced(run_check):
    endpoints = (
        "pub /amr07/odom best_effort 2s; sub /amr07/odom; pub /map; pub /map; pub /map latched; "
        "sub /speed_limit; serve /reset; call /reset; act /dock; send /dock; "
        "pub telemetry; sub telemetry"
    )
    nodes = f"/amr07/ekf: {endpoints}\n{LISTENER_NODE}\n{LISTENER_NODE}\n/debug/a/b: pub /map"
    text, options = FIXTURE_PATH.read_text(), ("--set", "robot=amr07")
    assert run_check(text, {"p": nodes}, *options).lines[-1].startswith("ok: ")
    assert run_check(text, {"p": nodes.replace("2s", "1s")}, *options, status=1).lines[0] == (
        "error: /amr07/ekf publishes /amr07/odom with deadline 1s, was 2s"
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("  /${robot}/b: {}", "the variable robot is not set"),
        ("  /$robot/b: {}", "must start a variable"),
        ("  b: {}", "must start with a slash"),
        ("  /a: {}", "duplicate"),
        ("  /b: {optinal: true}", "'optinal'; expected publishes,"),
        ("  /b: {count: 0}", "nonzero"),
        ("  /b: {optional: maybe}", "bool"),
        ("  /b: []", "expected a mapping"),
        ("  /b: {publishes: {/t: {reliability: fast}}}", "'fast'; expected reliable,"),
        ("  /b: {publishes: {/t: {deadline: 5}}}", "such as 100ms"),
        ("  /b: {publishes: {/t: {depth: " + "x" * 100_000 + "}}}", "xxx...'"),
        ("types: {a/msg/B: 12ab}", "type hash"),
        ("ignore: [{finding: no_pub}]", "'no_pub'; expected incompatible_qos,"),
        ("ignore: [{}]", "needs `finding`"),
        ("ignored: []", "ignored"),
    ],
    ids=lambda value: value[:40],
)
def test_an_invalid_baseline_is_rejected_with_a_line_number(run_check, text, reason):
    result = run_check(f"version: 1\nnodes:\n  /a: {{}}\n{text}\n", {"p": "/a:"}, status=2)
    assert "cannot read standard input: line 4" in result.stderr
    assert reason in result.stderr
    assert (result.stdout, len(result.stderr) < 1000) == ("", True)


@pytest.mark.parametrize("text", ["durability: volatile", "depth", "count: 2", "optional: true"])
def test_block_mapping_error_reports_the_entry_line_number(run_check, text):
    text_before, _, text_after = FIXTURE_PATH.read_text().partition(text)
    result = run_check(
        f"{text_before}{text}x{text_after}", {"p": "/a:"}, "--set=robot=amr07", status=2
    )
    assert f"line {len((text_before + text).splitlines())}," in result.stderr


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "the input is empty"),
        ("version: 1\nnodes: {}", "`nodes` is empty"),
        ("nodes: {/a: {}}", "version"),
        ("robots: []\nversion: 2", "line 2: version is 2"),
    ],
)
def test_a_baseline_without_nodes_or_of_another_version_is_rejected(run_check, text, reason):
    assert reason in run_check(text, {"p": "/a:"}, status=2).stderr


def test_an_empty_or_incomplete_graph_produces_no_baseline(ros_graph, save_snapshot):
    incomplete_graph = build_snapshot({"p": "/a:"})
    incomplete_graph["participants"][0]["nodes"][0]["undiscovered_writers"] = [".".join("1" * 16)]
    for graph, reason in (({"p": "/_a:"}, "no node is seen"), (incomplete_graph, "is incomplete")):
        path = save_snapshot(graph)
        for command in (("baseline", "--from", path), ("check", path, "--from", path)):
            result = ros_graph(*command, status=2)
            assert (result.stdout, reason in result.stderr) == ("", True)


def test_json_reports_the_node_and_error_counts(ros_graph, save_snapshot):
    result = ros_graph("json", "--from", save_snapshot({"p": "/a: pub /t; sub /t Bool"}))
    assert result.stderr == "ros_graph: saved 1 node; the graph has 1 error\n"


def test_doctor_applies_the_ignore_list_and_the_options(ros_graph, save_snapshot, run_baseline):
    layout = {"p": "/a: pub /t best_effort; sub /t; sub /u"}
    text = run_baseline(layout).stdout.encode()
    arguments = ("doctor", "--strict", "--from", save_snapshot({**layout, "q": "/b: sub /v"}))
    assert ros_graph(*arguments, "--baseline", "-", stdin=text, status=1).lines == [
        "warning: /v: no publisher for /b",
        "2 nodes, 0 errors, 1 warning",
    ]
    ros_graph(*arguments, "--baseline", "-", "--ignore-finding", "no_publisher", stdin=text)
