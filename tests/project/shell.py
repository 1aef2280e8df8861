"""Runs scripts and other programs than the one that was built."""

import functools
import shutil
import subprocess
import unittest

from harness import PROGRAM, ProgramTest
from skips import NO_TOOLCHAIN

BUILD = PROGRAM.parent
BRIEF = ["--suite", "quick", "--rounds", "1", "--modes", "hot", "--backend", "cpu"]
BRIEF += ["--budget", "0.002", "--no-verify"]


@functools.cache
def built_with(name):
    return f"\n{name} " in subprocess.check_output([PROGRAM, "--version"], text=True)


def needs(*programs, lack=""):
    """Fails without them, unless `lack` is one of those that may skip a test."""
    missing = [name for name in programs if not shutil.which(name)]
    return unittest.skipIf(missing, f"{lack}needs {', '.join(missing)}")


needs_analysis = unittest.skipUnless(built_with("jansson"), "needs the analysis commands")
needs_cuda = unittest.skipUnless(built_with("CUDA"), NO_TOOLCHAIN + "needs a build with CUDA")
needs_nvcc = needs("nvcc", lack=NO_TOOLCHAIN)

UNSHARE = ["unshare", "--map-root-user", "--mount", "--net"]
HAS_NAMESPACES = (
    shutil.which("unshare") and subprocess.run([*UNSHARE, "true"], check=False).returncode == 0
)
needs_namespaces = unittest.skipUnless(HAS_NAMESPACES, f"needs the right to {' '.join(UNSHARE)}")


def without(*folders):
    """What to put before a command, so that it has no network and sees these folders empty."""
    script = 'while [ "$1" != -- ]; do mount -t tmpfs none "$1" || exit 99; shift; done; shift; '
    innermost_first = sorted(map(str, folders), reverse=True)
    return [*UNSHARE, "sh", "-c", script + 'exec "$@"', "sh", *innermost_first, "--"]


class ShellTest(ProgramTest):
    def call(self, *command, status=0, env=None):
        """Runs a command in the test's folder, and returns all that it printed."""
        result = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env={**self.environment, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if status is not None:
            self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout
