"""The verdict of `ros_graph check` on snapshots."""

import itertools
import json

import pytest

from test_support.robot.layout import LISTENER_NODE, ROBOT_LAYOUT
from test_support.robot.saved import build_snapshot, list_endpoints
from tests.tool.faults import FAULTS, LOCALIZATION_MISSING_LINE

STRING_TYPE = "std_msgs/msg/String"


@pytest.fixture
def run_check(ros_graph, save_snapshot):
    """Returns the lines before the verdict. `baseline` is a graph, or YAML without its version."""

    def run_command(baseline, graph, status, *options):
        is_yaml = isinstance(baseline, str)
        path = "-" if is_yaml else save_snapshot(baseline)
        stdin = f"version: 1\n{baseline}".encode() if is_yaml else b""
        arguments = ("check", path, "--from", save_snapshot(graph), *options)
        *lines, verdict = ros_graph(*arguments, stdin=stdin, status=status).lines
        assert verdict.startswith("failed: " if status else "ok: ")
        return lines

    return run_command


def test_process_start_order_is_ignored(run_check):
    assert run_check(ROBOT_LAYOUT, dict(reversed(ROBOT_LAYOUT.items())), 0) == []


@pytest.mark.parametrize("fault", FAULTS)
def test_root_cause_is_reported_first(run_check, fault):
    layout, cause = FAULTS[fault]
    assert run_check(ROBOT_LAYOUT, layout, 1)[0] == cause


def test_a_missing_process_is_reported_as_one_error(run_check):
    remaining_layout = {
        name: nodes for name, nodes in ROBOT_LAYOUT.items() if name != "localization"
    }
    assert run_check(ROBOT_LAYOUT, remaining_layout, 1) == [
        LOCALIZATION_MISSING_LINE,
        "note: as a result, nothing publishes or serves /amcl_pose, /map, /odom",
    ]


@pytest.mark.parametrize(
    ("old_nodes", "new_nodes", "lines"),
    [
        ("/a:\n/b:", "/a:", ["/b is gone from a process that still runs"]),
        ("/a:\n/b:\n/c:", "/a:", ["2 nodes are gone from a process that still runs: /b, /c"]),
        ("/a:\n/b:", "/x/a:\n/x/b:", ["2 nodes are in the namespace /x, were in /: /x/a, /x/b"]),
        ("/a:\n/launch_ros_1:\n/launch_ros_2:", "/a:\n/launch_ros_3:", [
            "1 of the 2 nodes named /launch_ros_* is gone"
        ]),
        ("/a: pub /t; pub /u; act /v", "/a:", [
            "/a no longer publishes /t, /u", "/a no longer serves /v"
        ]),
        ("/a: pub /tf; serve /a/get_state", "/a:", [
            "/a no longer publishes /tf", "/a no longer serves /a/get_state"
        ]),
        ("/a: pub /t; pub /t", "/a: pub /t", ["/a has 1 publisher on /t, was 2"]),
        ("/a: pub /t", "/a: pub /t; pub /t", ["/a is a new publisher on /t"]),
        ("/a: pub /t\n/b:", "/a: pub /t\n/b: pub /t", ["/b is a new publisher on /t"]),
        ("/a: pub /t latched best_effort", "/a: pub /t", [
            "/a publishes /t with reliability reliable, was best_effort; "
            "durability volatile, was transient_local"
        ]),
        ("/a: act /t", "/a: act /t Other", [
            "/a serves /t as robot_interfaces/action/Other, was robot_interfaces/action/Task"
        ]),
        ("/a: pub /left/scan; pub /right/scan", "/a: pub /left/scn; pub /right/scn", [
            "/a publishes /left/scn, was /left/scan", "/a publishes /right/scn, was /right/scan"
        ]),
        ("/a: " + "pub /t;" * 2000, "/a: " + "pub /t Bool;" * 2000, [
            f"/a publishes /t as std_msgs/msg/Bool, was {STRING_TYPE}"
        ]),
    ],
    ids=lambda value: str(value)[:40],
)  # fmt: skip
def test_a_missing_or_changed_entity_fails(run_check, old_nodes, new_nodes, lines):
    assert run_check({"p": old_nodes}, {"p": new_nodes}, 1) == [f"error: {line}" for line in lines]


