"""Snapshots load completely in every supported encoding, and other input is rejected."""

import json
import re
from pathlib import Path

import pytest

from test_support.robot.saved import build_snapshot
from tests.tool.runner import render_labels

FIXTURE_DIRECTORY = Path(__file__).parents[1] / "fixtures/snapshots"
RELEASED_PATHS = sorted(FIXTURE_DIRECTORY.glob("0.1.0-*.json"))
HEALTHY_JSON = (FIXTURE_DIRECTORY / "0.1.0-healthy.json").read_text()


def reserialize_json(ros_graph, data, status=0):
    return ros_graph("json", "--from", "-", stdin=data, status=status)


@pytest.mark.parametrize("path", RELEASED_PATHS, ids=lambda path: path.name)
def test_a_released_snapshot_loads_completely(ros_graph, path):
    graph = json.loads(reserialize_json(ros_graph, path.read_bytes()).stdout)
    assert (graph.pop("version"), graph.pop("time")) == (1, None)
    assert all(participant.pop("announced") for participant in graph["participants"])
    assert graph == json.loads(path.read_text())
    assert len(ros_graph("check", path, "--from", path).lines) == 1


def test_a_snapshot_of_version_1_is_written_back_unchanged(ros_graph):
    path = FIXTURE_DIRECTORY / "0.2.0-node.json"
    assert reserialize_json(ros_graph, path.read_bytes()).stdout == path.read_text()
    assert len(ros_graph("check", path, "--from", path).lines) == 1


def test_a_released_snapshot_has_the_findings_of_the_released_tool(ros_graph):
    assert ros_graph(
        "doctor", "--from", FIXTURE_DIRECTORY / "0.1.0-faulty.json", status=1
    ).lines == [
        "error: /imu: incompatible reliability: /gyro cannot reach /localizer "
        "(best effort publisher and reliable subscription)",
        "11 nodes, 1 error, 0 warnings",
    ]
    result = ros_graph("doctor", "--from", FIXTURE_DIRECTORY / "0.1.0-healthy.json")
    assert result.lines == ["3 nodes, 0 errors, 0 warnings"]


def test_a_snapshot_preserves_its_timestamp_and_round_trips(ros_graph, save_snapshot):
    first_output = reserialize_json(
        ros_graph, save_snapshot({"p": "/a: pub /t 3s; act /b"}).read_bytes()
    ).stdout
    assert json.loads(first_output)["time"] == "2027-01-02T03:04:05Z"
    assert reserialize_json(ros_graph, first_output.encode()).stdout == first_output


PRETTY_JSON = json.dumps(json.loads(HEALTHY_JSON), indent=2, sort_keys=True)
JSON_VARIANTS = {
    "a BOM": HEALTHY_JSON.encode("utf-8-sig"),
    "pretty, with CRLF and whitespace": f"\n {PRETTY_JSON} \n\n".replace("\n", "\r\n").encode(),
    "PowerShell's UTF-16": PRETTY_JSON.encode("utf-16"),
}


@pytest.mark.parametrize("variant", JSON_VARIANTS)
def test_a_reformatted_snapshot_loads_the_same_graph(ros_graph, variant):
    assert JSON_VARIANTS[variant] != HEALTHY_JSON.encode()
    assert (
        reserialize_json(ros_graph, JSON_VARIANTS[variant]).stdout
        == reserialize_json(ros_graph, HEALTHY_JSON.encode()).stdout
    )


INVALID_INPUTS = [
    (" \n", "the input is empty"),
    (HEALTHY_JSON[:5000], "the input is truncated"),
    (HEALTHY_JSON * 2, "the input is not JSON (trailing characters at line 2"),
    ("digraph ros {}", "the input is not JSON"),
    ("[]", "the input is not a snapshot"),
    ('{"name": "package", "version": "1.0"}', "the input is not a snapshot"),
    ('{"nodes": 1, "errors": 0}', "missing field `generation`"),
    ('{"version": 2, "graph": {}}', "format version 2"),
    ('{"version": 2,' + HEALTHY_JSON[1:], "format version 2"),
    (HEALTHY_JSON.replace("RIHS01_", "\\u001b"), r"'\x1b91a0"),
    (HEALTHY_JSON.replace('"name":"planner"', '"name":"other"'), "not a node of its participant"),
    (HEALTHY_JSON.replace("operator", "op\udce9rator"), "the input is not valid UTF-8"),
]


