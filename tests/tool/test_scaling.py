"""Large and pathological snapshots are processed within a memory limit."""

import json
import subprocess

import pytest

from test_support.robot.large_graphs import SHAPES
from test_support.robot.saved import build_snapshot

GIGABYTE = 10**9


def run_with_memory_limit(ros_graph, max_bytes, *arguments):
    """Returns the exit status and stderr. An allocation failure is a negative status."""
    command = ["prlimit", f"--as={max_bytes}", ros_graph.path, *arguments]
    process = subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
    )
    return process.returncode, process.stderr.decode()


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.name)
def test_memory_is_linear_for_every_shape(ros_graph, save_snapshot, shape):
    path = save_snapshot(shape.build_graph(4000))
    limit = 50 * 10**6 + 6 * path.stat().st_size
    assert run_with_memory_limit(ros_graph, limit, "doctor", "--from", path) == (shape.status, "")
    assert run_with_memory_limit(ros_graph, limit, "dot", "--from", path) == (0, "")


@pytest.mark.slow
def test_a_large_snapshot_opens_in_about_four_times_its_size(ros_graph, tmp_path):
    snapshot = build_snapshot({"p": "/a: pub /INDEX"})
    topic = snapshot["topics"].pop()
    topic["writers"][0]["gid"] = "GID" + ".0" * 13
    template, path = json.dumps(topic, separators=(",", ":")), tmp_path / "large.json"
    with path.open("w") as file:
        file.write(json.dumps(snapshot).removesuffix("]}"))
        for index in range(110 * 10**6 // len(template)):
            gid = index.to_bytes(3, "big").hex(".")
            file.write("," + template.replace("INDEX", str(index)).replace("GID", gid))
        file.write("]}")
    statuses = [
        run_with_memory_limit(ros_graph, GIGABYTE // 2, command, "--from", path)[0]
        for command in ("json", "topics")
    ]
    path.unlink()
    assert statuses == [0, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("node", "node_count", "limit"),
    [
        ('{"namespace":"/","name":"a"}', 15 * 10**6, "1048576 nodes"),
        ('["/","a"]', 43 * 10**6, "16777216 JSON objects and arrays"),
    ],
    ids=["objects", "arrays"],
)
def test_too_many_nodes_are_rejected_with_the_limit(ros_graph, tmp_path, node, node_count, limit):
    json_prefix, json_suffix = json.dumps(build_snapshot({"p": "/a:"})).split('"nodes": [')
    path = tmp_path / "nodes.json"
    path.write_text(f'{json_prefix}"nodes": [{(node + ",") * node_count}{json_suffix}')
    status, stderr = run_with_memory_limit(ros_graph, 4 * GIGABYTE, "json", "--from", path)
    path.unlink()
    assert (status, f"over the limit of {limit}" in stderr) == (2, True), stderr