@pytest.mark.parametrize(
    ("old_nodes", "new_nodes"), [("/motor_1001", "/motor_2002"), ("/camera_1", "/camera_2")]
)
def test_a_changed_serial_number_fails(run_check, old_nodes, new_nodes):
    assert run_check({"p": f"{old_nodes}:"}, {"p": f"{new_nodes}:"}, 1) == [
        f"error: {old_nodes} is gone",
        f"note: 1 new node: {new_nodes}",
    ]


def test_a_duplicate_process_is_reported_as_one_error(run_check):
    nodes = f"/a: pub /t; serve /s\n/b: pub /u; sub /absent\n{LISTENER_NODE}"
    assert run_check({"p": nodes}, {"p": nodes, "q": nodes}, 1) == [
        "error: a process runs another copy of /a, /b"
    ]


@pytest.mark.parametrize(
    ("old_nodes", "new_nodes"),
    [
        ("/launch_ros_41: sub /t\n/launch_ros_42:", "/launch_ros_42: sub /t\n/launch_ros_43:"),
        ("/f_pc_1_123456789012345678: pub /t", "/f_other_pc_77_876543210987654321: pub /t"),
        ("/a: sub /t\n/_ros2cli_1: pub /t", "/a: sub /t"),
        ("/a: pub /t best_effort", "/a: pub /t best_effort\n/_ros2cli_1: sub /t; pub /u"),
        ("/a: pub /t best_effort\n/b: sub /t", "/b: sub /t\n/a: pub /t best_effort"),
        ("/a: pub /t; pub /t latched", "/a: pub /t latched; pub /t"),
        # A best-available subscription resolves to best effort if it starts first.
        ("/a: pub /t\n/b: sub /t", "/a: pub /t\n/b: sub /t best_effort"),
    ],
)
def test_generated_names_hidden_nodes_and_start_order_pass(run_check, old_nodes, new_nodes):
    assert run_check({"p": old_nodes}, {"p": new_nodes}, 0) == []


@pytest.mark.parametrize("name", ["/a", "/launch_ros_{id}"])
def test_same_name_nodes_with_different_type_or_qos_match_in_any_order(run_check, name):
    nodes = [f"{name}: pub /t", f"{name}: pub /t best_effort", f"{name}: pub /t Bool"]
    for permutation in itertools.permutations(nodes):
        assert run_check(dict(enumerate(nodes)), dict(enumerate(permutation)), 0) == []


def test_overlapping_patterns_are_assigned_so_that_all_are_satisfied(run_check):
    baseline = "nodes: {/*_left: {}, /camera_*: {}, /*_l*t: {optional: true}}"
    for permutation in itertools.permutations(["/camera_left:", "/lidar_left:", "/camera_last:"]):
        assert run_check(baseline, {"p": "\n".join(permutation)}, 0) == []
    assert (
        run_check(baseline, {"p": "/camera_left:\n/camera_x/y:"}, 1)[0]
        == "error: /camera_* is gone"
    )


@pytest.mark.parametrize(
    "nodes",
    [
        f"/rviz: pub /goal_pose; sub /unpublished; sub /scan; call /absent\n{LISTENER_NODE}",
        "/teleop: pub /teleop_vel best_effort",
        "/gps: pub /diagnostics; pub /tf; pub /r1/tf; pub /r1/transforms TFMessage",
        "/other_distro: pub /tf Bool; sub /tf Bool",
    ],
)
def test_a_new_non_conflicting_node_is_reported_as_a_note(run_check, nodes):
    mux_node = "/mux: sub /teleop_vel; sub /goal_pose; pub /r1/tf; pub /r1/transforms TFMessage"
    lines = run_check(
        {**ROBOT_LAYOUT, "mux": mux_node}, {"new": nodes, **ROBOT_LAYOUT, "mux": mux_node}, 0
    )
    assert all(line.startswith("note: ") for line in lines)
    assert nodes.partition(":")[0] in lines[-1]


def test_a_new_endpoint_of_a_baseline_node_is_reported_as_a_note(run_check):
    assert run_check({"p": "/a: pub /t"}, {"p": "/a: pub /t; pub /debug"}, 0) == [
        "note: /a also publishes /debug"
    ]


