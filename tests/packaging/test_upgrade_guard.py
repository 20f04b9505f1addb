"""After stock changes under a built overlay, a new shell uses stock and prints a warning."""

import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from test_support.commands import run_command, try_command
from test_support.library import LIBRARY_FILE_NAME, Library

pytestmark = pytest.mark.packaging

HEADER_DIRECTORY = "include/rmw_dds_common/rmw_dds_common"
MESSAGE_DIRECTORY = "share/rmw_dds_common/msg"

# Packages that colcon sources before and after this one. Each overrides a library that rclpy loads.
OTHER_PACKAGES = {"before": "librcl_action.so", "sourced_after": "librcl_lifecycle.so"}


class Underlay:
    """Stock with a writable copy of its headers and messages."""

    def __init__(self, stock, prefix):
        self.prefix = prefix
        for directory in (HEADER_DIRECTORY, MESSAGE_DIRECTORY):
            shutil.copytree(stock.prefix / directory, prefix / directory)
        (prefix / "lib").symlink_to(stock.prefix / "lib")
        self.header = prefix / HEADER_DIRECTORY / "graph_cache.hpp"
        self.env = stock.env | {"AMENT_PREFIX_PATH": f"{prefix}:{stock.env['AMENT_PREFIX_PATH']}"}

    def change_layout(self):
        text = self.header.read_text()
        assert "data_readers_;" in text
        self.header.write_text(text.replace("data_readers_;", "data_readers_, data_services_;"))

    def replace_library(self):
        (self.prefix / "lib").unlink()
        (self.prefix / "lib").mkdir()
        (self.prefix / "lib" / LIBRARY_FILE_NAME).write_text("Recompiled")


@pytest.fixture
def underlay(stock, tmp_path):
    return Underlay(stock, tmp_path / "under lay")


@pytest.fixture(scope="module", params=["merged", "isolated"])
def overlay(request, replacement, stock, tmp_path_factory):
    """This package's install, in a colcon workspace that also has OTHER_PACKAGES."""
    workspace = tmp_path_factory.mktemp(request.param).resolve()
    install_dir, is_merged = workspace / "install", request.param == "merged"
    prefix = install_dir if is_merged else install_dir / "rmw_dds_common"
    for directory in ("lib", "share"):
        shutil.copytree(replacement.prefix / directory, prefix / directory, symlinks=True)
    for name, library in OTHER_PACKAGES.items():
        (workspace / "src" / name).mkdir(parents=True)
        (workspace / "src" / name / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.16)\nproject({name} NONE)\n"
            f'install(FILES "{Path(os.environ["RDC_UNDERLAY"], "lib", library)}" DESTINATION lib)\n'
        )
    run_command("colcon", "build", *["--merge-install"] * is_merged, env=stock.env, cwd=workspace)
    return Overlay(install_dir, prefix)


class Overlay:
    def __init__(self, install_dir, prefix):
        self.install_dir = install_dir
        self.prefix = prefix
        self.library = prefix / "lib" / LIBRARY_FILE_NAME

    def source_setup(self, env, shell="bash", setup_file="local_setup.bash"):
        """Returns the environment and stderr lines of a new shell that sources `setup_file`."""
        script = '. "$0" >&2 && env -0'
        result = try_command(
            shell, "-c", script, self.install_dir / setup_file, env=env, stderr=subprocess.PIPE
        )
        assert result.returncode == 0, result
        entries = (entry.split("=", 1) for entry in result.stdout.split("\0") if entry)
        return dict(entries), result.stderr.splitlines()

    def select_library(self, *arguments):
        """Returns the library that `source_setup` selects, and the number of warnings."""
        env, warnings = self.source_setup(*arguments)
        paths = (Path(entry, LIBRARY_FILE_NAME) for entry in env["LD_LIBRARY_PATH"].split(":"))
        return next(path for path in paths if path.exists()).resolve(), len(warnings)


def test_node_runs_on_stock_while_a_header_differs(overlay, underlay, stock, start_peer):
    def run_node(library):
        # start_peer fails if the process loads any other library.
        peer = start_peer(library)
        assert peer("get_graph", node=peer("create_node", name="guarded"))["nodes"] == ["/guarded"]
        peer.shut_down()
        return {path.name for path in peer.loaded_paths if path.is_relative_to(overlay.install_dir)}

    original_header = underlay.header.read_bytes()
    underlay.change_layout()
    env, (message,) = overlay.source_setup(underlay.env)
    assert f"stock in {underlay.prefix} has changed" in message
    assert f"overlay in {overlay.prefix} was built, so this shell uses stock. Rebuild" in message
    assert run_node(replace(stock, env=env)) == set(OTHER_PACKAGES.values())

    underlay.header.write_bytes(original_header)
    env, warnings = overlay.source_setup(underlay.env)
    assert warnings == []
    overlay_libraries = run_node(Library("ours", overlay.prefix, env))
    assert overlay_libraries >= {LIBRARY_FILE_NAME, *OTHER_PACKAGES.values()}


