"""Small cases on which reductions are known to go wrong, each with others of its kind."""

import math

from arrays import np, save
from harness import NEVER_DECLINE, answers, number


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


class GiantCases:
    """A mixin for ProgramTest: counts and indices past 32 bits."""

    giant_strategies = None
    giant_type = None

    def test_a_count_overflows_int(self):
        axes = ["--strategies", self.giant_strategies, "--types", self.giant_type]
        rows = self.sweep(*axes, "--ops=max", "--data=ones", "--sizes=2^31", "--timeout=600")
        if any("out of memory" in row["note"] for row in rows):
            self.skipTest("too little memory")
        self.assert_answer(rows, 1)

    def test_an_index_overflows_32_bits(self):
        """The last element is the largest; unit/test_reference pins its index to 4294967296."""
        axes = ["--strategies", self.giant_strategies, "--types=i8", "--ops=argmax"]
        shape = ["--sizes=2^32+1", "--data=sparse", "--blocks=auto", "--timeout=600"]
        report = self.verify(*axes, *shape, status=None)
        if "too large for memory" in report:
            self.skipTest("too little memory")
        self.assertRegex(report, rf"passed +{NEVER_DECLINE[self.backend]} +1 cases right")
        self.assertIn(" 0 failed", report)
