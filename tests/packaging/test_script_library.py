"""scripts/lib selects the underlay and the Rust toolchain, and isolates DDS traffic."""

import os
import shutil
from pathlib import Path

import pytest

from test_support.commands import try_command
from test_support.library import source_setup_script


@pytest.fixture
def run_script(source_directory):
    """Runs commands after sourcing scripts/lib/ros.sh. Returns the result and final environment."""

    def run_commands(commands, **variables):
        script = f'set -euo pipefail; source "$0"; {commands}; printf "\\0"; env -0'
        env = os.environ | {name: str(value) for name, value in variables.items()}
        result = try_command("bash", "-c", script, source_directory / "scripts/lib/ros.sh", env=env)
        return result, dict(entry.split("=", 1) for entry in result.stdout.split("\0")[1:-1])

    return run_commands


def create_prefix(prefix, package):
    index_directory = prefix / "share/ament_index/resource_index/packages"
    index_directory.mkdir(parents=True)
    (index_directory / package).touch()
    (prefix / "lib").mkdir()
    return prefix


def write_script(path, commands):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{commands}\n")
    path.chmod(0o755)


def create_toolchain(bin_directory, version):
    for name in ("cargo", "rustc"):
        write_script(bin_directory / name, f"echo {name} {version}")


@pytest.fixture
def run_ensure_rust(run_script, source_directory, tmp_path):
    """Runs ensure_rust in a checkout that requires Rust 9.100, with Rust 9.99 first on PATH."""
    (tmp_path / "cmake").mkdir()
    shutil.copy(source_directory / "cmake/find_rust.sh", tmp_path / "cmake")
    (tmp_path / "Cargo.toml").write_text('rust-version = "9.100"\n')
    create_toolchain(tmp_path / "first", "9.99.0")
    write_script(tmp_path / "first/rustup", "exit 1")
    return lambda: run_script(
        f"RDC_ROOT='{tmp_path}'; ensure_rust",
        PATH=f"{tmp_path}/first:{tmp_path}/second:{os.defpath}",
        CARGO_HOME=tmp_path / "cargo",
        RUSTUP_HOME=tmp_path,
    )


@pytest.mark.parametrize("bin_dir", ["second", "cargo/bin", "toolchains/stable-host/bin"])
def test_supported_rust_is_selected_over_an_older_one(run_ensure_rust, tmp_path, bin_dir):
    create_toolchain(tmp_path / bin_dir, "9.100.0")
    create_toolchain(tmp_path / "toolchains/nightly-host/bin", "9.102.0-nightly")
    _, env = run_ensure_rust()
    assert shutil.which("cargo", path=env["PATH"]) == str(tmp_path / bin_dir / "cargo")


def test_missing_rust_is_installed_with_rustup(run_ensure_rust, tmp_path):
    create_toolchain(tmp_path / "download/9.100-host/bin", "9.100.1")
    write_script(tmp_path / "first/rustup", 'cd "$RUSTUP_HOME" && mv download toolchains; echo $*')
    result, env = run_ensure_rust()
    assert "toolchain install 9.100 " in result.stdout
    assert env["RUSTUP_TOOLCHAIN"] == "9.100-host"


def test_failed_rust_installation_prints_instructions(run_ensure_rust):
    result, _ = run_ensure_rust()
    assert result.returncode == 1
    assert "run: rustup toolchain install 9.100" in result.stdout


def test_sourced_overlay_is_removed_from_the_environment(run_script, stock, replacement):
    _, env = run_script(
        "use_ros", **source_setup_script(replacement.prefix / "setup.bash", stock.env)
    )

    assert env["RDC_STOCK_PREFIX"] == str(stock.prefix)
    overlay_variables = [name for name, value in env.items() if str(replacement.prefix) in value]
    assert overlay_variables == ["RDC_INSTALL"]


def test_isolated_underlay_is_used_without_an_external_overlay(
    run_script, source_directory, tmp_path
):
    rmw_prefix = create_prefix(tmp_path / "ros/rmw", "rmw")
    stock_prefix = create_prefix(tmp_path / "ros/rmw_dds_common", "rmw_dds_common")
    overlay_prefix = create_prefix(tmp_path / "my overlay", "rmw_dds_common")
    (overlay_prefix / "lib/librmw_dds_common_rs.so").touch()

    _, env = run_script(
        "use_ros",
        ROS_DISTRO="humble",
        AMENT_PREFIX_PATH=f"{overlay_prefix}:{stock_prefix}:{rmw_prefix}",
        LD_LIBRARY_PATH=f"{overlay_prefix}/lib:{stock_prefix}/lib:{rmw_prefix}/lib",
    )

    assert env["RDC_UNDERLAY"] == str(rmw_prefix)
    assert env["RDC_STOCK_PREFIX"] == str(stock_prefix)
    assert env["RDC_INSTALL"] == str(source_directory / "install/humble")
    assert env["LD_LIBRARY_PATH"] == f"{stock_prefix}/lib:{rmw_prefix}/lib"


def test_distro_without_pinned_packages_must_be_sourced(run_script):
    result, _ = run_script("use_ros", ROS_DISTRO="humble", AMENT_PREFIX_PATH="")
    assert result.returncode == 1
    assert "source your own ROS 2 humble" in result.stdout


def test_incomplete_venv_is_recreated_and_complete_venv_is_reused(run_script, tmp_path):
    (tmp_path / "empty.txt").touch()
    write_script(tmp_path / "hook", 'echo run >>"$1/runs"; exit "$STATUS"')
    commands = 'RDC_REQUIREMENTS=$BASE; ensure_venv "$BASE/venv" empty "$BASE/hook"'

    results = [run_script(commands, BASE=tmp_path, STATUS=status)[0] for status in (1, 0, 1)]

    assert [result.returncode for result in results] == [1, 0, 0]
    assert (tmp_path / "venv/runs").read_text() == "run\n"


def test_nested_isolation_keeps_the_network_namespace(run_script):
    _, env = run_script("export NAMESPACE=$(run_isolated readlink /proc/self/ns/net)")
    assert env["NAMESPACE"] == str(Path("/proc/self/ns/net").readlink())


def test_isolation_without_namespaces_uses_an_unused_domain(run_script, tmp_path):
    write_script(tmp_path / "unshare", "exit 1")
    result, env = run_script(
        """run_isolated sh -c 'printf "\\0"; env -0'; exit""",
        PATH=f"{tmp_path}:{os.environ['PATH']}",
        RDC_ISOLATED="",
        ROS_DOMAIN_ID=0,
        ROS_AUTOMATIC_DISCOVERY_RANGE="SUBNET",
        ROS_STATIC_PEERS="127.0.0.2",
    )

    assert env["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
    assert "ROS_STATIC_PEERS" not in env
    assert 0 < int(env["ROS_DOMAIN_ID"]) <= 101
    assert f"unused domain {env['ROS_DOMAIN_ID']}" in result.stdout
