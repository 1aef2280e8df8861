"""The cache and its compilers, when the machine or another run gets in the way."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from harness import PROGRAM, ROOT, TEST_PLUGINS, ProgramTest, main, read_rows

CC = shutil.which(os.environ.get("CC", "cc"))
TEMPLATE = ["--plugin", ROOT / "strategies/template/cpu.c"]
TUNABLE = ["--plugin", TEST_PLUGINS / "tunable.c"]
BRIEF = ["--backend=cpu", "--sizes=10", "--modes=hot", "--budget=0.005", "--no-verify"]
# Its first call says so, and then waits to be let go.
WAITS = """
import os, pathlib, time, reducebench
@reducebench.strategy(framework="numpy")
def waits(x, axes):
    pathlib.Path("started").write_text("yes")
    while not os.path.exists("go"):
        time.sleep(0.01)
    return x.sum(axes)
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def is_running(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


class Cache(ProgramTest):
    def setUp(self):
        super().setUp()
        self.environment = {**self.environment, "XDG_CACHE_HOME": str(self.folder)}
        self.cache = self.folder / "reducebench"

    def compiler(self, pattern, action):
        """Does that in place of a compilation whose arguments match."""
        path = self.folder / "my-cc"
        path.write_text(f'#!/bin/sh\ncase "$*" in {pattern}) {action};; esac\nexec {CC} "$@"\n')
        path.chmod(0o755)
        return {"CC": str(path)}

    def start(self, *arguments, env=None):
        process = subprocess.Popen(
            [PROGRAM, *arguments],
            cwd=self.folder,
            env={**self.environment, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def text_of(self, name):
        path = self.folder / name
        self.assertTrue(wait_until(lambda: path.exists() and path.read_text()))
        return path.read_text()

    def start_waiting_run(self, *arguments):
        (self.folder / "waits.py").write_text(WAITS)
        plugin = ["--plugin=waits.py", "--python", sys.executable, "--strategies=waits,my-*"]
        run = self.start("run", *BRIEF, "--rounds=2", *plugin, *TEMPLATE, *arguments)
        self.text_of("started")
        return run

    def age(self, path, days):
        os.utime(path, (time.time() - days * 86400,) * 2)

    def test_a_machines_failure_is_not_a_variants(self):
        for pattern, action, cause in [
            ("*LANES=2*tunable.c*-shared*", "exec cat $0 >/dev/full", "No space left"),
            ("*LANES=2*tunable.c*-shared*", "ulimit -f 1", "File (too large|size limit)"),
            ("*LANES=2*tunable.c*-shared*", "kill -9 $$", "status 137"),
            ("*LANES=2*-M*", "echo cc: Killed signal terminated program cc1 >&2; exit 1", "Killed"),
        ]:
            with self.subTest(cause):
                run = ["run", *BRIEF, *TUNABLE, "--define=LANES=1,2", "-o", "out.csv"]
                said = self.reducebench(*run, status=3, env=self.compiler(pattern, action)).stderr
                self.assertRegex(said.splitlines()[-1], f"this machine can't compile .*{cause}")
                self.assertFalse((self.folder / "out.csv").exists())
                self.assertEqual(list(self.cache.glob("new-*")), [])

    def test_a_damaged_entry_is_made_again(self):
        self.reducebench("list", *TEMPLATE)
        (entry,) = self.cache.glob("*.so")
        whole = entry.read_bytes()
        flipped = whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:]
        for damaged in b"", whole[:4096], bytes(len(whole)), flipped:
            entry.write_bytes(damaged)
            self.assertIn("is damaged", self.reducebench("list", *TEMPLATE).stderr)
            self.assertEqual(entry.read_bytes(), whole)
        self.assertEqual(self.reducebench("list", *TEMPLATE).stderr, "")

    def test_what_was_used_longest_ago_goes_first(self):
        self.reducebench("list", *TEMPLATE)
        (entry,) = self.cache.glob("*.so")
        self.age(entry, 9)
        for name, days in ("passes/old", 3), ("old.so", 2), ("passes/new", 1), ("new-left", 0.1):
            (self.cache / name).parent.mkdir(exist_ok=True)
            (self.cache / name).write_bytes(bytes(1 << 20))
            self.age(self.cache / name, days)
        self.reducebench("list", *TEMPLATE)
        self.reducebench("list", *TUNABLE, env={"REDUCEBENCH_CACHE_MB": "1.5"})
        large = [path for path in self.cache.rglob("*") if path.stat().st_size >= 1 << 20]
        self.assertEqual(large, [self.cache / "passes/new"])
        self.assertTrue(entry.exists())

    def test_what_another_run_uses_stays_until_that_ends(self):
        run = self.start_waiting_run()
        (entry,) = self.cache.glob("*.so")
        self.age(entry, 9)
        none = {"REDUCEBENCH_CACHE_MB": "0"}
        self.reducebench("list", *TUNABLE, "--define=LANES=1", env=none)
        self.assertTrue(entry.exists())
        (self.folder / "go").touch()
        self.assertEqual(run.wait(), 0)
        self.reducebench("list", *TUNABLE, "--define=LANES=2", env=none)
        self.assertFalse(entry.exists())

    def test_no_signal_leaves_a_compiler_running(self):
        slow = f"sleep 600 & echo $! >{self.folder}/pid; wait"
        (self.folder / "builds.py").write_text(f"import os\nos.system({slow!r})\n")
        env = self.compiler("*cpu.c*-shared*", slow)
        for plugin in TEMPLATE, ["--plugin=builds.py", "--python", sys.executable]:
            for number in signal.SIGTERM, signal.SIGHUP, signal.SIGKILL:
                run = self.start("list", *plugin, env=env)
                pid = int(self.text_of("pid"))
                run.send_signal(number)
                self.assertEqual(run.wait(), -number)
                self.assertTrue(wait_until(lambda pid=pid: not is_running(pid)))
                (self.folder / "pid").unlink()

    def test_a_second_run_with_the_same_output_is_refused(self):
        first = self.start_waiting_run("-o", "out.csv")
        second = ["run", *BRIEF, "--rounds=1", "--strategies=cpu-serial", "-o"]
        self.assert_refused(*second, self.folder / "out.csv", naming="another run is writing")
        self.reducebench(*second, "other.csv")
        (self.folder / "go").touch()
        self.assertEqual(first.wait(), 0)
        self.assertIn("waits", {row["strategy"] for row in read_rows(self.folder / "out.csv")})
        self.assertEqual([path.name for path in self.folder.glob("out.*")], ["out.csv"])

    def test_a_run_that_is_ended_frees_its_output(self):
        for number in signal.SIGKILL, signal.SIGTERM:
            run = self.start_waiting_run("-o", "out.csv")
            run.send_signal(number)
            self.assertEqual(run.wait(), -number)
            (self.folder / "started").unlink()
        self.assertFalse((self.folder / "out.csv.running").exists())


if __name__ == "__main__":
    main()
