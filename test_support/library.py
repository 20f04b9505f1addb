"""The two builds of rmw_dds_common, and the environment in which a process loads each."""

import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from test_support.commands import Environment, capture_stdout

LIBRARY_FILE_NAME = "librmw_dds_common.so"


def source_setup_script(script: Path, base_env: Mapping[str, str]) -> dict[str, str]:
    """Returns the environment of a shell that starts with `base_env` and sources `script`."""
    env_output = subprocess.check_output(
        ["bash", "-c", 'source "$0" >&2 && env -0', script],
        env=base_env,
        stdin=subprocess.DEVNULL,
        text=True,
    )
    return dict(entry.split("=", 1) for entry in env_output.split("\0") if entry)


def verify_environment(program: Path, env: Environment, library_path: Path) -> Environment:
    """Asserts that `program` loads `library_path` in `env`, and returns `env`."""
    ldd_output = capture_stdout(["ldd", program], env)
    paths = re.findall(rf"{re.escape(LIBRARY_FILE_NAME)} => (\S+)", ldd_output)
    assert [Path(path).resolve() for path in paths] == [library_path.resolve()]
    return env


@dataclass(frozen=True)
class Library:
    """One installed build. Both constructors require the environment that `use_ros` sets."""

    name: str
    prefix: Path
    env: Mapping[str, str] = field(repr=False)

    @classmethod
    def from_underlay(cls, prefix: Path) -> "Library":
        return cls("stock", prefix, dict(os.environ))

    @classmethod
    def from_overlay(cls, prefix: Path) -> "Library":
        return cls("ours", prefix, source_setup_script(prefix / "local_setup.bash", os.environ))

    @property
    def path(self) -> Path:
        return (self.prefix / "lib" / LIBRARY_FILE_NAME).resolve()
