"""The battery catches faults that only rare values or huge inputs show."""

from harness import TEST_PLUGINS, ProgramTest, main
from verify_checks import FEW_SIZES, failures, reproduce

BIT_ORDER = ["--plugin", TEST_PLUGINS / "bit_order.c", "--suite=quick"]
FLOATS = ["f16", "bf16", "f32", "f64"]


class RareValues(ProgramTest):
    def assert_caught(self, fault, cause, *axes):
        env = {"FAULT": fault}
        with self.subTest(fault=fault, axes=axes):
            (failure,) = failures(self.verify(*BIT_ORDER, *axes, status=1, env=env))
            self.assertIn(cause, failure["cause"])
            self.assertIn(cause, reproduce(self, failure, env)["cause"])

    def test_without_a_fault_it_passes(self):
        self.assertRegex(self.verify(*BIT_ORDER, FEW_SIZES), "^passed +bit-order ")

    def test_a_result_that_falls_short_is_not_blamed_on_the_guard(self):
        plugin = ["--plugin", TEST_PLUGINS / "saturates.c", "--sizes=1031"]
        (failure,) = failures(self.verify(*plugin, status=1))
        self.assertIn("got 127", failure["what"])
        self.assertNotIn("outside", failure["cause"])

    def test_a_nan_of_any_sign_or_payload_must_win(self):
        for fault in "negative", "negative-tail", "signalling", "low-payload", "all-ones":
            for name, op in zip(FLOATS, ["min", "argmin", "max", "argmax"]):
                self.assert_caught(fault, "sign and payload", "--types", name, "--ops", op)

    def test_the_first_nan_must_win(self):
        for fault in "largest-payload", "least-payload":
            for name, op in zip(FLOATS, ["argmin", "argmax"] * 2):
                self.assert_caught(fault, "NaNs tie", "--types", name, "--ops", op)

    def test_run_finds_a_lost_nan(self):
        axes = ["--ops=max", "--strategies=cpu-simd"]
        self.sweep(*BIT_ORDER, *axes, status=1, env={"FAULT": "negative"}, battery=True)

    def test_comparisons_that_flush_are_named(self):
        for op in "min", "max", "argmin", "argmax":
            self.assert_caught("flushes", "subnormals are flushed", "--types=f32", "--ops", op)


class UnsignedAndBool(ProgramTest):
    BYTES = ("--plugin", TEST_PLUGINS / "bytes.c", "--sizes=0,1031")

    def causes(self, fault, name, ops):
        axes = ["--types", name, "--ops", ops]
        found = failures(self.verify(*self.BYTES, *axes, status=1, env={"FAULT": fault}))
        self.assertEqual(len(found), len(ops.split(",")), (fault, name, found))
        return [failure["cause"] for failure in found]

    def test_without_a_fault_it_passes(self):
        self.assertRegex(self.verify(*self.BYTES), "^passed +bytes ")

    def test_bytes_that_are_read_as_signed(self):
        self.causes("signed", "u8", "sum,min,max")

    def test_each_fault_is_caught_and_named(self):
        for fault, ops, cause in (
            ("overreads", "sum,min,max", "reads outside its input"),
            ("starts-from-zero", "min", "a wrong identity"),
            ("stale", "sum,min,max", "earlier call"),
        ):
            for name in "u8", "bool":
                for given in self.causes(fault, name, ops):
                    self.assertIn(cause, given, (fault, name))


class HugeInputs(ProgramTest):
    def test_a_32_bit_offset_in_a_path_for_short_rows(self):
        """unit/test_battery holds the battery to trying such rows unasked."""
        plugin = ["--plugin", TEST_PLUGINS / "wraps_short_rows.c", "--timeout=600"]
        (failure,) = failures(self.verify(*plugin, "--data=sparse", "--segments=61", status=1))
        self.assertGreater(int(failure["n"]), 2**32)
        self.assertIn("32 bits", failure["cause"])


if __name__ == "__main__":
    main()
