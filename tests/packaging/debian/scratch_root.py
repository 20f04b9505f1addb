"""A chroot in which a test can install Debian packages."""

import shutil
from pathlib import Path

from test_support.commands import run_command, try_command
from tests.packaging.file_tree import snapshot_tree

NOBODY_ID = 65534

# The mounts are private to one command, so none remains when the directory is deleted.
MOUNT_SCRIPT = 'mount -Bo ro /usr "$0/usr" && mount -B /dev/null "$0/dev/null" && exec "$@"'


def _is_nobody_id_mapped():
    """Returns False in the user namespace that `run_isolated` creates for a non-root user."""
    return Path("/proc/self/uid_map").read_text().split()[2] != "1"


class ScratchRoot:
    """Mounts the host's /usr read-only, and has its own /etc, /opt and dpkg database."""

    def __init__(self, directory):
        self.directory = directory
        shutil.rmtree(directory, ignore_errors=True)
        for name in ("usr", "dev", "etc", "opt", "tmp", "var/lib/dpkg", "var/cache/ldconfig"):
            (directory / name).mkdir(parents=True)
        for name in ("dev/null", "etc/ld.so.conf", "var/lib/dpkg/status"):
            (directory / name).touch()
        (directory / "etc/passwd").write_text("root:x:0:0::/:/bin/sh\n")
        (directory / "etc/group").write_text("root:x:0:\n")
        for name in ("bin", "sbin", "lib", "lib64"):
            (directory / name).symlink_to(f"usr/{name}")

    def __truediv__(self, path):
        """Converts a path in the chroot to a path on the host."""
        return self.directory / str(path).lstrip("/")

    def wrap_command(self, *arguments, drop_root=False):
        """Wraps a command to run in the chroot, with an empty environment as under systemd."""
        chroot_command = ["chroot", self.directory]
        if drop_root and _is_nobody_id_mapped():
            chroot_command = ["chroot", f"--userspec={NOBODY_ID}:{NOBODY_ID}", self.directory]
        elif drop_root:
            chroot_command = ["unshare", f"--map-user={NOBODY_ID}", f"--root={self.directory}"]
        env_command = ["/usr/bin/env", "-i", "PATH=/usr/sbin:/usr/bin"]
        mount_command = ["unshare", "--mount", "sh", "-c", MOUNT_SCRIPT, self.directory]
        return [*mount_command, *chroot_command, *env_command, *arguments]

    def run_command(self, *arguments, drop_root=False):
        return run_command(*self.wrap_command(*arguments, drop_root=drop_root))

    def try_install_packages(self, *packages):
        for package in packages:
            shutil.copy(package, self / "tmp")
        paths = [f"/tmp/{package.name}" for package in packages]
        return try_command(*self.wrap_command("dpkg", "--install", *paths))

    def install_packages(self, *packages):
        result = self.try_install_packages(*packages)
        assert result.returncode == 0, result.stdout

    def snapshot_files(self):
        """Omits the packages in /tmp and dpkg's database in /var."""
        return snapshot_tree(self.directory, excluded_names=("tmp", "var"))
