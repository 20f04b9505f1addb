# Version 1 of the format, with every key. Later releases must read this file unchanged.
version: 1
nodes:
  /${robot}/ekf:
    enclave: /
    publishes:
      /${robot}/odom:
        type: std_msgs/msg/String
        reliability: best_effort
        durability: volatile
        history: keep_last
        depth: 10
        liveliness: automatic
        deadline: 2000ms
        lifespan: none
        liveliness_lease_duration: none
      /map:
        - {type: std_msgs/msg/String, count: 2}
        - {type: std_msgs/msg/String, durability: transient_local}
    subscribes:
      /gps: {type: std_msgs/msg/String, optional: true}
      /speed_limit: std_msgs/msg/String
    serves: {/reset: std_srvs/srv/Trigger}
    calls: {/reset: std_srvs/srv/Trigger}
    serves_actions: {/dock: robot_interfaces/action/Task}
    calls_actions: {/dock: robot_interfaces/action/Task}
    dds_writes: {telemetry: std_msgs/msg/String}
    dds_reads: {telemetry: std_msgs/msg/String}
  /led_strip: {optional: true}
  /transform_listener_impl_*: {count: 2}
  participant: {optional: true}
processes:
  - ['/${robot}/ekf', /transform_listener_impl_*]
types:
  std_msgs/msg/String: RIHS01_abababababababababababababababababababababababababababababababab
ignore:
  - {finding: no_publisher, name: /speed_limit}
  - {finding: incompatible_qos, name: '/${robot}/odom', policy: reliability, nodes: ['/${robot}/*']}
  - {name: /debug/*}
