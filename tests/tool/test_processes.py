"""`ros_graph processes` reports the library that each local ROS process has loaded."""

import os
import shutil
import subprocess

import pytest

from test_support.robot.live import Process, add_interfaces
from tests.support.process import start_server


def list_processes(ros_graph):
    """Returns the rows by PID. The environment is empty, as it is under sudo."""
    output = subprocess.check_output([ros_graph.path, "processes"], env={}, text=True)
    header, *rows = (line.split(maxsplit=4) for line in output.splitlines())
    assert header == ["PID", "RMW", "LIBRARY", "DOMAIN", "COMMAND"]
    return {int(pid): columns for pid, *columns in rows}


@pytest.mark.slow
def test_this_library_is_distinguished_from_stock(
    start_nodes, start_cyclone, ros_graph, replacement, stock
):
    stock_pid = start_nodes("/on_stock:", env={"ROS_DOMAIN_ID": "37"})("get_pid")
    core_library = replacement.prefix / "lib/librmw_dds_common_rs.so.0"
    preloaded_core_pid = start_nodes("/beside_stock:", env={"LD_PRELOAD": str(core_library)})(
        "get_pid"
    )
    c_program_pid = start_cyclone().process.pid
    with Process(
        "/on_ours:", add_interfaces(stock), {"LD_PRELOAD": str(replacement.path)}
    ) as process:
        replacement_pid = process("get_pid")
        rows = list_processes(ros_graph)
    assert rows[replacement_pid][:2] == ["rmw_fastrtps_cpp", "ours"]
    assert rows[stock_pid][:2] == rows[preloaded_core_pid][:2] == ["rmw_fastrtps_cpp", "stock"]
    assert rows[stock_pid][3].endswith("/on_stock:")
    assert rows[stock_pid][2] == "37"
    assert rows[c_program_pid][:3] == ["-", "ours", os.environ.get("ROS_DOMAIN_ID", "0")]
    assert os.getppid() not in rows


def test_a_library_that_was_replaced_after_loading_is_marked(ros_graph, stock, tmp_path):
    copy_path = shutil.copy(stock.path, tmp_path)
    with start_server(
        ["sh", "-c", "echo $$; echo; read -r _; :"], {**stock.env, "LD_PRELOAD": copy_path}
    ) as (pid,):
        (tmp_path / stock.path.name).unlink()
        assert " ".join(list_processes(ros_graph)[int(pid)]).startswith("- stock (replaced) ")


def test_missing_ptrace_capability_is_reported_for_root(ros_graph):
    """Root in a new user namespace cannot read the processes outside it."""
    command = ["unshare", "--map-root-user", ros_graph.path, "processes"]
    stderr = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "this root user lacks CAP_SYS_PTRACE" in stderr
