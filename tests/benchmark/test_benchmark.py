"""The benchmark builds and runs, and docs/performance.md has its tables. No speed is asserted."""

import json
from itertools import product

import pytest

from bench.cases import CASES, VARIANTS
from bench.tables import Table, replace_tables
from test_support.commands import capture_stdout

pytestmark = pytest.mark.slow

DOCUMENT = "# Title\n\n## One\n\n| old |\n| --- |\n\nText.\n\n## One more\n\n| kept |\n| --- |\n"


def test_table_replaces_only_the_table_under_its_heading():
    table = Table("One", ["Call", "Unused", "Gain"], [["count", "", r"\1x"]])

    expected = "| Call  | Gain |\n| ----- | ---: |\n| count |  \\1x |\n"
    assert replace_tables(DOCUMENT, [table]) == DOCUMENT.replace("| old |\n| --- |\n", expected)


def test_missing_heading_is_an_error():
    with pytest.raises(ValueError, match='no table under a heading "Two"'):
        replace_tables(DOCUMENT, [Table("Two", ["Call"], [["count"]])])


@pytest.mark.packaging
@pytest.mark.distros(excluding="humble")
def test_every_call_is_measured_and_written_to_the_document(
    source_directory, replacement, tmp_path
):
    document_path, json_path = tmp_path / "performance.md", tmp_path / "samples.json"
    document_path.write_text((source_directory / "docs/performance.md").read_text())

    options = ["--ours", replacement.prefix, "--nodes", 10, 100, "--rounds", 1]
    output_options = ["--page", document_path, "--json", json_path]
    stdout = capture_stdout([source_directory / "scripts/bench", *options, *output_options])

    records = json.loads(json_path.read_text())["figures"]
    cases = {(record["case"], record["side"]) for record in records if record["rounds"][0] > 0}
    assert cases == set(product(CASES, VARIANTS))
    assert all(case.label in stdout for case in CASES.values())
    assert set(stdout.splitlines()) <= set(document_path.read_text().splitlines()) | {""}
