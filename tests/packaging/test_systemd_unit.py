"""The unit in docs/install.md is valid, and starts at boot once it is enabled."""

import re

import pytest

from test_support.commands import run_command


@pytest.mark.packaging
def test_documented_unit_is_valid_and_enabled_for_boot(source_directory, tmp_path):
    (text,) = re.findall(
        r"```ini\n(.*?)```", (source_directory / "docs/install.md").read_text(), re.DOTALL
    )
    unit_path = tmp_path / "etc/systemd/system/robot-check.service"
    unit_path.parent.mkdir(parents=True)
    unit_path.write_text(text)
    unit_path.with_name("robot.service").write_text("[Service]\nExecStart=/bin/true\n")

    # An unknown key is only a warning, so the exit status is not enough.
    assert "robot" not in run_command("systemd-analyze", "verify", unit_path)
    run_command("systemctl", "--root", tmp_path, "enable", unit_path.name)
    assert (unit_path.parent / "multi-user.target.wants" / unit_path.name).is_symlink()
