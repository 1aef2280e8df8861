"""Reductions by key, on either back end."""

from arrays import np, sample, save
from harness import answers
from sharing import slow
from verify_checks import failures

BY_KEY = {"cpu": "cpu-keyed", "cuda": "onepass"}


class KeyedChecks:
    """A mixin for ProgramTest. A tensor's row shows its first result; `ok` says all were right."""

    pitfall = None

    def test_a_users_values_and_keys_give_what_numpy_does(self):
        values = sample("f4", 3001 * 5).reshape(3001, 5)
        keys = np.random.default_rng(2).integers(-2, 40, 3001)
        files = ["--input", save(self, values), "--keys", save(self, keys, name="keys.npy")]
        rows = self.sweep(*files, "--ops=sum,min,max,count", "--strategies=*")
        first = values[keys == 0, 0]
        right = {"sum": first.sum(), "min": first.min(), "max": first.max()}
        for op, value in (right | {"count": np.count_nonzero(first)}).items():
            self.assert_answer(rows, value, among=BY_KEY, op=op, keys="keys.npy", attrs="key=i64")

    def test_a_file_of_keys_gives_the_size_and_the_bins(self):
        keys = np.random.default_rng(3).integers(0, 200, 70001, "u1")
        name = save(self, keys, name="keys.npy")
        rows = self.sweep("--ops=histogram", "--types=u8,i64", "--keys", name, "--attr=bins=9,200")
        for attrs, last in ("", 199), ("bins=9", 8):
            self.assert_answer(rows, np.sum(keys == last), among=BY_KEY, attrs=attrs, n=70001)
        (row,) = answers(rows, strategy=BY_KEY[self.backend], type="u8", attrs="")
        self.assertEqual(int(row["bytes"]), 70001 + 8 * 200)

    def test_each_mode_is_timed_against_the_ceiling(self):
        axes = ["--keys=zipf-300,sorted-7", "--shapes=20011,1031x33", "--modes=all"]
        rows = self.sweep(*axes, "--ops=sum,mean", f"--strategies={BY_KEY[self.backend]},read-*")
        self.assertEqual({row["status"] for row in rows}, {"ok", "limit"})
        self.assertEqual(len(answers(rows)), 2 * 2 * 2 * 6)
        self.assertEqual(len({(row["shape"], row["keys"], row["bytes"]) for row in rows}), 4)

    @slow
    def test_every_operation_passes_on_each_kind_of_keys(self):
        keys = "--keys=outside-37,sorted-300,one-3,inner-5003"
        axes = ["--shapes=263,67x5", "--types=u8,i64,bf16,f64", "--offsets=0", "--blocks=auto"]
        report = self.verify(f"--strategies={BY_KEY[self.backend]}", keys, *axes)
        self.assertRegex(report, r"passed +\S+ +\d{4,} cases right\n")

    def test_a_plain_add_is_named(self):
        report = self.verify(f"--strategies={self.pitfall}", "--suite=quick", status=1)
        self.assertIn("bins[key] += x", failures(report)[0]["cause"])
