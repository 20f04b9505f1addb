"""CMake rejects a platform on which this package cannot replace stock, and reports the cause."""

import os
import shutil
from pathlib import Path

import pytest

from test_support.commands import run_command, try_command

pytestmark = pytest.mark.packaging

# For each distro, a version of its rmw, and the distros whose headers contradict that version.
RMW_VERSIONS = {
    "humble": ("6.1.0", ["jazzy", "kilted", "lyrical", "rolling"]),
    "jazzy": ("7.3.0", ["humble", "lyrical", "rolling"]),
    "kilted": ("7.8.0", ["humble", "lyrical", "rolling"]),
    "lyrical": ("7.10.0", ["humble", "jazzy", "kilted"]),
    "rolling": ("7.11.0", ["humble", "jazzy", "kilted"]),
}


@pytest.fixture(scope="module")
def cmake_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("guards")


@pytest.fixture(scope="module")
def run_cmake(source_directory, cmake_directory):
    """Configures the package, asserts the outcome, and returns CMake's output as one line."""
    # Sharing one build directory saves compiler detection, so each run resets the cache entries.
    reset_args = ["-DCMAKE_CXX_FLAGS=", "-DCMAKE_PREFIX_PATH=", "-Urmw_DIR", "-URDC_*", "-URUSTC"]
    path_args = ["-S", source_directory, "-B", cmake_directory]
    command = ["cmake", *path_args, "-DBUILD_TESTING=OFF", *reset_args]
    run_command(*command)

    def configure_package(*arguments, expect_success=False, env=None):
        result = try_command(*command, *arguments, env=env)
        assert (result.returncode == 0) == expect_success, result.stdout
        return " ".join(result.stdout.split())

    return configure_package


def has_upgrade_guard(cmake_directory):
    hook_file = cmake_directory / "ament_cmake_environment_hooks/local_setup.dsv"
    return "upgrade_guard" in hook_file.read_text()


def create_fake_rmw(directory, version):
    """Wraps the real rmw to report `version`, and returns the CMake argument that selects it."""
    real_directory = Path(os.environ["RDC_UNDERLAY"], "share/rmw/cmake")
    (directory / "rmwConfig.cmake").write_text(
        f'set(rmw_DIR "{real_directory}")\ninclude("{real_directory}/rmwConfig.cmake")\n'
        f'unset(rmw_DIR)\nset(rmw_VERSION "{version}")\n'
    )
    return f"-Drmw_DIR={directory}"


class FakeStock:
    """This package's installed headers and messages, without the header that identifies it."""

    def __init__(self, install_prefix, prefix):
        self.prefix = prefix
        self.include_dir = prefix / "include/rmw_dds_common"
        self.cmake_argument = f"-DCMAKE_PREFIX_PATH={prefix}"
        for directory in ("include/rmw_dds_common", "share/rmw_dds_common/msg"):
            shutil.copytree(install_prefix / directory, prefix / directory)
        (self.include_dir / "rmw_dds_common_rs.h").unlink()

    def replace_text(self, file_name, old_text, new_text):
        (path,) = self.prefix.rglob(file_name)
        assert old_text in path.read_text()
        path.write_text(path.read_text().replace(old_text, new_text, 1))

    def build_library(self, definitions):
        source, library = self.prefix / "library.cpp", self.prefix / "lib/librmw_dds_common.so"
        source.write_text(f"namespace rmw_dds_common {{ {definitions} }}")
        library.parent.mkdir()
        run_command("c++", "-shared", "-fPIC", source, "-o", library)


@pytest.fixture
def fake_stock(replacement, tmp_path):
    return FakeStock(replacement.prefix, (tmp_path / "stock").resolve())


@pytest.mark.parametrize("version", ["3.3.1", "7.1.0", "7.12.0"])
def test_unknown_distro_is_rejected(run_cmake, tmp_path, version):
    output = run_cmake(create_fake_rmw(tmp_path, version))
    assert f"rmw {version} in" in output
    assert "is from an unsupported ROS 2 distro" in output


@pytest.mark.parametrize(
    ("name", "version"),
    [
        pytest.param(name, version, marks=pytest.mark.distros(*contradicting_distros))
        for name, (version, contradicting_distros) in RMW_VERSIONS.items()
    ],
)
def test_version_that_contradicts_the_headers_is_rejected(run_cmake, tmp_path, name, version):
    output = run_cmake(create_fake_rmw(tmp_path, version))
    assert f"disagree. Version {version} means {name}" in output


@pytest.mark.parametrize(
    ("argument", "expected_error"),
    [
        ("-DCMAKE_CXX_FLAGS=-D_GLIBCXX_USE_CXX11_ABI=0", "the old ABI (_GLIBCXX_USE_CXX11_ABI=0)"),
        ("-DCMAKE_CXX_FLAGS=-D_GLIBCXX_DEBUG", "debug mode (_GLIBCXX_DEBUG)"),
        ("-DCMAKE_CXX_FLAGS=-nostdinc++ -isystem {}", "a standard library other than libstdc++"),
        ("-DRDC_RUST_TARGET=sparc64-unknown-netbsd", "no standard library for the target sparc64"),
    ],
)
def test_unsupported_toolchain_is_rejected(run_cmake, tmp_path, argument, expected_error):
    (tmp_path / "cstddef").write_text("#define _LIBCPP_VERSION 180000\n")
    assert expected_error in run_cmake(argument.format(tmp_path))


