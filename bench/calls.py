"""Runs the program of bench/src alternately on each library, and tabulates its results."""

import json
import sys
from collections.abc import Sequence

from bench.cases import C_VARIANT, CASES, CPP_VARIANT, STOCK_VARIANT, TARGET_NODE_COUNT, VARIANTS
from bench.samples import GraphSpec, SampleKey, SampleStore
from bench.tables import Report, Table, Target, format_duration, format_ratio
from test_support.cmake import build_project
from test_support.commands import capture_stdout
from test_support.library import Library

DEFAULT_ROUND_COUNT = 5


class CallsProgram:
    def __init__(self, stock: Library, replacement: Library) -> None:
        print("==> Building the program that times calls", file=sys.stderr)
        install_option = f"-DRDC_INSTALL={replacement.prefix}"
        self._path = build_project("bench", "calls", stock, install_option) / "calls"
        self._stock, self._replacement = stock, replacement

    def run_cases(self, variant: str, node_count: int, cases: Sequence[str]) -> dict[str, float]:
        library = self._stock if variant == STOCK_VARIANT else self._replacement
        # The program also links the C library, which stock's environment does not provide.
        search_path = f"{library.env['LD_LIBRARY_PATH']}:{self._replacement.path.parent}"
        env = {**library.env, "LD_LIBRARY_PATH": search_path}
        interface = C_VARIANT if variant == C_VARIANT else CPP_VARIANT
        command = [self._path, library.path, interface, node_count, *cases]
        return dict(zip(cases, json.loads(capture_stdout(command, env)), strict=True))


def measure_calls(
    program: CallsProgram,
    node_counts: Sequence[int],
    case_names: Sequence[str],
    round_count: int | None,
    sample_store: SampleStore,
) -> Report:
    for node_count in node_counts:
        for round_index in range(round_count or DEFAULT_ROUND_COUNT):
            print(f"==> Calls at {node_count:,} nodes: round {round_index + 1}", file=sys.stderr)
            for variant in reversed(VARIANTS) if round_index % 2 else VARIANTS:
                for name, sample in program.run_cases(variant, node_count, case_names).items():
                    key = SampleKey(GraphSpec("robot", node_count), name, variant)
                    sample_store.samples[key].append(sample)
    return _create_report(sample_store, node_counts, case_names)


def _create_report(
    sample_store: SampleStore, node_counts: Sequence[int], case_names: Sequence[str]
) -> Report:
    def get_result(name: str, variant: str, node_count: int) -> float:
        """Noise only increases CPU time, so the result is the minimum of the rounds."""
        return min(sample_store.samples[SampleKey(GraphSpec("robot", node_count), name, variant)])

    def format_result(name: str, variant: str, node_count: int) -> str:
        result = get_result(name, variant, node_count)
        return f"{result:,.0f} B" if CASES[name].measures_heap else format_duration(result)

    def get_gain(name: str, node_count: int) -> float:
        stock_result = get_result(name, STOCK_VARIANT, node_count)
        return stock_result / get_result(name, CPP_VARIANT, node_count)

    other_node_counts = [count for count in node_counts if count != TARGET_NODE_COUNT]
    main_rows, other_rows, targets = [], [], []
    for name in case_names:
        case = CASES[name]
        if TARGET_NODE_COUNT in node_counts:
            gain = get_gain(name, TARGET_NODE_COUNT)
            cells = [format_result(name, variant, TARGET_NODE_COUNT) for variant in VARIANTS]
            main_rows.append([case.label, *cells, format_ratio(gain)])
            if case.min_gain:
                targets.append(Target(case.label, gain, case.min_gain))
        if other_node_counts:
            cells = [
                f"{format_result(name, CPP_VARIANT, node_count)} "
                f"({format_ratio(get_gain(name, node_count))})"
                for node_count in other_node_counts
            ]
            other_rows.append([case.label, *cells])

    main_header = ["Operation", "Stock", "C++", "C", "Gain"]
    other_header = ["Operation", *(f"{node_count:,} nodes" for node_count in other_node_counts)]
    main_table = Table(f"{TARGET_NODE_COUNT} nodes", main_header, main_rows)
    return Report([main_table, Table("Other sizes", other_header, other_rows)], targets)
