"""The robot as text, which a test edits to inject a fault.

A process is a list of nodes, one per line: `/name [lifecycle]: connection; ...`. A connection is a
verb, a name, and then optionally a type of std_msgs or std_srvs and the QoS options `best_effort`,
`latched` and `<n>s` for a deadline. `{id}` is replaced by a new random suffix at each start.
"""

import secrets
from collections.abc import Mapping
from typing import NamedTuple

Layout = Mapping[str, str]

LISTENER_NODE = "/transform_listener_impl_{id}: sub /tf; sub /tf_static latched"

ROBOT_LAYOUT: Layout = {
    "launch": "/launch_ros_{id}:",
    "sensors": """
        /sensors/imu_driver: pub /imu/data Float64 best_effort
        /sensors/front_lidar: pub /sensors/front_scan best_effort
        /sensors/rear_lidar: pub /sensors/rear_scan best_effort
        /sensors/scan_merger: sub /sensors/front_scan best_effort; \
            sub /sensors/rear_scan best_effort; pub /scan best_effort
        /sensors/camera: pub /sensors/image best_effort; pub /sensors/camera_info
        /sensors/gps: pub /fix
        /sensors/detector: sub /sensors/image best_effort; pub /obstacles
    """,
    "base": """
        /base/wheels: sub /cmd_vel; pub /wheel_odom; pub /joint_states; serve /base/brake
        /base/battery: pub /battery_state Float32
        /base/bumper: pub /base/contact Bool
        /base/safety: sub /base/contact Bool; call /base/brake
        /base/robot_state_publisher: sub /joint_states; pub /tf; pub /tf_static latched; \
            pub /robot_description latched
        /base/lights: sub /battery_state Float32
    """,
    "localization": f"""
        /ekf: sub /imu/data Float64 best_effort; sub /wheel_odom; sub /fix; pub /odom; pub /tf
        /map_server lifecycle: pub /map latched; serve /map_server/load_map
        /amcl lifecycle: sub /map latched; sub /scan best_effort; pub /amcl_pose; pub /tf
        /lifecycle_manager: call /map_server/change_state ChangeState; \
            call /amcl/change_state ChangeState
        {LISTENER_NODE}
    """,
    "navigation": f"""
        /nav/bt_navigator lifecycle: act /navigate_to_pose; send /nav/compute_path; \
            send /nav/follow_path; send /nav/spin; call /nav/clear_costmap
        /nav/planner lifecycle: act /nav/compute_path; sub /nav/global_grid; pub /nav/plan
        /nav/global_costmap lifecycle: sub /map latched; sub /scan best_effort; \
            pub /nav/global_grid; serve /nav/clear_costmap
        /nav/controller lifecycle: act /nav/follow_path; sub /odom; sub /nav/local_grid; \
            pub /nav/cmd_vel_raw
        /nav/local_costmap lifecycle: sub /scan best_effort; sub /obstacles; pub /nav/local_grid
        /nav/behaviors lifecycle: act /nav/spin; pub /nav/cmd_vel_raw
        /nav/velocity_smoother lifecycle: sub /nav/cmd_vel_raw; pub /cmd_vel
        {LISTENER_NODE}
    """,
    "arm": f"""
        /arm/driver: sub /arm/command; pub /arm/joint_states
        /arm/trajectory_controller lifecycle: act /arm/follow_trajectory; pub /arm/command; \
            sub /arm/joint_states
        /arm/gripper: act /arm/grasp
        /arm/move_group: act /arm/pick; send /arm/follow_trajectory; send /arm/grasp; \
            sub /arm/objects
        /arm/wrist_camera: pub /arm/image best_effort
        /arm/object_finder: sub /arm/image best_effort; pub /arm/objects
        {LISTENER_NODE}
    """,
    "mission": """
        /mission/executive: send /navigate_to_pose; send /arm/pick; send /mission/dock; \
            sub /mission/orders; sub /battery_state Float32; pub /mission/status
        /mission/docking lifecycle: act /mission/dock; sub /amcl_pose
        /mission/fleet_client: pub /mission/orders; sub /mission/status
        /mission/announcer: sub /mission/status
        /diagnostic_aggregator: sub /diagnostics
        /system_monitor: pub /diagnostics
    """,
}


def edit_layout(layout: Layout, process: str, old_text: str, new_text: str) -> Layout:
    assert old_text in layout[process]
    return {**layout, process: layout[process].replace(old_text, new_text)}


class Connection(NamedTuple):
    """`verb` is pub or sub for a topic, serve or call for a service, act or send for an action."""

    verb: str
    name: str
    options: list[str]

    @property
    def type(self) -> str:
        default_types = {"pub": "String", "sub": "String", "serve": "Trigger", "call": "Trigger"}
        type_names = [option for option in self.options if option[0].isupper()]
        return type_names[0] if type_names else default_types.get(self.verb, "Task")

    @property
    def deadline_seconds(self) -> int | None:
        return next((int(option[:-1]) for option in self.options if option[0].isdigit()), None)


class Node(NamedTuple):
    namespace: str
    name: str
    is_lifecycle: bool
    connections: list[Connection]


def parse_nodes(process: str) -> list[Node]:
    nodes = []
    for line in process.replace("{id}", f"55{secrets.token_hex(5)}").strip().splitlines():
        node_text, _, connections_text = line.partition(":")
        full_name, *flags = node_text.split()
        namespace, _, name = full_name.rpartition("/")
        connections = [
            Connection(tokens[0], tokens[1], tokens[2:])
            for tokens in map(str.split, connections_text.split(";"))
            if tokens
        ]
        nodes.append(Node(namespace or "/", name, "lifecycle" in flags, connections))
    return nodes
