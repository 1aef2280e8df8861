"""The operators beyond sums and extremes: NumPy's answers pass, and so do stable methods. Unstable
and cheating ones don't."""

import re

from arrays import DTYPES, np, sample, save, total_type
from harness import TEST_PLUGINS, ProgramTest, answers, main

FORMULAS = ["--plugin", TEST_PLUGINS / "formulas.c"]
THEIR_OPS = "--ops=mean,meanvar,norm,logsumexp,dot,any"


def by_numpy(op, x, y, axes):
    """The outputs, each in its own type."""
    real = "f4" if x.dtype.kind == "f" and x.itemsize <= 4 else "f8"
    wide, total = x.astype(np.longdouble), total_type(x.dtype)
    magnitude = f"u{x.itemsize}" if x.dtype.kind == "i" else x.dtype
    return {
        "mean": lambda: [wide.mean(axes).astype(real)],
        "meanvar": lambda: [wide.mean(axes).astype(real), wide.var(axes).astype(real)],
        "norm": lambda: [np.linalg.norm(wide, axis=axes).astype(real)],
        "logsumexp": lambda: [np.logaddexp.reduce(wide, axes).astype(real)],
        "absmax": lambda: [np.abs(x).astype(magnitude).max(axes)],
        "minmax": lambda: [x.min(axes), x.max(axes)],
        "dot": lambda: [(x.astype(total) * y.astype(total)).sum(axes, total)],
        "any": lambda: [x.any(axes)],
        "all": lambda: [x.all(axes)],
        "count": lambda: [np.count_nonzero(x, axes).astype("i8")],
    }[op]()


class AgainstNumpy(ProgramTest):
    OPS = "mean meanvar norm logsumexp absmax minmax dot any all count".split()

    def replay(self, op, pair, axes, outputs):
        for name, output in zip(("values.bin", "second.bin"), outputs):
            output.tofile(self.folder / name)
        inputs = op == "dot"  # they are then the first axis of the file
        array = save(self, pair if inputs else pair[0])
        options = [f"--ops={op},{op}", "--axes", "+".join(str(axis + inputs) for axis in axes)]
        return [*options, "--plugin", TEST_PLUGINS / "replay.c", "--input", array]

    def test_every_type_and_operator(self):
        for turn, dtype in enumerate(DTYPES.values()):
            pair = sample(dtype, 2 * 5 * 7 * 61).reshape(2, 5, 7, 61)
            pair[0, :, 2] = 0
            pair[0, :, 3] = np.where(pair[0, :, 3], pair[0, :, 3], 1)
            for op in self.OPS[turn % 2 :: 2] if dtype not in ("f4", "i8") else self.OPS:
                with self.subTest(dtype=dtype, op=op):
                    self.verify(*self.replay(op, pair, (0, 2), by_numpy(op, *pair, (0, 2))))

    def test_a_wrong_dot_is_reproduced_with_the_files_own_axes(self):
        pair = sample("i4", 2 * 3 * 5).reshape(2, 3, 5)
        wrong = self.replay("dot", pair, (0,), [by_numpy("dot", *pair, (0,))[0] + 1])
        self.assertIn("--input input.npy --axes 1 ", self.verify(*wrong, status=1))

    def test_a_file_is_one_input_unless_dot_is_named(self):
        axes = ["--input", save(self, [1, 2, 3], "f4"), "--strategies=launch-floor"]
        self.assertEqual(len({row["op"] for row in self.sweep("--ops=all", *axes)} - {"dot"}), 33)
        refusal = self.reducebench("run", "--backend=cpu", "--ops=dot", *axes, status=2).stderr
        self.assertIn("an element of dot is 2 of f32", refusal)

    def test_a_wrong_second_output_is_found_and_named(self):
        pair = sample("f4", 2 * 9 * 300).reshape(2, 9, 300)
        for op, name in (("meanvar", "variance"), ("minmax", "max")):
            outputs = by_numpy(op, *pair, (0,))
            outputs[1][277] *= 1.001
            report = self.verify(*self.replay(op, pair, (0,), outputs), status=1)
            self.assertRegex(report, f"expected {name} .* for output 277,")


class Formulas(ProgramTest):
    def statuses(self, *arguments):
        rows = answers(self.sweep(*FORMULAS, THEIR_OPS, *arguments, status=None))
        return {row["strategy"]: row["status"] for row in rows}

    def test_the_battery_admits_what_only_rounds_and_names_each_fault(self):
        report = self.verify(*FORMULAS, THEIR_OPS, "--sizes=0,1,7,1031", status=1)
        passed = set(re.findall(r"^passed +(\S+)", report, re.M))
        failed = set(re.findall(r"^FAILED +(\S+)", report, re.M))
        self.assertEqual({name.split("-")[0] for name in failed}, {"edge", "cheat"})
        self.assertEqual({name for name in passed if name.startswith("edge")}, set())
        for name, cause in (
            ("cancels", "the mean of squares"),
            ("loses-inf", "an infinity is taken from itself"),
            ("overflows", "squares overflow or underflow"),
            ("no-top", "exponentials overflow"),
            ("nan", "NaN and subnormals are not zero"),
        ):
            self.assertRegex(report, rf"wrong: edge-{name} .*\n(  .*\n)*  likely cause: {cause}")

    def test_a_run_catches_each_cheat_and_no_stable_method(self):
        statuses = self.statuses("--sizes=60001")
        self.assertGreaterEqual(len(statuses), 30)
        for name, status in statuses.items():
            self.assertEqual(status == "wrong", name.startswith("cheat"), name)
            self.assertTrue(status == "ok" or not name.startswith("sound"), name)

    def test_a_mean_far_from_zero_tells_stable_variances_from_others(self):
        noise = np.random.default_rng(1).normal(size=5000)
        for mean in (1e3, 1e6):
            statuses = self.statuses("--ops=meanvar", "--input", save(self, mean + noise, "f4"))
            self.assertEqual({statuses["sound-welford"], statuses["sound-two-passes"]}, {"ok"})
            self.assertNotIn("wrong", (statuses["chain-welford"], statuses["chain-two-passes"]))
            self.assertNotEqual(statuses["edge-cancels"], "ok")

    def test_timed_data_settles_no_row_early(self):
        rows = self.sweep("--ops=any,all,count", "--sizes=10000", "--strategies=cpu-serial")
        self.assertEqual([row["expected"] for row in answers(rows)][:2], ["0", "1"])
        self.assertAlmostEqual(int(answers(rows, op="count")[0]["expected"]), 5000, delta=200)

    def test_all_alone_is_every_operator(self):
        axes = ["--sizes=5", "--strategies=launch-floor"]
        self.assertEqual(len({row["op"] for row in self.sweep("--ops=all", *axes)}), 34)
        self.assertEqual({row["op"] for row in self.sweep("--ops=any,all", *axes)}, {"any", "all"})


if __name__ == "__main__":
    main()
