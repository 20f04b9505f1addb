"""A Nav2-shaped robot for the tests and the benchmark of ros_graph, live or as a snapshot."""
