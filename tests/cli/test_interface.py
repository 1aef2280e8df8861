"""Several strategies in a file, named parameters, and contexts."""

import re
import shlex
from collections import defaultdict

from harness import TEST_PLUGINS, ProgramTest, answers, main, read_rows

FAMILY = TEST_PLUGINS / "family.c"
TILED = ["--plugin", FAMILY, "--strategies=tiled", "--sizes=1000"]


def outcomes(rows, *columns):
    return [tuple(row[name] for name in columns) for row in rows if row["strategy"] == "tiled"]


class Families(ProgramTest):
    def test_each_strategy_of_a_file_takes_its_own_cases(self):
        rows = self.sweep(
            "--plugin",
            FAMILY,
            "--sizes=1000",
            "--types=f32,i32",
            "--ops=sum,argmax",
            "--strategies=tiled",
        )
        ran = {(row["strategy"], row["op"], row["status"]) for row in answers(rows) if row["build"]}
        self.assertEqual(ran, {("tiled", "sum", "ok"), ("seeker", "argmax", "ok")})

    def test_a_run_may_have_cases_for_only_one_of_them(self):
        rows = self.sweep("--plugin", FAMILY, "--sizes=1000")
        self.assertEqual({row["strategy"] for row in rows if row["build"]}, {"tiled"})
        axes = ["--backend=cpu", "--plugin", FAMILY, "--types=f64"]
        self.assert_refused("run", *axes, naming="supports none of this run's cases")

    def test_list_shows_them_with_their_parameters(self):
        listed = self.reducebench("list", "--backend=cpu", "--plugin", FAMILY).stdout
        self.assertEqual(len(re.findall(r"^\s*(tiled|seeker) ", listed, re.MULTILINE)), 2)
        self.assertIn("WAYS=1,4 TILE=2^4,32", listed)


class Parameters(ProgramTest):
    def test_every_declared_combination_is_a_row(self):
        variants = [f"TILE={tile} WAYS={ways}" for tile in (16, 32) for ways in (1, 4)]
        rows = self.sweep(*TILED)
        self.assertEqual(outcomes(rows, "params", "status"), [(text, "ok") for text in variants])

    def test_given_values_replace_the_declared_and_each_is_checked_alone(self):
        rows = self.sweep(*TILED, "--param", "TILE=7,8", "--param=WAYS=2", status=1)
        expected = [("TILE=7 WAYS=2", "wrong"), ("TILE=8 WAYS=2", "ok")]
        self.assertEqual(outcomes(rows, "params", "status"), expected)

    def test_variants_are_no_rivals_of_each_other(self):
        command = ["run", "--backend=cpu", "--suite=quick", "--modes=hot", "--budget=0.005"]
        printed = self.reducebench(*command, *TILED, "--no-verify").stdout
        self.assertRegex(printed, r"\n  tiled .* TILE=\d+ WAYS=\d")
        self.assertIn("no winner: tiled had no rival", printed)

    def test_the_battery_fails_only_the_wrong_variant_and_its_command_repeats_that(self):
        command = [
            "run",
            "--backend=cpu",
            "--suite=quick",
            "--rounds=1",
            "--budget=0.005",
            "--ops=sum",
        ]
        command += ["--types=f32", "--plugin", FAMILY, "--strategies=tiled", "--modes=hot"]
        command += ["--param=TILE=7,8", "--param=WAYS=1", "-o", "out.csv"]
        printed = self.reducebench(*command, status=1).stderr
        self.assertEqual(
            set(outcomes(read_rows(self.folder / "out.csv"), "params", "battery")),
            {("TILE=7 WAYS=1", "failed"), ("TILE=8 WAYS=1", "passed")},
        )
        again = shlex.split(re.search("reproduce: reducebench (.*)", printed)[1])
        report = self.reducebench(*again, status=1).stdout
        self.assertRegex(report, "FAILED +tiled TILE=7 WAYS=1 ")
        self.assertNotIn("TILE=8", report)

    def test_mistakes_are_named(self):
        self.sweep(*TILED)  # so that no notice of compiling comes first
        for given, naming in [
            (["TILES=4"], "no chosen strategy declares TILES"),
            (["TILE"], "'TILE' is not a name and its values"),
            (["TILE=wide"], "--param TILE: "),
            (["TILE="], "--param TILE: "),
            (["TILE=1", "TILE=2"], "TILE comes twice"),
            (["TILE=1..200:+1", "WAYS=1..200:+1"], "more than 10000 variants"),
        ]:
            with self.subTest(given):
                options = [f"--param={text}" for text in given]
                self.assert_refused("run", "--backend=cpu", *TILED, *options, naming=naming)


class Contexts(ProgramTest):
    def test_each_variant_is_opened_and_closed_once_in_each_worker(self):
        log = self.folder / "hooks.log"
        axes = ["--sizes=1000,2000", "--rounds=2", "--param=WAYS=4", "--budget=0.1"]
        self.sweep(*TILED, *axes, env={"HOOK_LOG": str(log)})
        hooks = defaultdict(list)
        for line in log.read_text().splitlines():
            process, hook, tile, ways = line.split()
            hooks[process, tile, ways].append(hook)
        self.assertEqual(list(hooks.values()), 4 * [["open", "close"]])

    def test_a_hook_that_fails_is_the_strategys_own_finding(self):
        axes = [*TILED, "--param=TILE=8", "--param=WAYS=1", "--timeout=1"]
        for misdeed, status, outcome in [
            ("open-declines", 0, "skipped"),
            ("open-crashes", 1, "crashed"),
            ("close-crashes", 1, "crashed"),
            ("close-hangs", 1, "timeout"),
        ]:
            with self.subTest(misdeed):
                rows = self.sweep(*axes, status=status, env={"MISBEHAVE": misdeed})
                self.assertEqual(outcomes(rows, "status"), [(outcome,)])


if __name__ == "__main__":
    main()
