"""The package that scripts/package writes, in a chroot with a mock package of stock."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from test_support.commands import capture_stdout, run_command, try_command
from test_support.library import LIBRARY_FILE_NAME, Library
from test_support.peer import wait_until_equal
from tests.packaging.debian.scratch_root import ScratchRoot

pytestmark = pytest.mark.packaging

# Paths under lib/ of the package's libraries and of stock's diverted library.
CORE_PATH = "librmw_dds_common_rs.so.0"
SHIM_PATH = f"rmw_dds_common_rs/{LIBRARY_FILE_NAME}"
DIVERTED_STOCK_PATH = f"rmw_dds_common_rs/stock/{LIBRARY_FILE_NAME}"


def get_control_field(package, name):
    return run_command("dpkg-deb", "--field", package, name).strip()


def build_package(package_directory):
    package = package_directory.with_name(f"{package_directory.name}.deb")
    run_command("dpkg-deb", "--root-owner-group", "-Znone", "--build", package_directory, package)
    return package


def append_marker(library, text):
    """Appends a marker that identifies the file and does not affect loading it."""
    with library.open("ab") as file:
        file.write(text.encode())


def has_marker(library, text):
    return library.read_bytes().endswith(text.encode())


@pytest.fixture(scope="module")
def prefix(distro):
    return f"/opt/ros/{distro}"


@pytest.fixture(scope="module")
def package(source_directory, tmp_path_factory):
    """The file that scripts/package writes."""
    directory = tmp_path_factory.mktemp("dist").resolve()
    output = capture_stdout([source_directory / "scripts/package", directory])
    (package,) = directory.iterdir()
    assert output == f"{package}\n"
    return package


@pytest.fixture(scope="module")
def stock_version(stock):
    return ElementTree.parse(stock.prefix / "share/rmw_dds_common/package.xml").findtext("version")


@pytest.fixture(scope="module")
def next_version(stock_version):
    release_version, _, patch = stock_version.rpartition(".")
    return f"{release_version}.{int(patch) + 1}"


@pytest.fixture
def build_later_package(package, prefix, stock_version, tmp_path):
    """Repacks `package` with a later version and marked libraries, for stock `required_version`."""

    def create_package(required_version=stock_version):
        package_directory = tmp_path / f"package_for_{required_version}"
        run_command("dpkg-deb", "--raw-extract", package, package_directory)
        control_path = package_directory / "DEBIAN/control"
        text = re.sub(r"(?m)^Version: .*", r"\g<0>.1", control_path.read_text())
        control_path.write_text(text.replace(stock_version, required_version))
        (package_directory / "DEBIAN/md5sums").unlink()
        for name in (SHIM_PATH, CORE_PATH):
            append_marker(package_directory / f".{prefix}/lib" / name, "upgraded")
        return build_package(package_directory)

    return create_package


@pytest.fixture(scope="module")
def build_stock_package(package, stock, distro, prefix, tmp_path_factory):
    """Builds a mock of ROS's package with stock's real libraries, marked with its version."""
    name = f"ros-{distro}-rmw-dds-common"
    # It also provides the other ROS and system dependencies.
    entries = get_control_field(package, "Depends").split(",")
    dependencies = {entry.split()[0] for entry in entries} - {name}
    assert dependencies >= {f"ros-{distro}-rcl", "libc6", "libstdc++6"}
    provides_field = ", ".join(f"{dependency} (= 99)" for dependency in dependencies)

    def create_package(version):
        package_directory = tmp_path_factory.mktemp("stock") / version
        (package_directory / "DEBIAN").mkdir(parents=True)
        (package_directory / f".{prefix}/lib").mkdir(parents=True)
        for library in (stock.prefix / "lib").glob("librmw_dds_common*.so"):
            shutil.copy(library, package_directory / f".{prefix}/lib")
        append_marker(package_directory / f".{prefix}/lib" / LIBRARY_FILE_NAME, version)
        (package_directory / "DEBIAN/control").write_text(
            f"Package: {name}\nVersion: {version}\nArchitecture: all\n"
            f"Maintainer: Nobody\nProvides: {provides_field}\nDescription: A mock\n"
        )
        return build_package(package_directory)

    return create_package


@pytest.fixture
def chroot(
    build_directory, build_project, stock, replacement, prefix, build_stock_package, stock_version
):
    """A chroot with stock, the ROS libraries that the package needs, and the test programs."""
    # Not under /tmp, which is often mounted nosuid, which disables file capabilities.
    chroot = ScratchRoot(build_directory / "scratch_root")
    chroot.install_packages(build_stock_package(f"{stock_version}-1"))

    program_directory = build_project(
        "tests/packaging/debian", "debian", stock, f"-DROS_PREFIX={prefix}"
    )
    for name in ("no_path", "rpath", "runpath"):
        shutil.copy(program_directory / name, chroot / "opt")
        shutil.copy(program_directory / name, chroot / f"opt/{name}_with_capability")
        run_command("setcap", "cap_sys_nice+ep", chroot / f"opt/{name}_with_capability")

    binaries = (
        program_directory / "runpath",
        replacement.path,
        replacement.prefix / "bin/ros_graph",
    )
    dependencies = re.findall(r"=> (/\S+)", capture_stdout(["ldd", *binaries], replacement.env))
    for path in map(Path, set(dependencies)):
        is_system_library = path.resolve().is_relative_to("/usr")
        if not is_system_library and not path.name.startswith("librmw_dds_common"):
            shutil.copy(path, chroot / f"{prefix}/lib")
    yield chroot
    shutil.rmtree(chroot.directory)


@pytest.fixture
def check_programs(chroot, prefix):
    """Asserts that an unprivileged user's programs load `library` by every search method."""

    def check_library(library):
        def run_program(name, *variables):
            return chroot.run_command(*variables, f"/opt/{name}", drop_root=True)

        plain_output = f"{library}, 1 node, user, plain\n"
        secure_output = f"{library}, 1 node, user, secure\n"
        assert run_program("no_path", f"LD_LIBRARY_PATH={prefix}/lib") == plain_output
        for name in ("rpath", "runpath"):
            assert run_program(name) == plain_output
            assert run_program(f"{name}_with_capability") == secure_output

    return check_library


