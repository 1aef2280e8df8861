"""Softmax, the norms and cross-entropy, from end to end."""

import math
import sys

from arrays import save
from harness import ROOT, TEST_PLUGINS, ProgramTest, answers, main, number
from norm_checks import OPS, SHAPES, NormChecks
from verify_checks import failures, reproduce

PYTHON = ["--python", sys.executable]
PLUGIN = ["--plugin", TEST_PLUGINS / "norms.py", *PYTHON]
ROWS = ["--shapes=1x1,7x33,3x20011"]


class OnCpu(NormChecks, ProgramTest):
    strategy = "cpu-norms"

    def test_known_answers(self):
        for op, answer in ("softmax", 0.25), ("log-softmax", -math.log(4)):
            (row,) = answers(self.sweep("--ops", op, "--input", save(self, [1000] * 4, "f8")))
            self.assertEqual((row["status"], number(row, "value")), ("ok", answer))

    def test_numpy_agrees_with_the_reference(self):
        axes = [f"--ops={OPS}", "--types=f16,f64", *SHAPES]
        self.assertIn("1 passed and 0", self.verify("--strategies=numpy", *PYTHON, *axes))

    def test_a_row_has_pytorchs_axes_all_attributes_and_the_bytes_that_must_move(self):
        n, channels, length = 2 * 64 * 5, 64, 5
        due = {
            "softmax": ("2", "", 4 * n),
            "layernorm-backward": ("2", "eps=1e-06", 6 * n + 6 * length),
            "groupnorm": ("1 2", "eps=1e-06 groups=32", 4 * n + 4 * channels),
            "batchnorm": ("0 2", "eps=1e-06", 4 * n + 8 * channels),
            "cross-entropy": ("2", "", 2 * n + 12 * 2 * channels),
        }
        axes = ["--shapes=2x64x5", "--types=bf16", "--attr=eps=0.000001"]
        rows = answers(self.sweep(f"--ops={','.join(due)}", *axes))
        got = {row["op"]: (row["axes"], row["attrs"], int(row["bytes"])) for row in rows}
        self.assertEqual(got, due)

    def test_softmax_takes_ragged_rows(self):
        axes = ["--ops=softmax,log-softmax-backward", "--sizes=301", "--segments=7,ragged-5"]
        self.assertIn("1 passed and 0 failed", self.verify(*axes, "--types=f32"))

    def test_what_an_operation_cannot_have_is_refused(self):
        for naming, *axes in (
            ("the groups must divide axis 1", "--ops=groupnorm", "--shapes=2x48x5"),
            ("reduces all but the first", "--ops=groupnorm", "--shapes=2x64x5", "--axes=2"),
            ("not --segments", "--ops=rmsnorm", "--sizes=64", "--segments=8"),
            ("rows must not be empty", "--ops=cross-entropy", "--shapes=5x0"),
            ("a finite number that is not negative", "--ops=rmsnorm", "--attr=eps=-1"),
            ("a finite number", "--ops=rmsnorm", "--attr=eps=small"),
            ("has the stride 0", "--ops=rmsnorm", "--shapes=4x8", "--order=broadcast"),
        ):
            self.assert_refused("run", "--backend=cpu", *axes, naming=naming)

    def test_the_suite_has_its_cases(self):
        lines = (ROOT / "bench/suites/norms.csv").read_text().splitlines()
        self.assertEqual({line.partition(",")[0] for line in lines[1:]}, set(OPS.split(",")))
        axes = ["--suite=norms", "--ops=rmsnorm", "--shard=1/54", "--strategies=launch-floor"]
        self.assertEqual({row["op"] for row in self.sweep(*axes)}, {"rmsnorm"})


class Entrants(ProgramTest):
    def test_each_way_to_take_and_give_operands_is_right(self):
        names = "plain-softmax,by-logsumexp,gives-statistics,from-x,narrow-loss"
        self.assertIn("5 passed and 0", self.verify(*PLUGIN, *ROWS, env={"ENTRANTS": names}))

    def test_results_are_read_in_any_layout(self):
        axes = ["--shapes=3x4x5x2", "--order=C,F,channels-last,reversed", "--axes=0+2+3"]
        env = {"ENTRANTS": "plain-softmax,in-pytorchs-axes"}
        self.assertIn("2 passed and 0", self.verify(*PLUGIN, *axes, env=env))

    def test_statistics_are_checked_if_they_are_given(self):
        env = {"ENTRANTS": "gives-statistics", "SCALE": "1.01"}
        self.assertIn("expected rstd", self.verify(*PLUGIN, *ROWS, status=1, env=env))
        report = self.verify(*PLUGIN, *ROWS, status=1, env={"ENTRANTS": "gives-two"})
        self.assertIn("layernorm must return y, mean, rstd, or only y", report)

    def test_verify_catches_each_fault(self):
        for name, cause in (
            ("zeros", ""),
            ("no-maximum", "take the largest element from each first"),
            ("loses-a-term", "terms may be lost"),
            ("skips-stores", ""),
        ):
            with self.subTest(name):
                env = {"ENTRANTS": name}
                (found, *_) = failures(self.verify(*PLUGIN, "--suite=quick", status=1, env=env))
                self.assertEqual(found["status"], "wrong")
                self.assertIn(cause, found["cause"])
                self.assertEqual(reproduce(self, found, env)["status"], "wrong")

    def test_work_that_is_kept_or_skipped_in_timed_calls_is_caught(self):
        for name, op, type_name, note in (
            ("skips-stores", "softmax", "f32", r"in a timed call \(cold\): .* got 1.3\d+e\+36"),
            ("keeps-rstd", "rmsnorm", "f16", "expected y"),
            ("keeps-dweight", "rmsnorm-backward", "f16", "expected dweight"),
            ("keeps-dx", "cross-entropy-backward", "f32", "for element"),
        ):
            with self.subTest(name):
                axes = [f"--ops={op}", f"--types={type_name}", "--shapes=4096x64", "--modes=cold"]
                axes += ["--budget=60"]  # so that its fifth call is a timed one, on a busy machine
                env = {"ENTRANTS": name}
                (row,) = self.sweep(*PLUGIN, f"--strategies={name}", *axes, status=1, env=env)
                self.assertRegex(row["note"], note)


if __name__ == "__main__":
    main()
