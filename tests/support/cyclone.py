"""Controls examples/cyclone_participant, the tests' second DDS vendor."""

import os
from contextlib import contextmanager

from test_support.peer import WAIT_TIMEOUT_SECONDS
from tests.support.process import read_until_empty_line, start_process


class CycloneParticipant:
    def __init__(self, process):
        self.process = process
        read_until_empty_line(process)

    def get_graph(self):
        """Returns lines of `node /NAME in ENCLAVE`, `topic /NAME TYPE` and `service /NAME TYPE`."""
        self.process.stdin.write(b"\n")
        return read_until_empty_line(self.process)

    def shut_down(self):
        """Closes the process's input, after which it must exit with status 0."""
        self.process.stdin.close()
        assert self.process.wait(WAIT_TIMEOUT_SECONDS) == 0


@contextmanager
def start_cyclone_participant(command, env, **options):
    """Yields the participant once it has created its endpoints, and shuts it down afterwards."""
    assert "RDC_ISOLATED" in os.environ, "start DDS through `run_isolated`, of scripts/lib/ros.sh"
    with start_process(command, env, **options) as process:
        participant = CycloneParticipant(process)
        yield participant
        if process.returncode is None:
            participant.shut_down()
