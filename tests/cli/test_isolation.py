"""A plug-in's code runs only in workers, and in none that another strategy uses."""

import os
import subprocess

from harness import ROOT, TEST_PLUGINS, ProgramTest, answers, main, read_rows
from verify_checks import failures

INTRUDER = ["--plugin", TEST_PLUGINS / "intruder.c"]
UNRULY = ["--plugin", TEST_PLUGINS / "unruly.c"]
SUM = ["--backend=cpu", "--types=f32", "--ops=sum"]
ONE_CASE = [*SUM, "--sizes=1000", "--strategies=cpu-simd"]
RUN = ["run", *ONE_CASE, "--modes=hot", "--rounds=2", "--budget=0.005", "--blocks=auto"]
COMMANDS = (["list", "--backend=cpu"], ["verify", *ONE_CASE], RUN)


class Isolation(ProgramTest):
    def meddle(self, how=""):
        (self.folder / "loads").unlink(missing_ok=True)
        return {"INTRUDER": how, "INTRUDER_LOG": str(self.folder / "loads")}

    def log(self, name):
        return [line.split() for line in (self.folder / name).read_text().splitlines()]

    def operator(self):
        """A sum of floats with the intruder's constructor."""
        loader = (TEST_PLUGINS / "intruder.c").read_text().split("/* The driver asks")[0]
        (self.folder / "op.c").write_text(
            f"""{loader}#include <reducebench/operator.h>
            RB_FUNCTION float zero(void) {{ return 0; }}
            RB_FUNCTION float add(float a, float b) {{ return a + b; }}
            RB_OPERATOR("mine", float, "f32", zero, add);"""
        )
        return ["--plugin", "op.c"]

    def test_the_supervisor_loads_nothing(self):
        for plugin, more in ((INTRUDER, []), (self.operator(), ["--ops=mine"])):
            for command in COMMANDS:
                axes = more if command[0] != "list" else []
                self.reducebench(*command, *plugin, *axes, env=self.meddle())
                (parent,) = {parent for _, parent in self.log("loads")}
                self.assertNotEqual(parent, str(os.getpid()))

    def test_a_constructor_that_crashes_or_hangs_is_named(self):
        for plugin in (INTRUDER, self.operator()):
            for command in COMMANDS:
                said = self.reducebench(
                    *command, *plugin, status=1, env=self.meddle("crashes-loading")
                )
                self.assertRegex(said.stderr, r"\.c failed as it was loaded.*Illegal instruction")
        hangs = self.meddle("hangs-loading")
        said = self.reducebench(*RUN, *INTRUDER, "--timeout=0.1", status=1, env=hangs)
        self.assertRegex(said.stderr, "intruder.c failed as it was loaded.*no answer after")

    def test_no_two_plugins_share_a_worker(self):
        for command in COMMANDS[1:]:
            calls = self.folder / "calls"
            calls.unlink(missing_ok=True)
            env = {**self.meddle(), "UNRULY_LOG": str(calls)}
            self.reducebench(*command, *INTRUDER, *UNRULY, env=env)
            loaded, called = ({line[0] for line in self.log(name)} for name in ("loads", "calls"))
            workers = 3 if command is RUN else 1  # the battery's, and each round's
            self.assertEqual((len(loaded), len(called)), (1 + workers, workers))
            self.assertFalse(loaded & called)

    def test_a_rounding_mode_reaches_no_other_strategy(self):
        def results(how, *plugin):
            axes = ["--strategies=cpu-serial", "--sizes=1000", "--blocks=auto"]
            rows = answers(self.sweep(*plugin, *axes, env=self.meddle(how)))
            return [(r["value"], r["expected"]) for r in rows if r["strategy"] != "intruder"]

        for plugin in ([*INTRUDER, *UNRULY], self.operator()):
            plain = results("", *plugin)
            self.assertEqual(len(plain), 2)
            self.assertEqual(results("rounds-upward", *plugin), plain)

    def test_a_death_between_calls_is_the_plugins_finding(self):
        axes = [*INTRUDER, *SUM, "--sizes=1000,2^21", "--strategies=cpu-simd"]
        rows = self.sweep(*axes, status=1, env=self.meddle("dies-later"))
        (bad,) = [row for row in rows if row["status"] != "ok"]
        self.assertEqual((bad["strategy"], bad["status"], len(rows)), ("intruder", "crashed", 4))
        self.assertIn("after its call had returned", bad["note"])
        one_probe = ["--data=ones", "--offsets=0", "--blocks=auto"]
        report = self.verify(*axes, *one_probe, status=1, env=self.meddle("dies-later"))
        (failure,) = failures(report)
        self.assertEqual((failure["strategy"], failure["n"]), ("intruder", "1000"))
        self.assertIn("after its call had returned", failure["what"])
        self.assertRegex(report, r"passed +cpu-simd")

    def test_so_is_a_death_before_its_first_call(self):
        self.reducebench(*RUN, *INTRUDER, "-o", "o", status=1, env=self.meddle("crashes-reloading"))
        statuses = {row["strategy"]: row["status"] for row in read_rows(self.folder / "o")}
        self.assertEqual(statuses, {"cpu-simd": "ok", "intruder": "crashed"})
        report = self.verify(*ONE_CASE, *INTRUDER, status=1, env=self.meddle("crashes-reloading"))
        self.assertRegex(report, r"crashed: intruder\n  before its first call")
        self.assertRegex(report, r"passed +cpu-simd")

    def test_a_library_that_changes_during_the_run_is_refused(self):
        compiler = [os.environ.get("CC", "cc"), "-shared", "-fPIC", "-I", ROOT / "bench/include"]
        library = self.folder / "intruder.so"
        subprocess.run([*compiler, INTRUDER[1], "-lm", "-o", library], check=True)
        env = self.meddle("rewrites-itself")
        said = self.reducebench(*RUN, "--plugin", library, status=2, env=env)
        self.assertIn("intruder.so has changed or gone since the run began", said.stderr)


if __name__ == "__main__":
    main()
