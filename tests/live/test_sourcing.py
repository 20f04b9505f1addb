"""Sourcing one file switches a prebuilt RMW to this library."""

import os
from dataclasses import replace

import pytest

from test_support.library import source_setup_script


@pytest.fixture
def clean_env():
    """An environment without ROS, except for the variables that restrict DDS to this host."""
    names = ("HOME", "ROS_AUTOMATIC_DISCOVERY_RANGE", "ROS_DOMAIN_ID", "ROS_LOCALHOST_ONLY")
    prefixes = tuple(os.environ["AMENT_PREFIX_PATH"].split(":"))
    directories = [path for path in os.get_exec_path() if not path.startswith(prefixes)]
    env = {name: os.environ[name] for name in names if name in os.environ}
    return env | {"PATH": ":".join(directories)}


@pytest.mark.slow
@pytest.mark.parametrize("shell", ["clean shell", "sourced underlay"])
def test_setup_bash_switches_a_prebuilt_rmw(shell, clean_env, start_peer, stock, replacement):
    env = clean_env if shell == "clean shell" else stock.env
    peer = start_peer(
        replace(replacement, env=source_setup_script(replacement.prefix / "setup.bash", env))
    )

    assert peer("get_graph", node=peer("create_node", name="switched"))["nodes"] == ["/switched"]
    prefix = replacement.prefix.resolve()
    overlay_files = {path.name for path in peer.loaded_paths if path.is_relative_to(prefix)}
    assert "librmw_dds_common.so" in overlay_files
    assert any(name.startswith("librmw_dds_common_rs.so") for name in overlay_files)
    assert "librmw_fastrtps_cpp.so" in {path.name for path in peer.loaded_paths} - overlay_files