def test_package_is_active_from_install_through_upgrades_until_removal(
    chroot, check_programs, package, build_later_package, build_stock_package, stock_version, prefix
):
    package_name, library_directory = (
        get_control_field(package, "Package"),
        chroot / f"{prefix}/lib",
    )
    initial_snapshot = chroot.snapshot_files(), chroot.run_command("dpkg-query", "--list")
    check_programs("stock")

    chroot.install_packages(package)
    check_programs("ours")
    assert chroot.run_command("dpkg", "--verify", package_name) == ""
    release_version = get_control_field(package, "Version").partition("-")[0]
    command = (f"LD_LIBRARY_PATH={prefix}/lib", f"{prefix}/bin/ros_graph", "--version")
    assert chroot.run_command(*command) == f"ros_graph {release_version}\n"

    chroot.install_packages(build_later_package())
    check_programs("ours")
    assert has_marker(library_directory / LIBRARY_FILE_NAME, "upgraded")
    assert has_marker(library_directory / CORE_PATH, "upgraded")

    # A rebuild of the same stock, as in each ROS package sync, then the original build.
    for version in (f"{stock_version}-2noble.20990101.000000", f"{stock_version}-1"):
        chroot.install_packages(build_stock_package(version))
        check_programs("ours")
        assert has_marker(library_directory / DIVERTED_STOCK_PATH, version)

    chroot.run_command("dpkg", "--remove", package_name)
    check_programs("stock")
    assert chroot.run_command("dpkg-divert", "--list") == ""
    assert (chroot.snapshot_files(), chroot.run_command("dpkg-query", "--list")) == initial_snapshot