@pytest.mark.parametrize(
    ("extra_yaml", "options"),
    [
        ("  /teleop: {optional: true, publishes: {/cmd_vel: {}}}", ()),
        ("ignore: [{finding: new_publisher, name: /cmd_vel, nodes: [/tele*]}]", ()),
        ("ignore: [{name: /teleop}]", ()),
        ("", ("--ignore", "/cmd_v?l")),
        ("", ("--ignore-finding", "new_publisher")),
    ],
)
def test_a_conflicting_publisher_can_be_allowed(run_check, extra_yaml, options):
    baseline = "nodes:\n  /a: {publishes: {/cmd_vel: {}}}\n"
    graph = {"p": "/a: pub /cmd_vel\n/teleop: pub /cmd_vel"}
    run_check(baseline, graph, 1)
    run_check(baseline + extra_yaml, graph, 0, *options)


def test_an_optional_or_ignored_entity_may_be_absent_but_not_different(run_check):
    baseline = f"""nodes:
      /led: {{optional: true, publishes: {{/state: {STRING_TYPE}}}}}
      /viewer: {{subscribes: {{/state: {{}}, /image: {{type: {STRING_TYPE}, optional: true}}}}}}"""
    run_check(baseline, {"p": "/viewer: sub /state"}, 0)
    run_check(baseline, {"p": "/viewer: sub /state; sub /image"}, 0)
    run_check(baseline, {"p": "/viewer: sub /state; sub /image Bool"}, 1)
    run_check(baseline, {"p": "/viewer: sub /state\n/led:"}, 1)
    assert run_check({"p": "/a: sub /image\n/b:"}, {"p": "/a:"}, 0, "--ignore", "/[ib]*") == []


def test_a_listed_hidden_node_or_standard_service_is_required(run_check):
    baseline = "nodes: {/_helper: {serves: {/_helper/get_parameters: {}}}}"
    assert run_check(baseline, {"p": "/_helper:"}, 0) == []
    assert run_check(baseline, {"p": "/a:"}, 1)[0] == "error: /_helper is gone"


def test_a_partial_baseline_constrains_only_listed_entities(run_check):
    run_check("nodes: {/ekf: {}}", FAULTS["a changed QoS"][0], 0)
    baseline = "nodes: {/b: {subscribes: {/t: {}}}}"
    run_check(baseline, {"p": "/b: sub /t\n/a: pub /t"}, 0)
    assert run_check(baseline, {"p": "/b: sub /t"}, 1) == ["warning: /t: no publisher for /b"]
    incompatible_layout = {"p": "/b: sub /t\n/a: pub /t best_effort"}
    assert run_check(baseline, incompatible_layout, 1)[0].startswith(
        "error: /t: incompatible reliability"
    )


def test_a_publisher_pattern_does_not_accept_a_subscription_without_a_publisher(run_check):
    baseline = (
        "nodes: {/cam: {publishes: {/cam_*/image: {}}}, /b: {subscribes: {/cam_1/image: {}}}}"
    )
    run_check(baseline, {"p": "/cam: pub /cam_1/image\n/b: sub /cam_1/image"}, 0)
    lines = run_check(baseline, {"p": "/cam: pub /cam_2/image\n/b: sub /cam_1/image"}, 1)
    assert lines[0].startswith("warning: /cam_1/image: no publisher for /b")
    run_check(baseline, {"p": "/b: sub /cam_1/image"}, 0, "--ignore", "/cam")


def test_a_null_yaml_value_is_parsed_as_an_empty_collection(run_check):
    baseline = "nodes:\n  /a:\n    publishes:\n    # /t: {}\nprocesses:\ntypes:\nignore:\n"
    assert run_check(baseline, {"p": "/a:"}, 0) == []


def test_accepted_errors_are_counted_and_do_not_apply_to_other_nodes(
    ros_graph, save_snapshot, run_check
):
    layout = {"p": "/a: pub /t best_effort\n/b: sub /t\n/c: sub /t best_effort"}
    path = save_snapshot(layout)
    assert ros_graph("check", path, "--from", path).lines == [
        "ok: the graph matches the baseline (3 nodes, 1 accepted error)"
    ]
    (line,) = run_check(layout, {"p": "/a: pub /t best_effort\n/b: sub /t\n/c: sub /t"}, 1)
    assert "/a cannot reach /b, /c" in line


@pytest.mark.parametrize("prefix", ["/", "/nav/"])
def test_a_changed_type_hash_is_reported_as_one_error(run_check, prefix):
    graph = build_snapshot(ROBOT_LAYOUT)
    for endpoint in list_endpoints(graph):
        if endpoint["dds_type"].endswith("::String_") and endpoint["node"].startswith(prefix):
            endpoint["type_hash"] = "RIHS01_" + "0" * 64
    (line,) = run_check(ROBOT_LAYOUT, graph, 1)
    assert line.startswith(f"error: {STRING_TYPE} has the type hash RIHS01_0")


