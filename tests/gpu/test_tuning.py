"""Variants of a CUDA file, and the commands of docs/tuning.md."""

import os
import re
import shutil
import subprocess

import tuning_page
from harness import PROGRAM, ROOT, ProgramTest, main_on_gpu, read_rows
from sharing import alone

# Each variant must have its own `known`, though they share a process.
REMEMBERING_PLAN = """
template <class T> T first_seen(T value) {
    static T known = value;
    return known;
}
static const char *plan(const rb_case *what, rb_plan *chosen) {
    chosen->scratch_bytes = first_seen(THREADS);
"""


class Tuning(ProgramTest):
    backend = "cuda"

    def shell(self, script):
        if "\njansson " not in self.reducebench("--version").stdout:
            script = re.sub("reducebench best .*", "", script)
        env = {**self.environment, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        subprocess.run(["bash", "-exc", script], cwd=self.folder, env=env, check=True)

    @alone
    def test_the_walk_through(self):
        shutil.copytree(ROOT / "strategies/template", self.folder / "strategies/template")
        first, *rest = tuning_page.blocks("console")
        self.shell(first)
        tuning_page.edit(self.folder / "mine.cu")
        self.shell("".join(rest))
        rows = [row for row in read_rows(self.folder / "tuned.csv") if row["params"]]
        self.assertEqual(len({(row["n"], row["params"]) for row in rows}), 4 * 48)
        for n in {row["n"] for row in rows}:
            timed = [row for row in rows if row["n"] == n and row["status"] == "ok"]
            winner = min(timed, key=lambda row: float(row["time_us"]))
            self.assertNotIn("dropped", winner["note"])
            self.assertEqual(len(winner["round_us"].split()), 3)

    def test_variants_that_do_not_compile_or_launch_are_skipped(self):
        mine = self.folder / "mine.cu"
        shutil.copy(ROOT / "strategies/template/cuda.cu", mine)
        tuning_page.edit(mine)
        mine.write_text(re.sub(r"static const char \*plan.*\n", REMEMBERING_PLAN, mine.read_text()))
        macros = ["--define=THREADS=16,64,128,2048", "--define=LOADS=4", "--define=BLOCKS_PER_SM=2"]
        rows = self.sweep("--plugin=mine.cu", "--strategies=my-*", *macros, battery=True)
        found = [
            (row["note"].partition(":")[0], row["battery"], row["scratch_bytes"]) for row in rows
        ]
        expected = [("does not compile", "", ""), ("", "passed", "64"), ("", "passed", "128")]
        self.assertEqual(found, 3 * [*expected, ("does not launch", "", "")])


if __name__ == "__main__":
    main_on_gpu()
