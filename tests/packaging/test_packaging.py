"""The package builds, installs and runs from a git clone and from a source archive.

Both contain the last commit, not the working tree. These tests have no network access, so
scripts/archive needs a previous `cargo fetch`.
"""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from test_support.commands import capture_stdout, run_command, run_pkg_config, try_command
from test_support.library import Library
from test_support.peer import get_endpoint_nodes, wait_until_equal
from tests.packaging.file_tree import snapshot_tree

pytestmark = pytest.mark.packaging

# The other tests run the optimized Rust library. These builds test only the packaging.
UNOPTIMIZED_BUILD_ENV = {"CARGO_PROFILE_RELEASE_LTO": "off", "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0"}


def build_relocated_install(workspace, extra_env, layout_options, *cmake_options):
    """Builds and tests `workspace`, moves its install directory, and deletes the workspace."""
    env = os.environ | UNOPTIMIZED_BUILD_ENV | extra_env
    initial_snapshot = snapshot_tree(workspace / "src")
    options = [*layout_options, "--cmake-args", *cmake_options]
    build_output = run_command("colcon", "build", *options, env=env, cwd=workspace)
    test_result = try_command(
        *("colcon", "test", *layout_options, "--return-code-on-test-failure"),
        *("--event-handlers", "console_direct+", "--ctest-args", "-R", "^cpp$"),
        env=env,
        cwd=workspace,
    )
    source_changes = initial_snapshot.items() ^ snapshot_tree(workspace / "src").items()

    install_directory = (workspace / "install").rename(workspace.parent / "moved")
    shutil.rmtree(workspace)
    prefix = install_directory if layout_options else install_directory / "rmw_dds_common"
    cargo_home = Path(env.get("CARGO_HOME", Path.home() / ".cargo"))
    return SimpleNamespace(
        library=Library("ours", prefix, Library.from_overlay(install_directory).env),
        build_paths=(workspace / "src", workspace / "build", cargo_home),
        build_output=build_output,
        source_changes=source_changes,
        test_result=test_result,
    )


@pytest.fixture(scope="module")
def git_build(source_directory, tmp_path_factory):
    """An isolated install, built without tests and without ros_graph."""
    workspace = tmp_path_factory.mktemp("git").resolve() / "workspace"
    run_command("git", "clone", source_directory.as_uri(), workspace / "src/rmw_dds_common")
    return build_relocated_install(workspace, {}, [], "-DBUILD_TESTING=OFF", "-DRDC_ROS_GRAPH=OFF")


@pytest.fixture(scope="module")
def archive_build(source_directory, tmp_path_factory):
    """A merged install, built from the vendored crates alone and without GoogleTest."""
    directory = tmp_path_factory.mktemp("archive").resolve()
    archive = capture_stdout([source_directory / "scripts/archive", directory]).strip()
    workspace = directory / "workspace"
    (workspace / "src").mkdir(parents=True)
    run_command("tar", "--extract", "--file", archive, "--directory", workspace / "src")
    # CARGO_NET_OFFLINE applies even where network namespaces are unavailable.
    offline_env = {"CARGO_HOME": str(directory / "empty"), "CARGO_NET_OFFLINE": "true"}
    disable_gtest_flag = "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON"
    return build_relocated_install(workspace, offline_env, ["--merge-install"], disable_gtest_flag)


@pytest.fixture(params=["git_build", "archive_build"])
def build_result(request):
    return request.getfixturevalue(request.param)


def test_build_writes_nothing_to_stderr_or_to_the_source_tree(build_result):
    assert "stderr" not in build_result.build_output
    assert build_result.source_changes == set()


def test_install_contains_no_source_or_build_path(build_result):
    paths = [bytes(path) for path in build_result.build_paths]
    files = [file for file in build_result.library.prefix.rglob("*") if file.is_file()]
    assert build_result.library.path in files
    assert [file for file in files if any(path in file.read_bytes() for path in paths)] == []


def test_relocated_install_discovers_a_live_graph(build_result, start_peer):
    talker, listener = start_peer(build_result.library), start_peer(build_result.library)
    talker("create_publisher", node=talker("create_node", name="talker"), topic="/packaged")
    node = listener("create_node", name="listener")

    wait_until_equal(
        lambda: get_endpoint_nodes(listener("get_graph", node=node), "/packaged", "publishers"),
        ["/talker"],
    )
    assert build_result.library.path.with_name("librmw_dds_common_rs.so.0") in listener.loaded_paths


@pytest.mark.parametrize("build_tool", ["cmake", "pkg-config"])
def test_c_program_builds_against_the_relocated_install(
    build_result, build_tool, source_directory, tmp_path
):
    env, prefix = build_result.library.env, build_result.library.prefix
    program, example_directory = tmp_path / "example", source_directory / "tests/abi/released"
    # Without the released headers in its directory, the example includes the installed ones.
    for name in ("CMakeLists.txt", "example.c"):
        shutil.copy(example_directory / name, tmp_path)
    if build_tool == "cmake":
        run_command("cmake", ".", env=env, cwd=tmp_path)
        run_command("cmake", "--build", tmp_path, env=env)
    else:
        assert Path(*run_pkg_config(env, "--variable=prefix")).resolve() == prefix
        flags = run_pkg_config(env, "--cflags", "--libs")
        run_command("cc", "-std=c11", f"{program}.c", *flags, "-o", program, env=env)
    assert run_command(program, env=env) == (example_directory / "example.txt").read_text()
    assert f"{prefix}/lib/librmw_dds_common_rs" in run_command("ldd", program, env=env)


def test_cpp_package_finds_the_relocated_install(build_result, source_directory, tmp_path):
    project = source_directory / "tests/packaging/consumers/exports"
    output = run_command("cmake", "-S", project, "-B", tmp_path, env=build_result.library.env)
    assert f"({build_result.library.prefix}/share/rmw_dds_common/cmake)" in output


def test_ros_graph_is_on_path_unless_disabled(archive_build, git_build, start_peer):
    library = archive_build.library
    assert shutil.which("ros_graph", path=library.env["PATH"]) == f"{library.prefix}/bin/ros_graph"
    start_peer(library)("create_node", name="packaged")
    assert capture_stdout(["ros_graph", "nodes"], library.env) == "/packaged\n"
    assert list(git_build.library.prefix.rglob("*ros_graph*")) == []


def test_colcon_test_runs_nothing_when_testing_is_disabled(git_build):
    assert git_build.test_result.returncode == 0, git_build.test_result.stdout
    assert "Start" not in git_build.test_result.stdout.replace("Starting >>>", "")


def test_colcon_test_reports_missing_googletest(archive_build):
    assert archive_build.test_result.returncode != 0
    assert "GoogleTest was not found" in archive_build.test_result.stdout
