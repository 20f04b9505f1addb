"""Formats results as Markdown tables, and updates those tables in a document."""

import re
from collections.abc import Sequence
from typing import NamedTuple


def format_number(value: float) -> str:
    """Formats `value` to three significant figures, without an exponent."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:.{1 if value >= 9.995 else 2}f}"


def format_ratio(ratio: float | None) -> str:
    return "" if ratio is None else f"{format_number(ratio)}x"


def format_duration(duration_ns: float) -> str:
    for unit, scale in (("s", 1e9), ("ms", 1e6), ("us", 1e3)):
        if duration_ns >= scale:
            return f"{format_number(duration_ns / scale)} {unit}"
    return f"{format_number(duration_ns)} ns"


class Table(NamedTuple):
    """`title` is the table's heading in docs/performance.md."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def format_markdown(self) -> str:
        """Omits empty columns."""
        columns: list[list[str]] = []
        for heading, *cells in zip(self.header, *self.rows, strict=True):
            if any(cells):
                width = max(3, len(heading), *map(len, cells))
                pad_cell, align_marker = (str.rjust, ":") if columns else (str.ljust, "-")
                cells = [heading, align_marker.rjust(width, "-"), *cells]
                columns.append([pad_cell(cell, width) for cell in cells])
        return "".join(f"| {' | '.join(row)} |\n" for row in zip(*columns, strict=True))

    def format_section(self) -> str:
        return f"### {self.title}\n\n{self.format_markdown()}"


class Target(NamedTuple):
    label: str
    gain: float
    min_gain: float


class Report(NamedTuple):
    tables: Sequence[Table]
    targets: Sequence[Target] = ()


def create_target_table(targets: Sequence[Target]) -> Table:
    rows = [
        [label, format_ratio(gain), f"{min_gain:g}x", "met" if gain >= min_gain else "MISSED"]
        for label, gain, min_gain in targets
    ]
    return Table("Targets", ["Measure", "Achieved", "Target", "Result"], rows)


def replace_tables(document: str, tables: Sequence[Table]) -> str:
    """Each table replaces the one that directly follows the heading with its title."""
    for table in tables:
        pattern = rf"^#+ {re.escape(table.title)}\n\n((?:\|.*\n)+)"
        match = re.search(pattern, document, re.MULTILINE)
        if not match:
            raise ValueError(f'the document has no table under a heading "{table.title}"')
        document = document[: match.start(1)] + table.format_markdown() + document[match.end(1) :]
    return document
