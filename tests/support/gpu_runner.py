"""Runs the tests that need a GPU: those that can share it side by side, and then each of those
that time something alone. It needs Python with NumPy, a built or installed program, and nvcc."""

import argparse
import contextlib
import importlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import skips

SUPPORT = Path(__file__).resolve().parent
TESTS = SUPPORT.parent
SANITIZERS = "test_sanitizers"
# CI builds these programs, and with a GPU they are run too.
LIBRARY = "test_library.Programs"
MACHINE = 3


@dataclass
class Job:
    """The tests of one process."""

    tests: list
    runs_alone: bool = False
    is_large: bool = False
    is_slow: bool = False


def parse_arguments():
    parser = argparse.ArgumentParser("scripts/test-gpu", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="REGEX", help="only tests whose names match one of these")
    add("--exclude", metavar="REGEX", help="no tests whose names match this")
    add("--program", help="default: $REDUCEBENCH, build/reducebench, or the one on the PATH")
    add("--sanitizers", action="store_true", help="the long runs under compute-sanitizer instead")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="default: one a core")
    add("--limit", type=float, metavar="SECONDS", help="stop then, and fail for the tests left")
    add("--list", action="store_true", help="print the tests in the order that they start")
    add("--folder", type=Path, default=TESTS / "gpu", help="of the tests (default: tests/gpu)")
    add("--report-to", help=argparse.SUPPRESS)  # in a job's process, whose patterns are names
    arguments = parser.parse_args()
    built = TESTS.parent / "build/reducebench"
    usual = os.environ.get("REDUCEBENCH") or (built if built.exists() else "reducebench")
    program = shutil.which(str(arguments.program or usual))
    if not program:
        parser.error(f"there is no program {arguments.program or usual}: name it with --program")
    arguments.program = os.path.realpath(program)
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    for pattern in *arguments.patterns, arguments.exclude or "":
        try:
            re.compile(pattern)
        except re.error as error:
            parser.error(f"'{pattern}' is no regular expression: {error}")
    return arguments


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def find_tests(arguments):
    modules = [path.stem for path in sorted(arguments.folder.glob("test_*.py"))]
    names = [name for name in modules if (name == SANITIZERS) == arguments.sanitizers]
    if arguments.folder == TESTS / "gpu" and not arguments.sanitizers:
        names.append(LIBRARY)
    for name in names:  # the loader would make a test of a failure, which a pattern could hide
        importlib.import_module(name.partition(".")[0])
    return [
        test
        for test in flatten(unittest.defaultTestLoader.loadTestsFromNames(names))
        if any(re.search(pattern, test.id()) for pattern in arguments.patterns or [""])
        and not (arguments.exclude and re.search(arguments.exclude, test.id()))
    ]


def make_jobs(tests):
    """A process for each test, but one for a module that has a set-up of its own."""
    jobs = {}
    for test in tests:
        is_joined = hasattr(sys.modules[test.__module__], "setUpModule")
        job = jobs.setdefault(test.__module__ if is_joined else test.id(), Job([]))
        job.tests.append(test.id())
        for marked in test, getattr(test, test.id().rpartition(".")[2]):
            for mark in "runs_alone", "is_large", "is_slow":
                setattr(job, mark, getattr(job, mark) or hasattr(marked, mark))
    return sorted(
        jobs.values(), key=lambda job: (job.runs_alone, not job.is_slow, not job.is_large)
    )


def run_here(names, report_path):
    """Appends a line to the report as each test ends: its name, outcome, seconds and any reason."""

    class Result(skips.Result):
        before = time.monotonic(), 0, 0

        def now(self):
            problems = len(self.failures) + len(self.errors) + len(self.unexpectedSuccesses)
            return time.monotonic(), problems, len(self.skipped)

        def stopTest(self, test):
            super().stopTest(test)
            (start, had, skipped), self.before = self.before, self.now()
            end, has, _ = self.before
            reasons = " ".join(" ".join(why.split()) for _, why in self.skipped[skipped:])
            outcome = "FAILED" if has > had else "skipped" if reasons else "passed"
            with open(report_path, "a", encoding="utf-8") as report:
                print(test.id(), outcome, end - start, reasons, file=report)

    suite = unittest.defaultTestLoader.loadTestsFromNames(names)
    return 0 if unittest.TextTestRunner(resultclass=Result).run(suite).wasSuccessful() else 1


