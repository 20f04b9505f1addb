"""Runs a command to completion."""

import shlex
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

Environment = Mapping[str, str]

# Detects a hang. It exceeds the duration of a full build on a slow machine.
COMMAND_TIMEOUT_SECONDS = 1800


def try_command(
    *command: object,
    env: Environment | None = None,
    cwd: Path | None = None,
    stderr: int = subprocess.STDOUT,
) -> subprocess.CompletedProcess[str]:
    """Runs a command that may fail. By default, `.stdout` includes its standard error."""
    return subprocess.run(
        [str(argument) for argument in command],
        env=env,
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=stderr,
        errors="replace",
        timeout=COMMAND_TIMEOUT_SECONDS,
        check=False,
    )


def _check_exit_status(result: subprocess.CompletedProcess[str]) -> str:
    if result.returncode:
        output = "\n".join(text[-16_000:] for text in (result.stdout, result.stderr) if text)
        raise AssertionError(f"{shlex.join(result.args)} exited with {result.returncode}\n{output}")
    return result.stdout


def run_command(*command: object, env: Environment | None = None, cwd: Path | None = None) -> str:
    """Runs a command that must succeed, and returns its standard output and standard error."""
    return _check_exit_status(try_command(*command, env=env, cwd=cwd))


def capture_stdout(command: Iterable[object], env: Environment | None = None) -> str:
    """Runs a command that must succeed, and returns only its standard output."""
    return _check_exit_status(try_command(*command, env=env, stderr=subprocess.PIPE))


def run_pkg_config(env: Environment, *arguments: str) -> list[str]:
    """Returns pkg-config's output for the C library, split into arguments."""
    return shlex.split(run_command("pkg-config", *arguments, "rmw_dds_common_rs", env=env))
