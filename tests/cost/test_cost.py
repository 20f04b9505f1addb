"""Instruction counts of calls. Unlike durations, they do not depend on the machine's load."""

import re

import pytest

from test_support.commands import run_command


@pytest.mark.slow
def test_the_cost_of_a_query_by_node_is_independent_of_duplicate_gids(
    build_project, replacement, tmp_path
):
    program = build_project("tests/cost", "cost", replacement) / "repeated_gid"

    def count_instructions(repeat_count):
        """Returns the instruction count of each call of `run_measured_query`."""
        profile_path = tmp_path / f"profile-{repeat_count}"
        options = ["--toggle-collect=run_measured_query", "--dump-after=run_measured_query"]
        command = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile_path}", *options]
        # Without LD_BIND_NOW the first call would include symbol lookup.
        run_command(*command, program, repeat_count, env={**replacement.env, "LD_BIND_NOW": "1"})
        dump_paths = sorted(tmp_path.glob(f"{profile_path.name}.*"))
        return [int(re.search(r"^totals: (\d+)", path.read_text(), re.M)[1]) for path in dump_paths]

    baseline_counts, duplicate_counts = count_instructions(1), count_instructions(10_000)
    assert len(baseline_counts) == 3
    for baseline_count, duplicate_count in zip(baseline_counts, duplicate_counts, strict=True):
        assert duplicate_count < 2 * baseline_count
