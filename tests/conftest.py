"""Fixtures shared by the Python tests, which scripts/test runs after scripts/build."""

import os
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from test_support import cmake
from test_support.library import Library
from test_support.peer import Peer
from tests.support import sanitizers
from tests.support.cyclone import start_cyclone_participant


def _get_required_variable(name):
    if not os.environ.get(name):
        pytest.fail(f"{name} is not set: use scripts/test, on a ROS that has stock", pytrace=False)
    return os.environ[name]


def _matches_distro(marker):
    distro = _get_required_variable("ROS_DISTRO")
    return distro != marker.kwargs.get("excluding") and (not marker.args or distro in marker.args)


def pytest_collection_modifyitems(config, items):
    """Deselects the tests whose `distros` marker excludes the current distro."""
    deselected_items = [
        item for item in items if not all(map(_matches_distro, item.iter_markers("distros")))
    ]
    config.hook.pytest_deselected(items=deselected_items)
    items[:] = [item for item in items if item not in deselected_items]


def pytest_sessionfinish(session):
    """Fails the run if any test was skipped or expected to fail."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter.stats.keys() & {"skipped", "xfailed"}:
        reporter.write_line("\nerror: no test may be skipped or expected to fail", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def distro():
    return _get_required_variable("ROS_DISTRO")


@pytest.fixture(scope="session")
def source_directory():
    """The root directory of the checkout."""
    return Path(_get_required_variable("RDC_ROOT"))


@pytest.fixture(scope="session")
def build_directory():
    return Path(_get_required_variable("RDC_BUILD"))


@pytest.fixture(scope="session")
def stock():
    """The underlay's library: `.prefix`, `.path`, and the `.env` in which programs load it."""
    return Library.from_underlay(Path(_get_required_variable("RDC_STOCK_PREFIX")))


@pytest.fixture(scope="session")
def replacement():
    """This package's installed library, with the same attributes as `stock`."""
    return Library.from_overlay(Path(_get_required_variable("RDC_INSTALL")))


@pytest.fixture(scope="session")
def build_project():
    return cmake.build_project


@pytest.fixture(scope="session")
def build_with_sanitizer(build_project, replacement):
    """Returns the build directory of tests/sanitizers for "address" or "thread"."""

    @cache
    def build_sanitized_targets(sanitizer):
        name, option = f"sanitizers-{sanitizer}", f"-DSANITIZER={sanitizer}"
        return build_project("tests/sanitizers", name, replacement, option)

    return build_sanitized_targets


@pytest.fixture(scope="session")
def get_sanitized_env(build_with_sanitizer, build_directory, replacement):
    """Returns the environment that loads the shim and Rust library built for a sanitizer."""

    def get_environment(sanitizer):
        rust_directory = build_directory / "sanitized" / sanitizer
        assert rust_directory.is_dir(), "`scripts/test slow` builds the instrumented Rust library"
        shim_directory = build_with_sanitizer(sanitizer)
        search_path = f"{shim_directory}:{rust_directory}:{replacement.env['LD_LIBRARY_PATH']}"
        return {**replacement.env, **sanitizers.SANITIZER_OPTIONS, "LD_LIBRARY_PATH": search_path}

    return get_environment


@pytest.fixture
def start_peer():
    """Starts a `Peer` on `library`. Each must shut down cleanly when the test ends."""
    with ExitStack() as stack:
        yield lambda library, env=None: stack.enter_context(Peer(library, env))


@pytest.fixture(scope="session")
def cyclone_program(build_project, replacement):
    """examples/cyclone_participant, built against this package."""
    name = "cyclone_participant"
    return build_project(f"examples/{name}", name, replacement, "-DCMAKE_C_FLAGS=-Werror") / name


@pytest.fixture
def start_cyclone(cyclone_program, replacement):
    """Starts `cyclone_program` with `arguments`. Each must exit cleanly when the test ends."""
    with ExitStack() as stack:
        yield lambda *arguments, env=None, **options: stack.enter_context(
            start_cyclone_participant(
                [cyclone_program, *arguments], replacement.env | (env or {}), **options
            )
        )