def test_program_that_uses_ldconfig_loads_the_active_library(chroot, package, prefix):
    def get_loaded_library():
        return chroot.run_command("/opt/no_path_with_capability", drop_root=True).partition(",")[0]

    (chroot / "etc/ld.so.conf").write_text(f"{prefix}/lib\n")
    chroot.run_command("ldconfig")
    chroot.install_packages(package)
    assert get_loaded_library() == "ours"
    chroot.run_command("ldconfig")
    assert get_loaded_library() == "ours"
    chroot.run_command("dpkg", "--remove", get_control_field(package, "Package"))
    assert get_loaded_library() == "stock"


def test_later_stock_conflicts_with_the_installed_package(
    chroot, check_programs, package, build_later_package, build_stock_package, next_version, prefix
):
    next_stock_package = build_stock_package(f"{next_version}-1")
    chroot.install_packages(package)
    initial_snapshot = chroot.snapshot_files()
    result = chroot.try_install_packages(next_stock_package)
    assert result.returncode != 0
    assert "conflicting packages" in result.stdout
    assert chroot.snapshot_files() == initial_snapshot

    # With a package that was built for it, both upgrade, and removal restores the new stock.
    chroot.install_packages(build_later_package(next_version), next_stock_package)
    check_programs("ours")
    chroot.run_command("dpkg", "--remove", get_control_field(package, "Package"))
    check_programs("stock")
    assert has_marker(chroot / f"{prefix}/lib" / LIBRARY_FILE_NAME, f"{next_version}-1")


@pytest.mark.parametrize("is_upgrade", [False, True], ids=["install", "upgrade"])
def test_forced_install_on_earlier_stock_keeps_stock_active(
    chroot, check_programs, package, build_later_package, next_version, is_upgrade
):
    initial_snapshot = chroot.snapshot_files()
    if is_upgrade:
        chroot.install_packages(package)
    result = chroot.try_install_packages(build_later_package(next_version))
    assert "dependency problems" in result.stdout
    check_programs("stock")
    chroot.run_command("dpkg", "--remove", get_control_field(package, "Package"))
    assert chroot.snapshot_files() == initial_snapshot


def test_install_on_later_stock_fails(chroot, package, build_stock_package, next_version):
    chroot.install_packages(build_stock_package(f"{next_version}-1"))
    initial_snapshot = chroot.snapshot_files()
    assert "conflicting packages" in chroot.try_install_packages(package).stdout
    assert chroot.snapshot_files() == initial_snapshot


def test_packaged_libraries_interoperate_with_stock(package, prefix, stock, start_peer, tmp_path):
    run_command("dpkg-deb", "--extract", package, tmp_path)
    install_prefix = (tmp_path / f".{prefix}").resolve()
    (install_prefix / "lib" / LIBRARY_FILE_NAME).symlink_to(SHIM_PATH)
    search_path = f"{install_prefix}/lib:{stock.env['LD_LIBRARY_PATH']}"
    env = stock.env | {"LD_LIBRARY_PATH": search_path}
    peer = start_peer(Library("ours", install_prefix, env))
    peers = (peer, start_peer(stock))
    nodes = {process: process("create_node", name=process.library.name) for process in peers}

    wait_until_equal(
        lambda: [sorted(process("get_graph", node=nodes[process])["nodes"]) for process in peers],
        [["/ours", "/stock"]] * 2,
    )
    loaded_names = {path.name for path in peer.loaded_paths if path.is_relative_to(install_prefix)}
    assert loaded_names == {LIBRARY_FILE_NAME, CORE_PATH}
    output = capture_stdout([install_prefix / "bin/ros_graph", "nodes"], peer.library.env)
    assert output == "/ours\n/stock\n"


def test_invalid_argument_prints_usage(source_directory):
    result = try_command(source_directory / "scripts/package", "--unknown")
    assert result.returncode == 1
    assert "usage: scripts/package" in result.stdout