def test_old_rust_is_skipped_on_path_and_rejected_as_an_option(run_cmake, tmp_path):
    for name in ("cargo", "rustc"):
        (tmp_path / name).write_text(f"#!/bin/sh\necho {name} 1.99.0\n")
        (tmp_path / name).chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert f"Building with {shutil.which('cargo')}" in run_cmake(expect_success=True, env=env)
    assert "rustc reports version '1.99.0'" in run_cmake(f"-DRUSTC={tmp_path}/rustc")


def test_real_stock_and_identical_copy_are_accepted(run_cmake, cmake_directory, fake_stock, stock):
    output = run_cmake(fake_stock.cmake_argument, expect_success=True)
    for prefix in (stock.prefix.resolve(), fake_stock.prefix):
        assert f"in {prefix} matches this package" in output
    assert has_upgrade_guard(cmake_directory)


# The file name, the old text, the new text, and the expected error.
MISMATCHES = {
    "extra map, as in stock 4.0.3": (
        "graph_cache.hpp",
        "  ParticipantToNodesMap participants_;",
        "  EntityGidToInfo extra_;\n  ParticipantToNodesMap participants_;",
        "offset of GraphCache::participants_ = ",
    ),
    "swapped members of the same size": (
        "context.hpp",
        "  rmw_publisher_t * pub;\n  rmw_subscription_t * sub;",
        "  rmw_subscription_t * sub;\n  rmw_publisher_t * pub;",
        "offset of Context::pub = ",
    ),
    "larger member within the same padding": (
        "context.hpp",
        "std::atomic_bool thread_is_running",
        "std::atomic_int thread_is_running",
        "size of Context::thread_is_running = 4 in stock, 1 in this package",
    ),
    "renamed member": ("context.hpp", "listener_thread_gc;", "other;", "listener_thread_gc"),
    "changed message": ("NodeEntitiesInfo.msg", "<=256", "<=255", "NodeEntitiesInfo.msg: stock"),
}


@pytest.mark.parametrize("mismatch", MISMATCHES)
def test_stock_with_different_layout_is_rejected(run_cmake, fake_stock, mismatch):
    *edit_arguments, expected_error = MISMATCHES[mismatch]
    fake_stock.replace_text(*edit_arguments)
    output = run_cmake(fake_stock.cmake_argument)
    assert f"in {fake_stock.prefix} differs from this package" in output
    assert expected_error in output


def test_stock_with_additional_api_is_rejected(run_cmake, fake_stock):
    (fake_stock.include_dir / "rmw_dds_common/extra.hpp").touch()
    fake_stock.build_library(
        "void extra() {}"
        "struct GraphCache { void clear_on_change_callback(); void remove_writer(int) const; };"
        "void GraphCache::clear_on_change_callback() {}"
        "void GraphCache::remove_writer(int) const {}"
    )
    output = run_cmake(fake_stock.cmake_argument)
    assert "missing header rmw_dds_common/extra.hpp" in output
    assert "missing function rmw_dds_common::extra()" in output
    assert "missing function rmw_dds_common::GraphCache::remove_writer(int) const" in output
    assert "clear_on_change_callback" not in output


def test_allowed_mismatch_is_a_warning(run_cmake, cmake_directory, fake_stock):
    fake_stock.build_library("void extra() {}")
    option = "-DRDC_ALLOW_STOCK_MISMATCH=ON"
    output = run_cmake(fake_stock.cmake_argument, option, expect_success=True)
    assert "CMake Warning" in output
    assert "missing function rmw_dds_common::extra()" in output
    # The RMWs are then built against this package, so a fallback to stock would corrupt them.
    assert not has_upgrade_guard(cmake_directory)


def test_install_of_this_package_is_not_treated_as_stock(run_cmake, fake_stock, stock):
    fake_stock.build_library("void extra() {}")
    (fake_stock.include_dir / "rmw_dds_common_rs.h").touch()
    output = run_cmake(fake_stock.cmake_argument, expect_success=True)
    assert str(fake_stock.prefix) not in output
    assert f"in {stock.prefix.resolve()} matches this package" in output


def test_stock_is_optional(run_cmake, stock, tmp_path):
    # tmp_path links to everything in stock's prefix except stock's headers.
    (tmp_path / "include").mkdir()
    for entry in (*stock.prefix.iterdir(), *(stock.prefix / "include").iterdir()):
        relative_path = entry.relative_to(stock.prefix)
        if str(relative_path) not in ("include", "include/rmw_dds_common"):
            (tmp_path / relative_path).symlink_to(entry)
    env = os.environ | {
        name: os.environ.get(name, "").replace(str(stock.prefix), str(tmp_path))
        for name in ("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH")
    }
    assert "No stock rmw_dds_common is installed" in run_cmake(expect_success=True, env=env)
