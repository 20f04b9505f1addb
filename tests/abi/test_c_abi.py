"""The C library as it is installed: its symbols, its header, its build, and a panic inside it."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from test_support.commands import capture_stdout, run_command, try_command

LIBRARY_FILE_NAME = "librmw_dds_common_rs.so"
SONAME = f"{LIBRARY_FILE_NAME}.0"
INCLUDE_DIRECTIVE = '#include "rmw_dds_common_rs.h"\n'


def read_dynamic_symbols(binary, *nm_options):
    output = capture_stdout(["nm", "--dynamic", *nm_options, binary])
    return {line.split()[-1] for line in output.splitlines()}


@pytest.fixture(scope="module")
def library_path(replacement):
    return replacement.prefix / "lib" / LIBRARY_FILE_NAME


@pytest.fixture(scope="module")
def exported_symbols(library_path):
    names = read_dynamic_symbols(library_path, "--defined-only")
    assert "rdc_graph_cache_init" in names
    return names


@pytest.fixture
def header_source(tmp_path):
    """A source file that includes the header, twice, and nothing else."""
    source = tmp_path / "includer"
    source.write_text(2 * INCLUDE_DIRECTIVE)
    return source


def test_the_library_is_installed_under_its_soname(library_path):
    objdump_output = capture_stdout(["objdump", "-p", library_path])
    assert re.findall(r"SONAME\s+(\S+)", objdump_output) == [SONAME]
    assert library_path.resolve().name == SONAME


def test_only_rdc_symbols_are_exported(exported_symbols):
    assert {name for name in exported_symbols if not name.startswith("rdc_")} == set()


def test_exports_equal_the_header_declarations(exported_symbols, compiler_flags, header_source):
    header = capture_stdout(["cc", "-xc", "-E", "-P", *compiler_flags, header_source])
    assert set(re.findall(r"\b(rdc_\w+(?=\()|rdc_library_for_\w+)", header)) == exported_symbols


def test_every_exported_function_is_used_by_a_harness(exported_symbols, build_directory):
    directory = build_directory / "rmw_dds_common" / "ffi_tests"
    used_symbols = set().union(*map(read_dynamic_symbols, directory.glob("ffi_*")))
    assert exported_symbols - used_symbols == set()


@pytest.mark.parametrize(("language", "standard"), [("c", "c11"), ("c++", "c++14")])
def test_the_header_compiles_standalone_without_warnings(
    compiler_flags, header_source, language, standard
):
    capture_stdout(
        ["cc", f"-x{language}", f"-std={standard}", "-fsyntax-only", *compiler_flags, header_source]
    )


@pytest.fixture(scope="module")
def cargo_setup(source_directory, build_directory):
    """Runs cargo on a copy of the package's target directory, so no dependency is rebuilt.

    If it used the original, the next build could install the artifacts of these tests.
    """
    original_directory = build_directory / "rmw_dds_common/cargo"
    target_directory = build_directory / "c-abi/cargo"
    if not target_directory.exists():
        shutil.copytree(original_directory, target_directory)
    options = ["--locked", "--release", "--package", "rmw_dds_common_rs", "--quiet"]
    options += ["--target-dir", target_directory]
    # The flags must equal those of cmake/rust.cmake, or cargo rebuilds everything.
    cargo_home = os.environ.get("CARGO_HOME") or Path.home() / ".cargo"
    for directory in (cargo_home, source_directory, original_directory):
        options += ["--config", f'build.rustflags=["--remap-path-prefix={directory}=."]']

    def run_cargo(command, features, env, *rustc_args):
        arguments = ["cargo", *command, *options, "--features", features, *rustc_args]
        return try_command(*arguments, cwd=source_directory, env=env, stderr=subprocess.PIPE)

    return run_cargo, target_directory


@pytest.mark.slow
def test_building_the_c_library_without_ros_reports_one_error(cargo_setup):
    run_cargo, _ = cargo_setup
    env = {name: value for name, value in os.environ.items() if name != "AMENT_PREFIX_PATH"}
    result = run_cargo(["build"], "ffi", env)
    assert result.returncode != 0
    # The first error is cargo's, and reports that the build script failed.
    _, message = re.findall(r"^\s*error.*", result.stderr, re.MULTILINE)
    assert "the C library needs ROS 2" in message
    assert "Source your ROS 2 installation, or run scripts/build" in message
    assert "panicked" not in result.stderr


@pytest.fixture(scope="module")
def forced_panic_env(cargo_setup, replacement, tmp_path_factory):
    """An environment that loads a library that panics on one topic name."""
    run_cargo, target_directory = cargo_setup
    # As in cmake/rust.cmake, bindgen reads the C++ headers of the compiler in use.
    search_paths = run_command("c++", "-xc++", "-E", "-v", os.devnull)
    include_directories = re.findall(r"^ (/\S*/c\+\+/\S*)$", search_paths, re.M)
    include_flags = [f"-isystem{path}" for path in include_directories]
    clang_args = f"{os.environ.get('BINDGEN_EXTRA_CLANG_ARGS', '')} {shlex.join(include_flags)}"
    result = run_cargo(
        ["rustc", "--lib", "--crate-type", "cdylib"],
        "ffi,forced-panic",
        {**os.environ, "BINDGEN_EXTRA_CLANG_ARGS": clang_args},
        *("--", "-C", f"link-arg=-Wl,-soname,{SONAME}"),
    )
    assert result.returncode == 0, result.stderr
    directory = tmp_path_factory.mktemp("forced-panic")
    shutil.copy(target_directory / "release" / LIBRARY_FILE_NAME, directory / SONAME)
    return replacement.env | {
        "LD_LIBRARY_PATH": f"{directory}:{replacement.env['LD_LIBRARY_PATH']}"
    }


@pytest.mark.slow
def test_c_calls_return_errors_after_a_panic(
    source_directory, compiler_flags, replacement, forced_panic_env, tmp_path
):
    program = tmp_path / "from_c"
    harness_directory = source_directory / "ffi_tests"
    sources = [harness_directory / "panic/from_c.c", *harness_directory.glob("support/*.c")]
    link_flags = ["-lrmw_dds_common_rs", "-lrmw", "-lrcutils"]
    command = ["cc", "-D_GNU_SOURCE", *compiler_flags, *sources, *link_flags, "-o", program]
    capture_stdout(command, replacement.env)
    assert capture_stdout([program], forced_panic_env).endswith("2 tests passed\n")


@pytest.mark.slow
def test_cpp_calls_return_errors_and_do_not_throw_after_a_panic(
    source_directory, compiler_flags, replacement, forced_panic_env, tmp_path
):
    program = tmp_path / "from_cpp"
    source = source_directory / "ffi_tests/panic/from_cpp.cpp"
    link_flags = ["-lrmw_dds_common", "-lrcutils"]
    capture_stdout(
        ["c++", "-std=c++17", *compiler_flags, source, *link_flags, "-o", program], replacement.env
    )

    result = try_command(program, env=forced_panic_env, stderr=subprocess.PIPE)
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == [
        "rt/before: added true, changes 1, query result 0",
        "forced panic: added false, changes 1, query result 1",
        "rt/after: added false, changes 1, query result 1",
        "nodes: 0 0",
    ]
    assert re.findall(r"^\[WARN\].*", result.stderr, re.MULTILINE)[0] == (
        "[WARN] [rmw_dds_common]: cannot add an endpoint: internal error (panic): forced panic"
    )
    # The installed library has no forced panic.
    assert "forced panic: added true" in capture_stdout([program], replacement.env)
