"""Real git repositories."""

import os
import subprocess

from support.skills import write_files


def git(folder, *arguments, when="2026-06-01T12:00:00Z"):
    identity = {
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in (("NAME", "Test"), ("EMAIL", "test@example.invalid"), ("DATE", when))
    }
    done = subprocess.run(
        ["git", "-C", str(folder), *arguments],
        env=os.environ | identity,
        check=True,
        capture_output=True,
        text=True,
    )
    return done.stdout.strip()


def commit(folder, files=None, when="2026-06-01T12:00:00Z"):
    """Write the files, commit all that changed, and return the commit."""
    write_files(folder, files or {})
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-qm", "Change", when=when)
    return git(folder, "rev-parse", "HEAD")


def make_repo(folder, files, origin=None, when="2026-06-01T12:00:00Z"):
    """A repository that serves blobless fetches, as GitHub does."""
    folder.mkdir(parents=True)
    git(folder, "init", "-qb", "main")
    git(folder, "config", "uploadpack.allowFilter", "true")
    git(folder, "config", "uploadpack.allowAnySHA1InWant", "true")
    if origin:
        git(folder, "remote", "add", "origin", origin)
    commit(folder, files, when)
    return folder
