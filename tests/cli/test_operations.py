"""prod, cummax, cummin and softmax, from end to end."""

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
            ("softmax", [1000, 1000, 1000, 1000], "f4", 0.25),
        ):
            rows = answers(self.sweep("--ops", op, "--input", save(self, values, dtype)))
            self.assertEqual(
                {(row["status"], number(row, "value")) for row in rows}, {("ok", answer)}
            )

    def test_numpy_agrees_with_the_reference(self):
        env = {"ENTRANTS": "plain-softmax,by-logsumexp,by-numpy"}
        self.assertIn("3 passed and 0 failed", self.verify(*PLUGIN, *TENSORS, env=env))

    def test_our_strategies_are_right(self):
        axes = ["--ops=prod,cummax,cummin,softmax", "--types=all", *TENSORS]
        self.assertRegex(self.verify(*axes), r"passed +cpu-softmax(.|\n)*4 passed and 0 failed")

    def test_each_is_timed_in_every_mode_under_its_ceiling(self):
        axes = ["--ops=prod,cummax,softmax", "--types=bf16,f32", "--shapes=300x99", "--axes=0,1"]
        rows = self.sweep(*axes, "--modes=all")
        self.assertEqual({row["status"] for row in rows}, {"ok", "limit"})
        softmax = [row for row in rows if (row["op"], row["type"]) == ("softmax", "bf16")]
        self.assertEqual(
            {(row["strategy"], int(row["bytes"] or 0)) for row in softmax},
            {("cpu-softmax", 4 * 300 * 99), ("copy-ceiling", 4 * 300 * 99), ("launch-floor", 0)},
        )

    def test_verify_catches_each_fault(self):
        for name, cause in (
            ("zeros", ""),
            ("no-maximum", "take the largest element from each first"),
            ("loses-a-term", ""),
            ("skips-stores", ""),
            ("loses-a-factor", "the tail is dropped"),
            ("skips-nan", "NaN is dropped"),
        ):
            with self.subTest(name):
                report = self.verify(*PLUGIN, "--suite=quick", status=1, env={"ENTRANTS": name})
                self.assertEqual(failures(report)[0]["status"], "wrong")
                self.assertIn(cause, failures(report)[0]["cause"])

    def test_one_lost_term_of_a_long_bf16_row_is_caught(self):
        source = (ROOT / "strategies/cpu/softmax.c").read_text().replace('"cpu-softmax"', '"mine"')
        lossy = source.replace("sum += exp", "sum += j == 4096 && length > 10000 ? 0 : exp")
        self.assertNotEqual(lossy, source)
        (self.folder / "mine.c").write_text(lossy)
        report = self.verify("--plugin=mine.c", "--types=bf16", "--suite=quick", status=1)
        self.assertRegex(report, r"wrong: mine on bf16 softmax of (\d+x)?\d{5}")

    def test_stores_that_are_skipped_in_timed_calls_leave_poison(self):
        axes = ["--ops=softmax", "--shapes=4096x64", "--axes=1", "--strategies=skips-stores"]
        axes += ["--budget=60"]  # so that its fifth call is a timed one, on a busy machine too
        (row,) = self.sweep(
            *PLUGIN, *axes, "--modes=cold", status=1, env={"ENTRANTS": "skips-stores"}
        )
        self.assertRegex(row["note"], r"in a timed call \(cold\): .* got 1.3\d+e\+36")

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
