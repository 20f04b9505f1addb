"""Faults to inject into the robot, each with the first line that `check` must then print."""

from test_support.robot.layout import ROBOT_LAYOUT, edit_layout

LOCALIZATION_MISSING_LINE = (
    "error: 5 nodes of one process are gone: /amcl, /ekf, /lifecycle_manager, /map_server, "
    "/transform_listener_impl_*"
)

FAULTS = {
    "a typo": (
        edit_layout(ROBOT_LAYOUT, "localization", "sub /imu/data", "sub /imu/date"),
        "error: /ekf subscribes to /imu/date, was /imu/data",
    ),
    "a wrong namespace": (
        edit_layout(ROBOT_LAYOUT, "localization", "/ekf:", "/robot1/ekf:"),
        "error: /robot1/ekf is in the namespace /robot1, was /",
    ),
    "a changed QoS": (
        edit_layout(ROBOT_LAYOUT, "localization", "Float64 best_effort", "Float64"),
        "error: /imu/data: incompatible reliability: /sensors/imu_driver cannot reach /ekf "
        "(best effort publisher and reliable subscription)",
    ),
    "a changed type": (
        edit_layout(ROBOT_LAYOUT, "localization", "Float64", "Float32"),
        "error: /ekf subscribes to /imu/data as std_msgs/msg/Float32, was std_msgs/msg/Float64",
    ),
    "a second publisher": (
        {**ROBOT_LAYOUT, "extra": "/teleop: pub /cmd_vel"},
        "error: /teleop is a new publisher on /cmd_vel",
    ),
    "a hidden second publisher": (
        {**ROBOT_LAYOUT, "extra": "/_ros2cli_77: pub /cmd_vel"},
        "error: /_ros2cli_77 is a new publisher on /cmd_vel",
    ),
    "a second server": (
        {**ROBOT_LAYOUT, "extra": "/old_navigator: act /navigate_to_pose"},
        "error: /old_navigator is a new server on /navigate_to_pose",
    ),
}
