"""prod, cummax and cummin, from end to end."""

import sys

from arrays import save
from harness import ROOT, TEST_PLUGINS, ProgramTest, answers, main, number
from verify_checks import failures

PLUGIN = ["--plugin", TEST_PLUGINS / "operations.py", "--python", sys.executable]
TENSORS = ["--suite=quick", "--shapes=0,1,61,7x33x3", "--axes=0,1,2,all"]


class Operations(ProgramTest):
    def test_known_answers(self):
        for op, values, dtype, answer in (
            ("prod", [1.5, -2, 4], "f4", -12),
            ("prod", [65536, 65536, 3], "i4", 0),
            ("prod", [100, 100, -3], "i1", -30000),
            ("prod", [], "f8", 1),
            ("cummax", [1, 5, 2], "i4", 5),
            ("cummin", [4, -5, 2], "f2", -5),
        ):
            rows = answers(self.sweep("--ops", op, "--input", save(self, values, dtype)))
            self.assertEqual(
                {(row["status"], number(row, "value")) for row in rows}, {("ok", answer)}
            )

    def test_numpy_agrees_with_the_reference(self):
        env = {"ENTRANTS": "by-numpy"}
        self.assertIn("1 passed and 0 failed", self.verify(*PLUGIN, *TENSORS, env=env))

    def test_our_strategies_are_right(self):
        axes = ["--ops=prod,cummax,cummin", "--types=all", *TENSORS]
        self.assertIn("3 passed and 0 failed", self.verify(*axes))

    def test_each_is_timed_in_every_mode_under_its_ceiling(self):
        axes = ["--ops=prod,cummax", "--types=bf16,f32", "--shapes=300x99", "--axes=0,1"]
        rows = self.sweep(*axes, "--modes=all")
        self.assertEqual({row["status"] for row in rows}, {"ok", "limit"})

    def test_verify_catches_each_fault(self):
        for name, cause in (
            ("loses-a-factor", "the tail is dropped"),
            ("skips-nan", "NaN is dropped"),
        ):
            with self.subTest(name):
                report = self.verify(*PLUGIN, "--suite=quick", status=1, env={"ENTRANTS": name})
                self.assertEqual(failures(report)[0]["status"], "wrong")
                self.assertIn(cause, failures(report)[0]["cause"])

    def test_a_strategy_gets_only_the_names_that_it_claims(self):
        source = (ROOT / "strategies/template/cpu.c").read_text()
        source = source.replace(".plan =", '.operations = "softmin", .plan =')
        (self.folder / "mine.c").write_text(source)
        result = self.reducebench("list", "--plugin=mine.c", status=2)
        self.assertIn("claims 'softmin', which is no operation", result.stderr)
        rows = self.sweep("--ops=cummax", "--sizes=9", "--strategies=cpu-simd")
        self.assertEqual([row["status"] for row in rows], ["skipped"])


if __name__ == "__main__":
    main()
