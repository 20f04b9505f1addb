"""Snapshots of a directory, for tests that assert that an operation changed nothing in it."""

import hashlib


def snapshot_tree(directory, excluded_names=()):
    """Maps each path to its mode, and its link target or checksum."""
    return {
        path: (
            path.lstat().st_mode,
            path.is_symlink() and path.readlink(),
            path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest(),
        )
        for path in directory.rglob("*")
        if path.relative_to(directory).parts[0] not in excluded_names
    }
