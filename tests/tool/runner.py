"""Runs ros_graph from a test."""

import os
import subprocess
import unicodedata
from dataclasses import dataclass
from xml.etree import ElementTree

from test_support.peer import WAIT_TIMEOUT_SECONDS

# Exceeds the timeout of the test, so a run that waits for its --timeout fails the test.
LONG_TIMEOUT_OPTIONS = ("--timeout", str(2 * WAIT_TIMEOUT_SECONDS))


def decode_printable_text(output):
    """Decodes `output`, which must be UTF-8 with no control character other than newline."""
    text = output.decode()
    assert {character for character in text if unicodedata.category(character) in ("Cc", "Cf")} <= {
        "\n"
    }, text
    return text


def filter_tool_warnings(stderr):
    """Returns the lines of `stderr` that ros_graph wrote, excluding Fast DDS logs."""
    return [line for line in stderr.splitlines() if line.startswith("ros_graph: ")]


def render_svg(dot):
    """Runs Graphviz on `dot`, and returns the root element of the SVG."""
    result = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True)
    assert not result.stderr
    return ElementTree.fromstring(result.stdout)


def render_labels(dot):
    return {text.text for text in render_svg(dot).findall(".//{*}text")}


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def lines(self):
        return self.stdout.splitlines()


class Tool:
    def __init__(self, library):
        assert "RDC_ISOLATED" in os.environ, "use scripts/test"
        self.path, self.env = library.prefix / "bin/ros_graph", library.env

    def __call__(self, *arguments, status=0, stdin=b"", env=None):
        process = subprocess.run(
            [self.path, *arguments],
            env={**self.env, **(env or {})},
            input=stdin,
            capture_output=True,
            timeout=WAIT_TIMEOUT_SECONDS,
            check=False,
        )
        # DDS writes ANSI colors to stderr.
        result = Result(
            process.returncode, decode_printable_text(process.stdout), process.stderr.decode()
        )
        assert result.status == status, result
        return result
