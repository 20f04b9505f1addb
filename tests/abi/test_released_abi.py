"""Programs written for release 0.2.0 remain compatible.

released/ contains the declarations of that release's C headers and the program of its C guide.
Never edit them.
"""

import re
import shutil
from pathlib import Path

import pytest

from test_support.commands import capture_stdout, run_command, try_command

RELEASED_DIRECTORY = Path(__file__).parent / "released"
HEADER_NAME = "rmw_dds_common_rs.h"


class HeaderDeclarations:
    """The declarations of the C header in one directory."""

    def __init__(self, directory, compiler_flags):
        self.command = ["cc", "-xc", f"-I{directory}", *compiler_flags, f"-include{HEADER_NAME}"]
        text = capture_stdout([*self.command, "-E", "-P", "/dev/null"])
        self.functions = set(re.findall(r"\b(rdc_\w+)\(", text))
        self.types = set(re.findall(r"\brdc_\w+_t\b", text))
        self.enumerators = set(re.findall(r"\bRDC_\w+", text))
        macros = capture_stdout([*self.command, "-E", "-dM", "/dev/null"])
        self.macros = set(re.findall(r"^#define (RDC_(?!VERSION_).*)", macros, re.MULTILINE))

    def build_probe_library(self, names, enumerators, library_path):
        """Builds a library whose debug information contains the types of `names`."""
        source = library_path.with_suffix(".c")
        lines = [f"__typeof__({name}) * probe_{name};" for name in sorted(names)]
        lines += [f"char probe_{name}[{name}];" for name in sorted(enumerators)]
        source.write_text("\n".join(lines))
        capture_stdout([*self.command, "-g", "-shared", "-fPIC", source, "-o", library_path])
        return library_path


def find_abi_break(directory, compiler_flags, output_directory):
    """Describes how the header in `directory` breaks the released ABI, or returns None."""
    released_header = HeaderDeclarations(RELEASED_DIRECTORY, compiler_flags)
    current_header = HeaderDeclarations(directory, compiler_flags)
    names = released_header.functions | released_header.types
    current_names = current_header.functions | current_header.types | current_header.enumerators
    missing_names = (names | released_header.enumerators) - current_names
    if removed_names := missing_names | (released_header.macros - current_header.macros):
        return f"removed or changed: {sorted(removed_names)}"
    libraries = [
        declarations.build_probe_library(
            names, released_header.enumerators, output_directory / name
        )
        for declarations, name in ((released_header, "old.so"), (current_header, "new.so"))
    ]
    result = try_command("abidiff", *libraries)
    return f"abidiff returned {result.returncode}: {result.stdout}" if result.returncode else None


@pytest.fixture
def include_directory(replacement):
    return replacement.prefix / "include/rmw_dds_common"


def test_the_header_preserves_the_released_abi(include_directory, compiler_flags, tmp_path):
    assert find_abi_break(include_directory, compiler_flags, tmp_path) is None


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected_name"),
    [
        ("  bool notified;", "  bool notified, more;", "rdc_effect_t"),
        ("size_t node_count;", "uint32_t node_count;", "node_count"),
        ("  bool applied;", "  bool applied[2];", "applied"),
        ("rdc_clamp_time_to_dds(rmw_time_t", "rdc_clamp_time_to_dds(int", "rdc_clamp_time_to_dds"),
        ("rdc_text_fini(", "rdc_text_free(", "rdc_text_fini"),
        ("RDC_CHANGE_ADDED = 1", "RDC_CHANGE_ADDED = 2", "RDC_CHANGE_ADDED"),
        ("#define RDC_REMOVE 2", "#define RDC_REMOVE 3", "RDC_REMOVE"),
    ],
)
def test_the_check_detects_each_kind_of_abi_break(
    include_directory, compiler_flags, tmp_path, old_text, new_text, expected_name
):
    text = (include_directory / HEADER_NAME).read_text()
    assert old_text in text
    (tmp_path / HEADER_NAME).write_text(text.replace(old_text, new_text))
    assert expected_name in find_abi_break(tmp_path, compiler_flags, tmp_path)


def check_example_output(program, replacement):
    expected_output = (RELEASED_DIRECTORY / "example.txt").read_text()
    assert run_command(program, env=replacement.env) == expected_output


def test_the_released_example_builds_unchanged_and_prints_the_same_output(replacement, tmp_path):
    for name in ("example.c", "CMakeLists.txt"):
        shutil.copy(RELEASED_DIRECTORY / name, tmp_path)
    run_command(
        "cmake", ".", "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror", env=replacement.env, cwd=tmp_path
    )
    run_command("cmake", "--build", ".", env=replacement.env, cwd=tmp_path)
    check_example_output(tmp_path / "example", replacement)


def test_the_released_example_runs_without_a_rebuild(replacement, compiler_flags, tmp_path):
    """The program is compiled with the released header and runs on the current library."""
    program = tmp_path / "example"
    link_flags = ["-lrmw_dds_common_rs", "-lrmw", "-lrcutils"]
    compile_command = ["cc", f"-I{RELEASED_DIRECTORY}", *compiler_flags]
    run_command(*compile_command, RELEASED_DIRECTORY / "example.c", *link_flags, "-o", program)
    check_example_output(program, replacement)
