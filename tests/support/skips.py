"""Only the lack of a GPU, its toolchain or Slurm may skip a test. Any other skip is a failure."""

import sys
import unittest
from pathlib import Path

NO_GPU = "no GPU: "
NO_TOOLCHAIN = "no GPU toolchain: "
NO_SLURM = "no Slurm: "


def announce(reason, test=None):
    """Prints the line that scripts/test repeats at its end."""
    script = Path(sys.argv[0]).resolve()
    name = f"{script.parent.name}/{script.stem}"
    if test:
        name += " " + test.id().removeprefix("__main__.")
    print(f"\nSkipped {name}: {' '.join(reason.split())}", flush=True)


class Result(unittest.TextTestResult):
    def addSkip(self, test, reason):
        if reason.startswith((NO_GPU, NO_TOOLCHAIN, NO_SLURM)):
            super().addSkip(test, reason)
            announce(reason, test)
        else:
            failure = AssertionError(f"this machine can't run the test: {reason}")
            self.addFailure(test, (AssertionError, failure, None))


class Runner(unittest.TextTestRunner):
    resultclass = Result
