"""Pacing, through mock RMWs on the C ABI and on the C++ Context."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from threading import Lock

import pytest

from test_support.commands import try_command
from test_support.robot_process import PACING_VARIABLE
from tests.support.sanitizers import get_launch_prefix

pytestmark = pytest.mark.distros(excluding="humble")

WARNING_PREFIX = "[WARN] [rmw_dds_common]: "
ROUND_COUNT = 1000
# A context joins a finished timer thread when it next needs one, or when it is destroyed.
SCENARIOS_WITH_UNJOINED_TIMER = ("process_exits", "process_forks")
CYCLONE_ID, CONNEXT_ID = "rmw_cyclonedds_cpp", "rmw_connextdds"
# A C++ RMW is either prebuilt, and so contains stock's inline code, or rebuilt on this package.
C_RMW, PREBUILT_RMW, REBUILT_RMW = "C", "prebuilt C++", "rebuilt C++"


@pytest.fixture(scope="module")
def run_scenario(build_project, get_sanitized_env, stock, replacement):
    """Runs a scenario, which must pass, and returns its stdout and the lines of its stderr."""
    build_lock = Lock()

    @cache
    def build_programs(uses_stock_headers, sanitizer):
        header_library = stock if uses_stock_headers else replacement
        name = f"pacing-{header_library.name}-{sanitizer or 'plain'}"
        return build_project("tests/pacing", name, header_library, f"-DSANITIZER={sanitizer}")

    def run_scenario(rmw, scenario, argument="", sanitizer="", env_value=None):
        with build_lock:
            program = build_programs(False, sanitizer) / "pacing"
            file_name = "libc_rmw.so" if rmw == C_RMW else "libcpp_rmw.so"
            library = build_programs(rmw == PREBUILT_RMW, sanitizer) / file_name
            env = dict(get_sanitized_env(sanitizer) if sanitizer else replacement.env)
        env.pop(PACING_VARIABLE, None)
        if sanitizer == "thread" and scenario in SCENARIOS_WITH_UNJOINED_TIMER:
            env["TSAN_OPTIONS"] += ":report_thread_leaks=0"
        if env_value is not None:
            env[PACING_VARIABLE] = env_value
        command = [*get_launch_prefix(), program, library, scenario, argument]
        result = try_command(*command, env=env, stderr=subprocess.PIPE)
        assert result.returncode == 0, f"{rmw} {sanitizer}\n{result.stderr[:16_000]}"
        return result.stdout.strip(), result.stderr.splitlines()

    return run_scenario


@pytest.mark.parametrize("rmw", [C_RMW, PREBUILT_RMW, REBUILT_RMW])
@pytest.mark.parametrize(
    "scenario",
    [
        "small_participant_sends_immediately_and_starts_no_thread",
        "node_changes_are_sent_immediately_during_a_burst",
        "pinned_or_specially_scheduled_caller_sends_immediately",
        "failed_first_node_leaves_nothing_pending",
        "timer_blocks_signals_has_a_small_stack_and_exits_when_idle",
        "fork_does_not_wait_forever_for_a_blocked_send",
    ],
)
def test_scenario_passes_without_output(run_scenario, rmw, scenario):
    assert run_scenario(rmw, scenario) == ("", [])


@pytest.mark.parametrize("rmw", [C_RMW, PREBUILT_RMW])
def test_no_call_waits_for_a_fork(run_scenario, rmw):
    _, error_lines = run_scenario(rmw, "no_call_waits_for_a_fork")
    assert all(line.startswith(WARNING_PREFIX) for line in error_lines)


@pytest.mark.parametrize("rmw", [C_RMW, PREBUILT_RMW])
def test_a_failed_deferred_send_is_retried_with_one_warning(run_scenario, rmw):
    _, (warning,) = run_scenario(rmw, "deferred_sends_fail")
    assert warning.startswith(WARNING_PREFIX)


@pytest.mark.slow
def test_finalizing_a_context_does_not_race_with_a_waiter(run_scenario):
    result = run_scenario(C_RMW, "context_is_finalized_during_a_wait", ROUND_COUNT, "thread")
    assert result == (f"{ROUND_COUNT} rounds", [])


@pytest.mark.slow
@pytest.mark.parametrize(
    "scenario",
    [
        "last_node_is_destroyed",
        "context_is_destroyed",
        "context_is_reused",
        "process_exits",
        "process_forks",
        "library_is_unloaded",
        "publish_fails_temporarily",
    ],
)
def test_teardown_with_a_pending_send_succeeds(run_scenario, scenario):
    def check_variant(variant):
        rmw, sanitizer = variant
        output, error_lines = run_scenario(rmw, scenario, ROUND_COUNT, sanitizer)
        if scenario == "publish_fails_temporarily":
            error_lines = [line for line in error_lines if not line.startswith(WARNING_PREFIX)]
        assert (output, error_lines) == (f"{ROUND_COUNT} rounds", []), variant

    variants = [*product((C_RMW, PREBUILT_RMW), ("thread", "address", "")), (REBUILT_RMW, "")]
    # The scenarios spend much of their time sleeping.
    with ThreadPoolExecutor(len(variants)) as pool:
        list(pool.map(check_variant, variants))


@pytest.mark.parametrize(
    ("rmw", "identifier", "env_value", "expected_state"),
    [
        (PREBUILT_RMW, "rmw_fastrtps_dynamic_cpp", None, "paced"),
        (REBUILT_RMW, CYCLONE_ID, None, "paced"),
        (PREBUILT_RMW, CYCLONE_ID, "off", "not paced"),
        (PREBUILT_RMW, CONNEXT_ID, None, "not paced"),
        (PREBUILT_RMW, "", None, "not paced"),
        (REBUILT_RMW, "", "on", "paced"),
        # The C mock enables pacing if it has an identifier.
        (C_RMW, "any_rmw", None, "paced"),
        (C_RMW, "any_rmw", "off", "not paced"),
        (C_RMW, "", "on", "not paced"),
    ],
)
def test_rmw_identifier_and_environment_variable_select_pacing(
    run_scenario, rmw, identifier, env_value, expected_state
):
    result = run_scenario(rmw, "print_pacing_state", identifier, env_value=env_value)
    assert result == (expected_state, [])


@pytest.mark.parametrize(
    ("rmw", "identifier", "default_state"),
    [
        (C_RMW, CONNEXT_ID, "paced"),
        (PREBUILT_RMW, CYCLONE_ID, "paced"),
        (PREBUILT_RMW, CONNEXT_ID, "not paced"),
    ],
)
@pytest.mark.parametrize("env_value", ["0", "yes", "\x1b[2J\nnext line"])
def test_an_invalid_value_warns_once_and_uses_the_default(
    run_scenario, rmw, identifier, default_state, env_value
):
    state, (warning,) = run_scenario(rmw, "print_pacing_state", identifier, env_value=env_value)
    assert state == default_state
    assert PACING_VARIABLE in warning
    assert warning.isprintable()
