//! The `ros_graph` command. docs/graph-tools.md is its manual.

fn main() {
    ros_graph::main()
}
