"""Small cases on which reductions are known to go wrong, each with others of its kind."""

import math

from arrays import np, save
from harness import ANY_SHAPE, NEVER_DECLINE, TEST_PLUGINS, answers, number
from sharing import large


class ClassicCases:
    """A mixin for ProgramTest. A back end without blocks ignores --blocks."""

    one_accumulator = None  # the strategy that adds every element to one float

    def on_ones(self, *arguments):
        return self.sweep("--data", "ones", *arguments)

    def on_array(self, values, dtype, *arguments):
        return self.sweep("--input", save(self, values, dtype), *arguments)

    def test_blocks_cannot_wait_for_each_other(self):
        rows = self.sweep("--data=ramp", "--types=i32", "--sizes=100,5,4097,60001", "--blocks=4")
        self.assert_answer(rows, 4950, n=100)
        for n in (5, 4097, 60001):
            self.assert_answer(rows, n * (n - 1) // 2, n=n)

    def test_threads_do_not_race_on_a_row(self):
        rows = self.on_ones(
            "--types=i32,f32", "--sizes=50,50000", "--segments=5", "--blocks=auto,5"
        )
        self.assert_answer(rows, 5)

    def test_an_atomic_add_is_not_stored_back(self):
        self.assert_answer(self.on_array([1, 2, 3, 4, 5], "f4", "--blocks=5"), 15)

    def test_an_absolute_sum_is_not_a_sum(self):
        rows = self.on_array([1, -2, 3], "f4", "--ops=sum,asum")
        self.assert_answer(rows, 2, op="sum")
        self.assert_answer(rows, 6, op="asum")

    def test_size_is_not_a_power_of_two(self):
        sizes = [4097, 4095, 63, 65, 1, 104729]
        rows = self.on_ones("--sizes", ",".join(map(str, sizes)), "--blocks=64")
        for n in sizes:
            self.assert_answer(rows, n, n=n)

    def test_block_is_not_a_power_of_two(self):
        self.assert_answer(self.on_array([0, 0, 1], "f4", "--ops=argmax", "--blocks=3"), 1, index=2)

    def test_a_partial_warp(self):
        rows = self.on_ones("--sizes=180,181,1000", "--blocks=180")
        for n in (180, 181, 1000):
            self.assert_answer(rows, n, n=n)

    def test_idle_lanes_are_not_zero(self):
        self.assert_answer(self.on_array([-1] * 11, "f4", "--ops=max", "--blocks=11"), -1)
        self.assert_answer(self.on_ones("--types=all", "--ops=min", "--sizes=11", "--blocks=11"), 1)

    def test_a_misaligned_start(self):
        rows = self.on_ones("--types=i8,f16,f32", "--ops=sumsq", "--sizes=3,1000", "--offsets=1,3")
        self.assert_answer(rows, 3, type="f32", n=3, offset=3)
        for n in (3, 1000):
            self.assert_answer(rows, n, n=n)

    def test_a_float_total_stalls_at_two_to_the_24(self):
        rows = answers(self.on_ones("--sizes=16777218"))
        self.assert_answer([row for row in rows if row["status"] != "inaccurate"], 16777218)
        (stalled,) = answers(rows, strategy=self.one_accumulator)
        self.assertEqual((stalled["status"], number(stalled, "value")), ("inaccurate", 2**24))

    def test_a_narrow_type_sums_into_a_wide_one(self):
        self.assert_answer(self.on_array([32000] * 4 + [-32000] * 4, "f2"), 0)
        self.assert_answer(self.on_ones("--types=i8,f16,bf16", "--sizes=70001"), 70001)

    def test_an_identity_is_not_a_finite_limit(self):
        for infinity in (math.inf, -math.inf):
            rows = self.on_array([infinity], "f4", "--ops=min,max,argmin,argmax")
            for op, index in (("min", ""), ("max", ""), ("argmin", 0), ("argmax", 0)):
                self.assert_answer(rows, infinity, index, op=op)

    def test_a_tie_goes_to_the_lowest_index(self):
        self.assert_answer(self.on_array([0, 1, 1, 1], "f4", "--ops=argmax"), 1, index=1)
        rows = self.on_ones("--types=all", "--ops=argmin,argmax", "--sizes=70001")
        self.assert_answer(rows, 1, index=0)

    def test_the_first_nan_wins(self):
        rows = self.on_array([1, np.inf, np.nan, -np.inf, np.nan], "f4", "--ops=sum,min,argmax")
        for op, index in (("sum", ""), ("min", ""), ("argmax", 2)):
            self.assert_answer(rows, math.nan, index, op=op)

    def test_empty_input_gives_the_identity_and_the_next_case_runs(self):
        rows = self.on_ones("--types=i32,f32", "--ops=sum,max,argmin", "--sizes=0,5")
        self.assert_answer(rows, 0, op="sum", n=0)
        self.assert_answer(rows, 5, op="sum", n=5)
        self.assert_answer(rows, -(2**31), type="i32", op="max", n=0)
        self.assert_answer(rows, -math.inf, type="f32", op="max", n=0)
        self.assert_answer(rows, 2**31 - 1, index=-1, type="i32", op="argmin", n=0)
        self.assert_answer(rows, math.inf, index=-1, type="f32", op="argmin", n=0)

    def assert_exactly(self, rows, value, among=NEVER_DECLINE):
        """The CSV shows the first output, and the error of the worst."""
        self.assert_answer(rows, value, among=among)
        self.assertEqual({row["ulp_error"] for row in answers(rows)}, {"0"})

    def assert_moments(self, values, mean, variance, *arguments, roundings=0):
        """The CSV doesn't show the variance, so a plug-in replays it to the same check."""
        rows = self.on_array(values, "f4", "--ops=meanvar", *arguments)
        self.assert_answer(rows, mean)
        for row in answers(rows):
            self.assertLessEqual(float(row["ulp_error"]), roundings, row)
        np.float32([mean]).tofile(self.folder / "values.bin")
        np.float32([variance]).tofile(self.folder / "second.bin")
        replay = ["--backend=cpu", "--plugin", TEST_PLUGINS / "replay.c", "--input=input.npy"]
        self.reducebench("verify", *replay, "--ops=meanvar")

    def test_a_nan_with_its_sign_set(self):
        rows = self.on_array([1, -np.nan, 2], "f4", "--ops=max,absmax,minmax")
        self.assert_exactly(rows, math.nan)

    def test_minus_infinity_is_not_taken_from_itself(self):
        rows = answers(self.on_array([-np.inf, -np.inf, 0, 0], "f4", "--ops=logsumexp"))
        self.assertIn(NEVER_DECLINE[self.backend], {row["strategy"] for row in rows})
        for row in rows:
            self.assertEqual(number(row, "expected"), np.float32(math.log(2)))
            self.assertEqual(row["status"], "ok")
            self.assertAlmostEqual(number(row, "value"), math.log(2), 6)

    def test_the_logsumexp_of_nothing(self):
        self.assert_exactly(self.on_ones("--ops=logsumexp", "--sizes=0"), -math.inf)

    def test_a_running_mean_meets_an_infinity(self):
        self.assert_moments([1, np.inf, 2], math.inf, math.nan)

    def test_the_mean_of_an_empty_axis(self):
        rows = self.sweep("--ops=mean", "--shapes=2x0x4", "--axes=1", self.any_shape())
        self.assert_exactly(rows, math.nan, ANY_SHAPE)

    def test_no_outputs_are_no_error(self):
        rows = answers(self.sweep("--ops=max", "--shapes=0x2", "--axes=1", self.any_shape()))
        self.assertIn(ANY_SHAPE[self.backend], {row["strategy"] for row in rows})
        self.assertEqual({(row["status"], row["value"]) for row in rows}, {("ok", "")})

    def test_padding_is_not_counted_in_the_variance(self):
        self.assert_moments([5, 6, 7], 6, 2 / 3, "--blocks=auto,4", roundings=2)

    def test_a_variance_far_below_the_squared_mean(self):
        self.assert_moments([9999.5, 10000.5] * 512, 10000, 0.25, roundings=16)

    def test_a_constant_has_no_variance_at_all(self):
        """The timed calls' changed inputs round. Any variance in place of 0 is millions of ULP."""
        self.assert_moments([100] * 9, 100, 0, roundings=2)

    def test_the_largest_magnitude_is_of_a_negative_byte(self):
        values = [1] * 500 + [-100] + [1] * 70000
        self.assert_exactly(self.on_array(values, "i1", "--ops=absmax", "--blocks=auto,180"), 100)

    def test_all_is_logical_and_not_bitwise(self):
        self.assert_exactly(self.on_array([1, 2, 4], "u1", "--ops=all,all"), 1)

    def test_a_sum_of_bools_counts(self):
        self.assert_exactly(self.on_array([True] * 99998 + [False] * 2, "b1"), 99998)

    def test_a_scan_does_not_run_across_rows(self):
        axes = ["--ops=cumsum", "--axes=1", self.any_shape()]
        self.assert_exactly(self.on_array([[1, 1], [1, 1]], "i4", *axes), 1, ANY_SHAPE)
        axes = ["--ops=cumsum", "--segments=2", self.any_shape()]  # shows the last prefix
        self.assert_exactly(self.on_array([1, 1, 1, 1], "i4", *axes), 2, ANY_SHAPE)

    def test_axes_that_are_not_neighbours(self):
        axes = ["--types=f64", "--shapes=16x16x16x4x3", "--axes=0+1+3", self.any_shape()]
        self.assert_exactly(self.on_ones(*axes), 1024, ANY_SHAPE)

    def any_shape(self):
        return f"--strategies={ANY_SHAPE[self.backend]},{NEVER_DECLINE[self.backend]}"


class GiantCases:
    """A mixin for ProgramTest: counts and indices past 32 bits."""

    giant_strategies = None
    giant_type = None

    @large
    def test_a_count_overflows_int(self):
        axes = ["--strategies", self.giant_strategies, "--types", self.giant_type]
        rows = self.sweep(*axes, "--ops=max", "--data=ones", "--sizes=2^31", "--timeout=600")
        if any("out of memory" in row["note"] for row in rows):
            self.skipTest("too little memory")
        self.assert_answer(rows, 1)

    @large
    def test_an_index_overflows_32_bits(self):
        """The last element is the largest; unit/test_reference pins its index to 4294967296."""
        axes = ["--strategies", self.giant_strategies, "--types=i8", "--ops=argmax"]
        shape = ["--sizes=2^32+1", "--data=sparse", "--blocks=auto", "--timeout=600"]
        report = self.verify(*axes, *shape, status=None)
        if "too large for memory" in report:
            self.skipTest("too little memory")
        self.assertRegex(report, rf"passed +{NEVER_DECLINE[self.backend]} +1 cases right")
        self.assertIn(" 0 failed", report)
