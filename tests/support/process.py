"""Starts programs that run concurrently with a test, and reads their output."""

import select
import subprocess
from contextlib import contextmanager

from test_support.peer import WAIT_TIMEOUT_SECONDS


@contextmanager
def start_process(command, env, **options):
    """Yields the process, with unbuffered pipes, and kills it afterwards if it is running."""
    pipe_options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, env=env, **pipe_options, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, predicate):
    """Reads lines until the list of them satisfies `predicate`, and returns that list."""
    lines = []
    while not (lines and predicate(lines)):
        ready_pipes, _, _ = select.select([process.stdout], [], [], WAIT_TIMEOUT_SECONDS)
        assert ready_pipes, f"timed out after {lines}"
        line = process.stdout.readline()
        assert line, f"exited with {process.wait()} after {lines}"
        lines.append(line.decode().removesuffix("\n"))
    return lines


def read_until_empty_line(process):
    """Returns the lines before the next empty line."""
    return read_until(process, lambda lines: not lines[-1])[:-1]


@contextmanager
def start_server(command, env):
    """Yields the output of a program up to an empty line. It must exit when its input is closed."""
    with start_process(command, env) as process:
        yield read_until_empty_line(process)
        process.stdin.close()
        assert process.wait(WAIT_TIMEOUT_SECONDS) == 0
