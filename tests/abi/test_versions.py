"""Version reporting, and the link-time and load-time checks of the GID size."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from test_support.commands import run_command, try_command

SONAME = "librmw_dds_common_rs.so.0"
PROGRAM_SOURCE = """
#include <stdio.h>
#include "rmw_dds_common_rs.h"
int main(void)
{
  printf("%d.%d.%d %d\\n", RDC_VERSION_MAJOR, RDC_VERSION_MINOR, RDC_VERSION_PATCH,
    (int)rdc_version());
  return 0;
}
"""


@pytest.fixture(scope="module")
def version(source_directory):
    return ElementTree.parse(source_directory / "package.xml").findtext("version")


@pytest.fixture
def source_path(tmp_path):
    path = tmp_path / "program.c"
    path.write_text(PROGRAM_SOURCE)
    return path


def test_header_library_and_manifest_versions_are_equal(
    source_directory, replacement, compiler_flags, source_path, version
):
    major, minor, patch = map(int, version.split("."))
    program, env = source_path.with_suffix(""), replacement.env
    run_command("cc", *compiler_flags, source_path, "-lrmw_dds_common_rs", "-o", program, env=env)
    assert run_command(program, env=env) == f"{version} {major * 10000 + minor * 100 + patch}\n"
    pkg_config_output = run_command("pkg-config", "--modversion", "rmw_dds_common_rs", env=env)
    assert pkg_config_output.strip() == version
    assert f'\nversion = "{version}"\n' in (source_directory / "Cargo.toml").read_text()


def test_cmake_finds_this_version_and_rejects_later_ones(replacement, version, tmp_path):
    major, minor, patch = map(int, version.split("."))
    later_versions = [f"{major}.{minor}.{patch + 1}", f"{major}.{minor + 1}", f"{major + 1}"]
    version_specs = [*later_versions, f"{major}.{minor}", f"{version} EXACT"]
    lines = ["cmake_minimum_required(VERSION 3.16)", "project(user C CXX)"]
    for spec in version_specs:
        lines.append(f"find_package(rmw_dds_common_rs {spec} QUIET)")
        lines.append(f'message("{spec}: ${{rmw_dds_common_rs_FOUND}}")')
    (tmp_path / "CMakeLists.txt").write_text("\n".join(lines))
    cmake_output = run_command("cmake", ".", env=replacement.env, cwd=tmp_path)
    found_by_spec = dict(re.findall(r"^(\d.*): (\w*)$", cmake_output, re.M))
    assert found_by_spec == {spec: "0" if spec in later_versions else "1" for spec in version_specs}


def format_marker_symbol(gid_size):
    return f"rdc_library_for_{gid_size}_byte_gids"


@pytest.fixture
def gid_sizes(distro):
    """The GID size of this distro, and that of the other distros."""
    return (24, 16) if distro == "humble" else (16, 24)


@pytest.fixture
def other_distro_dir(gid_sizes, tmp_path):
    """A directory with rmw's types.h and a stub library, both for the other GID size."""
    directory = tmp_path / "other"
    (directory / "rmw").mkdir(parents=True)
    header_text = (Path(os.environ["RDC_UNDERLAY"]) / "include/rmw/rmw/types.h").read_text()
    header_text, replacement_count = re.subn(
        r"(#define RMW_GID_STORAGE_SIZE) \d+", rf"\1 {gid_sizes[1]}", header_text
    )
    assert replacement_count == 1
    (directory / "rmw/types.h").write_text(header_text)
    stub_source = directory / "library.c"
    stub_source.write_text(
        f"const char {format_marker_symbol(gid_sizes[1])}; int rdc_version(void) {{return 0;}}"
    )
    run_command(
        "cc", "-shared", "-fPIC", f"-Wl,-soname,{SONAME}", stub_source, "-o", directory / SONAME
    )
    return directory


@pytest.mark.parametrize(
    "options",
    [
        ["-xc", "-O0"],
        ["-xc", "-O2", "-fdata-sections", "-Wl,--gc-sections,--as-needed", "-flto"],
        ["-xc++", "-O2", "-fdata-sections", "-Wl,--gc-sections,--as-needed"],
        ["-xc", "-O2", "-fPIC"],
    ],
    ids=" ".join,
)
def test_linker_and_loader_reject_a_library_for_another_gid_size(
    replacement, compiler_flags, source_path, gid_sizes, other_distro_dir, options
):
    installed_library = replacement.prefix / "lib" / SONAME
    program = source_path.with_suffix("")
    cases = [
        (gid_sizes[0], [], installed_library, other_distro_dir / SONAME),
        (gid_sizes[1], [f"-I{other_distro_dir}"], other_distro_dir / SONAME, installed_library),
    ]
    for gid_size, include_flags, matching_library, other_library in cases:
        flags = [*include_flags, *compiler_flags, *options]
        link_command = ["cc", *flags, source_path, "-xnone", "-o", program]
        result = try_command(*link_command, other_library, env=replacement.env)
        assert result.returncode != 0
        assert format_marker_symbol(gid_size) in result.stdout

        run_command(*link_command, matching_library, env=replacement.env)
        search_path = replacement.env["LD_LIBRARY_PATH"]
        matching_env, other_env = (
            {**replacement.env, "LD_LIBRARY_PATH": f"{library.parent}:{search_path}"}
            for library in (matching_library, other_library)
        )
        run_command(program, env=matching_env)
        result = try_command(program, env=other_env)
        assert result.returncode == 127
        assert f"undefined symbol: {format_marker_symbol(gid_size)}" in result.stdout
