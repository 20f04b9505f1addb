"""The library is a drop-in replacement for stock: the same symbols, layouts and results."""

import re
import subprocess
from collections import Counter
from contextlib import ExitStack
from itertools import zip_longest

import pytest

from test_support.commands import capture_stdout
from test_support.library import verify_environment

SEED = 2
CALL_COUNT = 1_200_000
CONTEXT_COUNT = 10_000
STRESS_ROUND_COUNT = 100


def read_symbols(binary, symbol_type):
    """Maps the mangled name of each dynamic `rmw_dds_common::` symbol to its demangled name."""
    mangled_lines, demangled_lines = (
        capture_stdout(["nm", "--dynamic", "--no-sort", *flags, binary]).splitlines()
        for flags in ([], ["--demangle"])
    )
    matches = (re.search(rf" {symbol_type} (rmw_dds_common::.*)", line) for line in demangled_lines)
    pairs = zip(mangled_lines, matches, strict=True)
    return {line.split()[-1]: match[1] for line, match in pairs if match}


@pytest.fixture(scope="module")
def stock_functions(stock):
    # Weak symbols are copies of inline code, which every user compiles in for itself.
    functions = read_symbols(stock.path, "T")
    assert len(functions) > 30
    return functions


@pytest.fixture(scope="module")
def program_dirs(build_project, stock, replacement):
    """The directory of the programs built against each library's headers."""
    return {
        library.name: build_project("tests/compat", f"compat-{library.name}", library)
        for library in (stock, replacement)
    }


def test_every_function_that_stock_exports_is_exported(stock_functions, replacement):
    exports = read_symbols(replacement.path, "T")
    assert [name for symbol, name in stock_functions.items() if symbol not in exports] == []


def test_messages_have_the_sizes_and_offsets_of_stock(program_dirs, stock, replacement):
    expected = capture_stdout([program_dirs["stock"] / "layout"], stock.env).splitlines()
    assert any(line.startswith("NodeEntitiesInfo::node_name offset=") for line in expected)
    actual = capture_stdout([program_dirs["ours"] / "layout"], replacement.env).splitlines()
    assert actual == expected


def test_comparison_links_every_function_that_stock_exports(stock_functions, program_dirs):
    imports = read_symbols(program_dirs["stock"] / "compare", "U")
    assert [name for symbol, name in stock_functions.items() if symbol not in imports] == []


def compare_transcripts(programs, arguments, output_directory):
    """Runs the programs concurrently, and counts the calls in the first one's transcript."""
    call_counts = Counter()
    with ExitStack() as stack:
        processes = {
            name: stack.enter_context(
                subprocess.Popen(
                    [program, *map(str, arguments)],
                    env=env,
                    stdout=subprocess.PIPE,
                    stderr=stack.enter_context((output_directory / name).open("w")),
                    text=True,
                )
            )
            for name, (program, env) in programs.items()
        }
        transcripts = zip_longest(*(process.stdout for process in processes.values()))
        for line_number, lines in enumerate(transcripts, 1):
            if lines.count(lines[0]) != len(lines):
                details = "".join(
                    f"{name}:\n{line}" for name, line in zip(programs, lines, strict=True)
                )
                pytest.fail(
                    f"compare {arguments} differs at line {line_number}\n{details}", pytrace=False
                )
            call_counts[lines[0].partition(" ")[0]] += 1
    for name, process in processes.items():
        assert (name, process.returncode, (output_directory / name).read_text()) == (name, 0, "")
    return call_counts


def test_a_million_random_calls_return_the_same_results_as_stock(
    program_dirs, stock, replacement, stock_functions, tmp_path
):
    programs = {}
    library_pairs = ((stock, stock), (stock, replacement), (replacement, replacement))
    for header_library, library in library_pairs:
        program = program_dirs[header_library.name] / "compare"
        env = verify_environment(program, library.env, library.path)
        programs[f"{header_library.name}-headers-on-{library.name}"] = (program, env)

    output = capture_stdout([program_dirs["stock"] / "compare"], stock.env)
    weights = {suite: int(weight) for suite, weight in map(str.split, output.splitlines())}
    call_counts = Counter()
    for suite, weight in weights.items():
        arguments = (suite, SEED, CALL_COUNT * weight // sum(weights.values()))
        call_counts += compare_transcripts(programs, arguments, tmp_path)

    assert call_counts.total() >= 1_000_000
    function_names = {
        re.search(r"(operator\(\)|[^:(]+)\(", name)[1] for name in stock_functions.values()
    }
    function_names.add("set_on_change_callback")
    assert {name for name in function_names if call_counts[name] < 1000} == set()


@pytest.mark.parametrize("header_variant", ["stock", "ours"])
@pytest.mark.slow
def test_ten_thousand_contexts_do_not_grow_the_heap(program_dirs, replacement, header_variant):
    """Unlike a leak checker, this also detects memory that is still reachable."""
    program = program_dirs[header_variant] / "lifecycle"
    env = verify_environment(program, replacement.env, replacement.path)
    # Blocks in malloc's thread cache count as in use.
    env = {**env, "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    # The margin covers malloc's rounding. A leak on any one path is far larger.
    assert int(capture_stdout([program, CONTEXT_COUNT], env)) < 256


@pytest.mark.parametrize("header_variant", ["stock", "ours"])
@pytest.mark.slow
def test_concurrent_updates_match_a_sequential_run(program_dirs, replacement, header_variant):
    program = program_dirs[header_variant] / "stress"
    env = verify_environment(program, replacement.env, replacement.path)
    report = capture_stdout([program, SEED, STRESS_ROUND_COUNT], env)
    assert report.startswith(f"{STRESS_ROUND_COUNT} rounds match a sequential run")
