"""The C example shares a graph with rclpy on Fast DDS, which runs on stock."""

import pytest

from test_support.commands import try_command
from test_support.peer import get_endpoint_nodes, wait_until, wait_until_equal

pytestmark = pytest.mark.slow

ROLES = ("publishers", "subscriptions")


def test_nodes_are_discovered_across_vendors_until_shutdown(
    start_cyclone, start_peer, stock, distro
):
    peer = start_peer(stock)
    listener = peer("create_node", name="listener")
    peer("create_subscription", node=listener, topic="/chatter")
    participant = start_cyclone(
        *("--enclave", "/front", "--node", "/robot/talker", "--publisher", "/chatter"),
        *("--type", "std_srvs/srv/Trigger", "--service", "/reset"),
        *("--node", "/logger", "--subscription", "/chatter"),
    )

    def get_owner_nodes():
        graph = peer("get_graph", node=listener)
        return [get_endpoint_nodes(graph, "/chatter", role) for role in ROLES]

    def get_nodes_and_counts():
        return peer("get_graph", node=listener)["nodes"], list(map(len, get_owner_nodes()))

    wait_until_equal(get_nodes_and_counts, (["/listener", "/logger", "/robot/talker"], [1, 2]))
    # On Kilted, stock on Fast DDS attributes the endpoints of Cyclone 0.10 to no ROS node.
    if distro != "kilted":
        wait_until_equal(get_owner_nodes, [["/robot/talker"], ["/listener", "/logger"]])
    expected_lines = {
        "node /listener in /",
        "node /robot/talker in /front",
        "node /logger in /front",
        "topic /chatter std_msgs/msg/String",
        "service /reset std_srvs/srv/Trigger",
    }
    wait_until(participant.get_graph, expected_lines.issubset)

    participant.shut_down()
    wait_until_equal(get_nodes_and_counts, (["/listener"], [0, 1]))


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        (["--node", "talker"], "must start with a slash"),
        (["--type", "String", "--publisher", "/chatter"], "must have three parts"),
        (["--remove-node"], "must follow --node"),
        (["talker"], "try --help"),
    ],
)
def test_invalid_argument_is_reported(cyclone_program, replacement, arguments, expected_error):
    result = try_command(cyclone_program, *arguments, env=replacement.env)
    assert result.returncode == 1
    assert expected_error in result.stdout