@pytest.mark.parametrize(
    ("text", "cause"), INVALID_INPUTS, ids=[cause for _, cause in INVALID_INPUTS]
)
def test_invalid_input_is_rejected_with_the_cause(ros_graph, text, cause):
    result = reserialize_json(ros_graph, text.encode(errors="surrogateescape"), status=2)
    assert result.stdout == ""
    assert result.stderr.startswith("ros_graph: cannot read standard input: ")
    assert cause in result.stderr


def test_an_infinite_file_is_rejected_at_the_limit(ros_graph):
    assert "over the limit of 1 GiB" in ros_graph("nodes", "--from", "/dev/zero", status=2).stderr


@pytest.mark.parametrize("member", ['"generation":', '"gid":', '"reliability":'])
def test_a_long_invalid_value_is_quoted_as_an_excerpt(ros_graph, member):
    text = HEALTHY_JSON.replace(member, f'{member}"{"é" * 10**6}","unused":', 1)
    stderr = reserialize_json(ros_graph, text.encode(), status=2).stderr
    assert len(stderr) < 400
    assert re.search(r"é\.\.\.é.* at line 1 column", stderr)


def test_names_that_differ_only_in_invalid_utf8_stay_distinct(ros_graph, save_snapshot):
    graph = build_snapshot({"p": "/a\uefc3:\n/a\uefff:\n/a\ufffd:"})
    snapshot = save_snapshot(graph | {"escaped_bytes": True})
    saved_json = reserialize_json(ros_graph, snapshot.read_bytes()).stdout.encode()
    assert ros_graph("nodes", "--from", "-", stdin=saved_json).lines == [
        r"/a\xc3",
        "/a\ufffd",
        r"/a\xff",
    ]
    assert ros_graph("doctor", "--from", snapshot).lines == ["3 nodes, 0 errors, 0 warnings"]


# Maps each name to its escaped form.
SPECIAL_NAMES = {
    'quote"];}&lt\\': r'quote"];}&lt\\',
    "line\nbreak\r": r"line\x0abreak\x0d",
    "\x1b[2J\x07\x7f": r"\x1b[2J\x07\x7f",
    "c1\u009b_bidi\u202e_é": r"c1\xc2\x9b_bidi\xe2\x80\xae_é",
    "a\uffff\u200b": r"a\xef\xbf\xbf\xe2\x80\x8b",
}


@pytest.mark.parametrize("name", SPECIAL_NAMES, ids=ascii)
def test_names_are_escaped_in_every_output(ros_graph, save_snapshot, name):
    """The runner checks that no output has a control character."""

    def save_renamed_layout(layout):
        text = json.dumps(build_snapshot(layout) | {"time": "NAME"})
        return save_snapshot(json.loads(text.replace("NAME", json.dumps(name)[1:-1])))

    connections = (
        "pub /NAME NAME; sub /NAME; pub /a/NAME; sub /b/NAME; serve /NAME NAME; act /NAME NAME"
    )
    snapshot, escaped_name = (
        save_renamed_layout({"p": f"/NAME: {connections}\n/NAME/NAME:"}),
        SPECIAL_NAMES[name],
    )
    for command in (["nodes"], ["topics"], ["services"], ["actions"], ["info", f"/{name}"]):
        assert f"/{escaped_name}" in ros_graph(*command, "--from", snapshot).stdout
    assert (
        f"did you mean /a/{escaped_name}?"
        in ros_graph("doctor", "--from", snapshot, status=1).stdout
    )
    report = ros_graph("doctor", "--json", "--from", snapshot, status=1).stdout
    assert json.loads(report)["findings"][0]["name"] == f"/{name}"
    assert {escaped_name, f"/{escaped_name}"} <= render_labels(
        ros_graph("dot", "--from", snapshot).stdout
    )
    baseline = save_renamed_layout({"p": "/NAME: pub /NAME; pub /x/NAME\n/x/NAME:\n/gone_NAME:"})
    assert (
        f"/gone_{escaped_name} is gone"
        in ros_graph("check", baseline, "--from", snapshot, status=1).stdout
    )
