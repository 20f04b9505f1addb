"""Fixtures for programs that are compiled directly against the installed package."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def compiler_flags(replacement):
    """Compiler flags for the installed package. The underlay's headers are system headers."""
    prefixes = [Path(prefix) for prefix in os.environ["AMENT_PREFIX_PATH"].split(":") if prefix]
    return [
        *("-Wall", "-Wextra", "-Wpedantic", "-Werror"),
        f"-I{replacement.prefix}/include/rmw_dds_common",
        *(f"-isystem{directory}" for prefix in prefixes for directory in prefix.glob("include/r*")),
        *(f"-L{prefix}/lib" for prefix in [replacement.prefix, *prefixes]),
    ]
