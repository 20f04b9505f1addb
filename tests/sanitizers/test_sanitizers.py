"""The stress test, the lifecycle test and the package's tests, under sanitizers and Valgrind."""

import json
import re

import pytest

from test_support.commands import capture_stdout, try_command
from test_support.library import LIBRARY_FILE_NAME, verify_environment
from tests.support.sanitizers import SANITIZER_OPTIONS, get_launch_prefix

pytestmark = pytest.mark.slow

SEED = 2
CONTEXT_COUNT = 10_000
STRESS_ROUND_COUNT = 30
# ASan resolves the C++ runtime at start-up, to intercept its exceptions.
RUNTIME_LIBRARIES = ("libasan.so", "libstdc++.so")
VALGRIND_COMMAND = [
    *("valgrind", "--quiet", "--error-exitcode=99", "--leak-check=full"),
    *("--show-leak-kinds=definite,indirect", "--errors-for-leak-kinds=definite,indirect"),
    # Keeps the `operator new` of tests/cpp, which injects failures and calls the system's.
    "--soname-synonyms=somalloc=nouserintercepts",
]


@pytest.fixture(scope="module")
def build_sanitized_program(build_project, build_with_sanitizer, get_sanitized_env, stock):
    """Returns the command and environment of a program built against stock's headers.

    The program, the shim and the Rust library are all instrumented.
    """

    def build_program(sanitizer, name):
        option = f"-DSANITIZER={sanitizer}"
        program = build_project("tests/compat", f"compat-stock-{sanitizer}", stock, option) / name
        shim_path = build_with_sanitizer(sanitizer) / LIBRARY_FILE_NAME
        return [*get_launch_prefix(), program], verify_environment(
            program, get_sanitized_env(sanitizer), shim_path
        )

    return build_program


@pytest.mark.parametrize(
    ("sanitizer", "fault", "expected_error"),
    [("thread", "race", "data race"), ("address", "freed", "heap-use-after-free")],
)
def test_each_sanitizer_detects_a_fault_inside_the_rust_library(
    build_with_sanitizer, get_sanitized_env, sanitizer, fault, expected_error
):
    program = build_with_sanitizer(sanitizer) / "misuse"
    result = try_command(*get_launch_prefix(), program, fault, env=get_sanitized_env(sanitizer))
    assert result.returncode != 0
    assert expected_error in result.stdout
    assert re.search(r"#0 .*librmw_dds_common_rs\.so", result.stdout)


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_multithreaded_c_harnesses_have_no_sanitizer_errors(
    build_with_sanitizer, get_sanitized_env, sanitizer
):
    programs = sorted(build_with_sanitizer(sanitizer).glob("ffi_*"))
    assert programs
    for program in programs:
        assert capture_stdout(
            [*get_launch_prefix(), program], get_sanitized_env(sanitizer)
        ).endswith("tests passed\n")


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_stress_run_has_no_sanitizer_errors(build_sanitized_program, sanitizer):
    command, env = build_sanitized_program(sanitizer, "stress")
    report = capture_stdout([*command, SEED, STRESS_ROUND_COUNT], env)
    assert report.startswith(f"{STRESS_ROUND_COUNT} rounds match a sequential run")


def test_contexts_do_not_leak_and_an_injected_leak_is_detected(build_sanitized_program):
    command, env = build_sanitized_program("address", "lifecycle")
    capture_stdout([*command, CONTEXT_COUNT], env)

    leak_result = try_command(*command, 1, "leak", env=env)
    assert leak_result.returncode != 0
    assert "LeakSanitizer: detected memory leaks" in leak_result.stdout
    assert "librmw_dds_common_rs.so" in leak_result.stdout


def list_package_tests(build_directory, *ctest_options):
    """Returns the commands that ctest would run."""
    command = ["ctest", "--test-dir", build_directory / "rmw_dds_common", "--show-only=json-v1"]
    output = capture_stdout([*command, *ctest_options])
    tests = json.loads(output)["tests"]
    assert tests
    return [test["command"] for test in tests]


def test_package_tests_have_no_valgrind_errors(build_directory, stock):
    """Valgrind checks every access, including the Rust library's, without a rebuild."""
    failures = []
    for command in list_package_tests(build_directory, "--label-exclude", "large"):
        try:
            capture_stdout([*VALGRIND_COMMAND, *command], stock.env)
        except AssertionError as error:
            failures.append(str(error))
    if failures:
        pytest.fail("\n".join(failures), pytrace=False)


def test_large_package_tests_have_no_asan_allocator_errors(build_directory, stock):
    """These take minutes under Valgrind. This checks their leaks, frees and block copies."""
    runtime_paths = [
        capture_stdout(["c++", f"-print-file-name={name}"]).strip() for name in RUNTIME_LIBRARIES
    ]
    env = {**stock.env, **SANITIZER_OPTIONS}
    for command in list_package_tests(build_directory, "--label-regex", "large"):
        preload_prefix = ["env", f"LD_PRELOAD={' '.join(runtime_paths)}"]
        capture_stdout([*get_launch_prefix(), *preload_prefix, *command], env)