def test_an_unreported_hash_or_policy_passes(run_check):
    graph = build_snapshot({"p": "/a: pub /t"})
    list_endpoints(graph)[-1]["type_hash"] = None
    assert run_check({"p": "/a: pub /t"}, graph, 0) == []
    assert run_check("nodes: {/a: {publishes: {/t: {depth: 5}}}}", graph, 0) == []


def test_a_changed_enclave_fails(run_check):
    baseline = build_snapshot({"p": "/a:"})
    baseline["participants"][0]["enclave"] = "/x"
    assert run_check(baseline, {"p": "/a:"}, 1) == ["error: /a is in the enclave /, was /x"]


def test_a_service_with_a_missing_endpoint_fails(run_check):
    graph = build_snapshot({"p": "/a: serve /s"})
    graph["topics"] = [topic for topic in graph["topics"] if topic["dds_name"] != "rr/sReply"]
    assert run_check({"p": "/a: serve /s"}, graph, 1)[0] == "error: /a no longer serves /s"


def test_a_namespace_change_reports_only_newly_unpublished_topics(run_check):
    old_layout = {"p": "/r1/a: sub /r1/never; pub /r1/t\n/b: sub /r1/t"}
    assert run_check(old_layout, {"p": "/r2/a: sub /r2/never; pub /r2/t\n/b: sub /r1/t"}, 1) == [
        "error: /r2/a is in the namespace /r2, was /r1",
        "note: as a result, nothing publishes or serves /r1/t",
    ]


@pytest.mark.parametrize("is_claimed", [True, False])
def test_the_remaining_service_of_a_destroyed_node_passes(run_check, is_claimed):
    def create_snapshot(process_id):
        service = f"/helper_{process_id}/get_type_description"
        snapshot = build_snapshot({"p": f"/a: serve {service} GetTypeDescription"})
        for endpoint in list_endpoints(snapshot)[-2:]:
            endpoint["node"] = "/a" if is_claimed else None
        return snapshot

    assert run_check(create_snapshot(41), create_snapshot(42), 0) == []


def create_snapshot_with_unannounced_process():
    snapshot = build_snapshot({"p": "/a: sub /t", "q": "/b: pub /t"})
    participant = snapshot["participants"][-1]
    participant.update(nodes=[], announced=False)
    for endpoint in list_endpoints(snapshot):
        if endpoint["participant"] == participant["gid"]:
            endpoint["node"] = None
    return snapshot


def test_a_missing_announcement_is_reported_before_missing_nodes(run_check):
    layout = {"p": "/a: sub /t", "q": "/b: pub /t"}
    lines = run_check(layout, create_snapshot_with_unannounced_process(), 1)
    assert lines[0].startswith("warning: participant ")
    assert "announcement" in lines[0]
    assert lines[1] == "error: /b is gone"


def test_a_plain_dds_application_is_compared_without_its_gid(run_check):
    baseline, graph = (create_snapshot_with_unannounced_process() for _ in range(2))
    del baseline["participants"][-1], graph["participants"][-1]
    assert run_check(baseline, graph, 0) == []
    assert run_check(baseline, {"p": "/a: sub /t"}, 1)[0] == "error: a participant is gone from /t"


def test_json_has_the_verdict_and_each_difference(ros_graph, save_snapshot):
    arguments = ("check", save_snapshot({"p": "/a: pub /t"}), "--json", "--from")
    result = ros_graph(*arguments, save_snapshot({"p": "/a: pub /t Bool"}), status=1)
    difference = {
        "level": "error",
        "kind": "changed_type",
        "nodes": ["/a"],
        "names": ["/t"],
        "expected": STRING_TYPE,
        "actual": "std_msgs/msg/Bool",
        "message": f"/a publishes /t as std_msgs/msg/Bool, was {STRING_TYPE}",
    }
    report = {"reason": None, "nodes": 1, "accepted_errors": 0, "differences": [difference]}
    assert json.loads(result.stdout) == {"verdict": "failed", **report}
    result = ros_graph(*arguments, save_snapshot({}), status=2)
    assert json.loads(result.stdout)["verdict"] == "unknown"