STOCK_EDITS = {
    "edited header": lambda prefix: (prefix / HEADER_DIRECTORY / "context.hpp").write_text(
        "// Edit\n"
    ),
    "added header": lambda prefix: (prefix / HEADER_DIRECTORY / "new.hpp").touch(),
    "removed header": lambda prefix: (prefix / HEADER_DIRECTORY / "qos.hpp").unlink(),
    "no headers": lambda prefix: shutil.rmtree(prefix / "include"),
    "edited message": lambda prefix: (prefix / MESSAGE_DIRECTORY / "Gid.msg").write_text(
        "uint8[32] data\n"
    ),
    "added message": lambda prefix: (prefix / MESSAGE_DIRECTORY / "New.msg").touch(),
}


@pytest.mark.parametrize("edit_name", STOCK_EDITS)
def test_any_header_or_message_change_selects_stock(overlay, underlay, stock, edit_name):
    STOCK_EDITS[edit_name](underlay.prefix)
    assert overlay.select_library(underlay.env) == (stock.path, 1)


def test_rebuild_of_the_same_stock_has_no_effect(overlay, underlay):
    initial_result = overlay.source_setup(underlay.env)
    for path in (underlay.prefix / HEADER_DIRECTORY).iterdir():
        os.utime(path, (0, 0))
    (underlay.prefix / HEADER_DIRECTORY / "msg/gid.hpp").write_text("// From a later generator\n")
    underlay.replace_library()

    assert overlay.source_setup(underlay.env) == initial_result
    assert overlay.select_library(underlay.env) == (overlay.library, 0)


def test_guard_changes_only_the_library_path(overlay, underlay):
    initial_env, _ = overlay.source_setup(underlay.env)
    underlay.change_layout()
    fallback_env, _ = overlay.source_setup(underlay.env)
    link_directory = overlay.prefix / "share/rmw_dds_common/upgrade_guard/stock"
    directories = fallback_env["LD_LIBRARY_PATH"].split(":")
    directories.remove(str(link_directory))
    assert fallback_env | {"LD_LIBRARY_PATH": ":".join(directories)} == initial_env


def test_sourcing_again_switches_to_stock_and_back(overlay, underlay, stock):
    original_header = underlay.header.read_bytes()
    overlay_env, _ = overlay.source_setup(underlay.env)
    underlay.change_layout()
    stock_env, _ = overlay.source_setup(overlay_env)
    assert overlay.select_library(overlay_env) == (stock.path, 1)
    assert overlay.source_setup(stock_env)[0]["LD_LIBRARY_PATH"] == stock_env["LD_LIBRARY_PATH"]

    underlay.header.write_bytes(original_header)
    assert overlay.source_setup(stock_env)[0]["LD_LIBRARY_PATH"] == overlay_env["LD_LIBRARY_PATH"]


def test_fallback_uses_a_relocated_stock(overlay, underlay):
    underlay.replace_library()
    underlay.change_layout()
    moved_library = underlay.prefix.resolve() / "lib" / LIBRARY_FILE_NAME
    assert overlay.select_library(underlay.env) == (moved_library, 1)


def test_overlay_is_used_when_there_is_no_stock(overlay, underlay):
    assert overlay.select_library(underlay.env | {"AMENT_PREFIX_PATH": ""}) == (overlay.library, 0)


@pytest.mark.parametrize("generator", ["colcon", "ament"])
def test_posix_shell_is_guarded_through_either_setup_file(overlay, underlay, stock, generator):
    setup_file, env = "local_setup.sh", underlay.env
    if generator == "ament":
        setup_file = overlay.prefix / "share/rmw_dds_common/local_setup.sh"
        env = env | {"AMENT_CURRENT_PREFIX": str(overlay.prefix)}
    assert overlay.select_library(env, "sh", setup_file) == (overlay.library, 0)
    underlay.change_layout()
    assert overlay.select_library(env, "sh", setup_file) == (stock.path, 1)
