"""Builds the programs that the tests, the benchmark and the demo run on either library."""

import fcntl
import os
from pathlib import Path

from test_support.commands import run_command
from test_support.library import Library


def build_project(source_path: str, name: str, library: Library, *cmake_args: str) -> Path:
    """Builds a CMake project against the headers of `library`, and returns the build directory.

    The programs have no RPATH, so the environment alone selects which library they load.
    """
    build_directory = Path(os.environ["RDC_BUILD"], name)
    build_directory.mkdir(parents=True, exist_ok=True)
    configure_command = [
        *("cmake", "-S", Path(os.environ["RDC_ROOT"], source_path), "-B", build_directory),
        "-DCMAKE_BUILD_TYPE=Release",
        "-DCMAKE_SKIP_RPATH=ON",
        f"-Drmw_dds_common_DIR={library.prefix}/share/rmw_dds_common/cmake",
        *cmake_args,
    ]
    job_count = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
    with (build_directory / "lock").open("w") as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)
        run_command(*configure_command, env=library.env)
        run_command("cmake", "--build", build_directory, "-j", job_count, env=library.env)
    return build_directory