class Process:
    def __init__(self, job, arguments, stem):
        self.job, self.start, self.ended = job, time.monotonic(), set()
        self.log, self.report = stem.with_suffix(".log"), stem.with_suffix(".txt")
        self.report.touch()
        command = [sys.executable, __file__, "--program", arguments.program]
        command += ["--folder", arguments.folder, "--report-to", self.report, *job.tests]
        with open(self.log, "wb") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )

    def news(self):
        for line in self.report.read_text("utf-8").split("\n")[len(self.ended) : -1]:
            name, outcome, seconds, reason = line.split(" ", 3)
            self.ended.add(name)
            yield name, outcome, float(seconds), reason

    def unreported(self, outcome):
        seconds = time.monotonic() - self.start
        return [(name, outcome, seconds, "") for name in self.job.tests if name not in self.ended]

    def stop(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def may_start(job, running, most):
    others = [process.job for process in running]
    if job.runs_alone or any(other.runs_alone for other in others):
        return not others
    return len(others) < most and not (job.is_large and any(other.is_large for other in others))


def run_jobs(waiting, arguments, folder):
    """Yields each test's name, outcome, seconds and reason as it ends."""
    deadline = time.monotonic() + (arguments.limit or float("inf"))
    running = []
    try:
        while (waiting or running) and time.monotonic() < deadline:
            for job in list(waiting):
                if may_start(job, running, arguments.jobs):
                    running.append(Process(job, arguments, folder / str(len(waiting))))
                    waiting.remove(job)
            time.sleep(0.05)
            for process in list(running):
                status = process.process.poll()
                yield from process.news()
                if status is not None:
                    running.remove(process)
                    yield from process.unreported("FAILED")
                    if status != 0:
                        yield None, "FAILED", 0, process.log.read_text("utf-8", "replace")
        for process in running:
            yield from process.unreported("STOPPED")
        yield from ((name, "NOT RUN", 0, "") for job in waiting for name in job.tests)
    finally:
        for process in running:
            process.stop()


def run_all(jobs, arguments):
    start = time.monotonic()
    counts = Counter()
    logs, unpassed = [], []
    with tempfile.TemporaryDirectory() as folder:
        for name, outcome, seconds, text in run_jobs(jobs, arguments, Path(folder)):
            if name is None:
                logs.append(text)
                print(text, flush=True)
                continue
            counts[outcome] += 1
            minutes, rest = divmod(int(time.monotonic() - start), 60)
            line = f"{minutes}:{rest:02} {outcome:7} {seconds:5.1f} s  {name}  {text}"
            print(line.rstrip(), flush=True)
            if outcome not in ("passed", "skipped"):
                unpassed.append(f"{outcome}: {name}")
    for line in unpassed:  # again, for whoever sees only the end of the log
        print(line)
    summary = ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items()))
    print(f"{summary}, in {time.monotonic() - start:.0f} s")
    return 1 if logs or unpassed else 0


def main():
    arguments = parse_arguments()
    os.environ["REDUCEBENCH"] = arguments.program
    sys.path[:0] = [str(arguments.folder), str(TESTS / "project")]
    if arguments.report_to:
        return run_here(arguments.patterns, arguments.report_to)
    jobs = make_jobs(find_tests(arguments))
    if not jobs:
        print("scripts/test-gpu: no test matches", file=sys.stderr)
        return 2
    if arguments.list:
        for job in jobs:
            way = "alone" if job.runs_alone else "large" if job.is_large else "shared"
            print(*(f"{way:6} {name}" for name in job.tests), sep="\n")
        return 0
    probe = [arguments.program, "list", "--backend", "cuda"]
    if subprocess.run(probe, stdout=subprocess.DEVNULL, check=False).returncode != 0:
        return MACHINE
    # The tests have process groups of their own, so only this process can end them.
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    return run_all(jobs, arguments)


if __name__ == "__main__":
    sys.exit(main())
