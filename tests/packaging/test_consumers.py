"""Other packages build on this one as they do on stock, in each CMake style and C++ standard."""

import json
import os
import re
from pathlib import Path

import pytest

from test_support.commands import run_command, run_pkg_config

CONSUMER_DIRECTORY = "tests/packaging/consumers/connext_like"
# Only the rmw of Humble or Jazzy can compile Humble's variant of the code.
HUMBLE_FLAG = "-DRDC_CHECK_HUMBLE_SURFACE"
DISTRO_MARKER = pytest.mark.distros("humble", "jazzy")


@pytest.mark.slow
@pytest.mark.parametrize("link_style", ["modern_target", "ament_dependency", "variables"])
def test_connext_calls_work_in_each_link_style(build_project, replacement, link_style, tmp_path):
    program = build_project(CONSUMER_DIRECTORY, "connext_consumer", replacement) / link_style
    run_command(program, tmp_path, env=replacement.env)
    ldd_output = run_command("ldd", program, env=replacement.env)
    loaded_paths = {Path(path) for path in re.findall(r"/\S*/librmw_dds_common\S*", ldd_output)}
    assert replacement.path in loaded_paths
    assert {path.parent for path in loaded_paths} == {replacement.path.parent}


@pytest.mark.slow
def test_every_cmake_target_and_variable_of_stock_is_exported(build_project, stock, replacement):
    def list_exports(library):
        project = "tests/packaging/consumers/exports"
        directory = build_project(project, f"exports_{library.name}", library)
        return set((directory / "exports.txt").read_text().splitlines())

    expected, actual = list_exports(stock), list_exports(replacement)
    assert "target rmw_dds_common::rmw_dds_common_library" in expected
    assert "target rmw_dds_common::rs" in actual - expected
    assert expected - actual == set()


@pytest.mark.parametrize("message", ["Gid", "NodeEntitiesInfo", "ParticipantEntitiesInfo"])
@pytest.mark.distros(excluding="humble")
def test_message_type_hashes_match_stock(stock, replacement, message):
    def read_hashes(library):
        description_path = library.prefix / f"share/rmw_dds_common/msg/{message}.json"
        entries = json.loads(description_path.read_text())["type_hashes"]
        return {entry["type_name"]: entry["hash_string"] for entry in entries}

    assert read_hashes(stock)[f"rmw_dds_common/msg/{message}"].startswith("RIHS01_")
    assert read_hashes(replacement) == read_hashes(stock)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("relative_dir", "flags"),
    [
        pytest.param(f"{CONSUMER_DIRECTORY}/src", ["-std=c++14", HUMBLE_FLAG], marks=DISTRO_MARKER),
        pytest.param("shim", ["-std=c++17", HUMBLE_FLAG], marks=DISTRO_MARKER),
        (f"{CONSUMER_DIRECTORY}/src", ["-std=c++20"]),
    ],
)
def test_sources_compile_with_every_installed_header(
    source_directory, replacement, relative_dir, flags
):
    include_directory = replacement.prefix / "include/rmw_dds_common"
    headers = [*include_directory.glob("*.h"), *include_directory.glob("rmw_dds_common/*.h*")]
    sources = sorted((source_directory / relative_dir).glob("*.cpp"))
    assert headers and sources
    system_includes = [
        f"-isystem{directory}"
        for prefix in os.environ["AMENT_PREFIX_PATH"].split(":")
        for pattern in ("rosidl_runtime_cpp", "rosidl_typesupport_introspection_c*")
        for directory in Path(prefix, "include").glob(pattern)
    ]
    run_command(
        *("c++", "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *flags),
        *(*run_pkg_config(replacement.env, "--cflags"), *system_includes),
        *(f"-include{path}" for path in [*sorted(headers), *sources]),
        *("-xc++", os.devnull),
    )
