from arrays import np, sample, save
from harness import ProgramTest, answers, main
from operator_checks import NUMBERS, OPERATORS, OperatorChecks
from verify_checks import FEW_SIZES

OPERATOR = """#include <reducebench/operator.h>
typedef {type} T;
RB_FUNCTION T identity(void) {{ return {identity}; }}
RB_FUNCTION T combine(T a, T b) {{ return {combine}; }}
RB_OPERATOR("{name}", T, "{fields}", identity, combine);
"""


class OnCpu(OperatorChecks, ProgramTest):
    keeps_order, reorders = "cpu-serial", "cpu-simd"

    def test_the_running_total_of_even_numbers(self):
        for n, total in enumerate([0, 1, 1, 1, 1, 1, 1, 2, 2, 3], start=1):
            numbers = np.array(NUMBERS[:n], "i8")
            rows = self.with_operator("count_even.c", numbers, "--ops=count-even-scan")
            self.assert_answer(rows, total)

    def test_an_operator_over_rows(self):
        array = sample("i8", 1000)
        rows = self.with_operator("count_even.c", array, "--ops=count-even", "--segments=300")
        self.assert_answer(rows, int((array[900:] % 2 == 0).sum()))

    def test_the_examples_pass_the_battery(self):
        """A strategy takes the same paths with any operator, so they all go to the one that needs
        its elements in order. The others get each class of shape, and a size for rounding."""
        report = self.verify("--plugin", OPERATORS / "affine.c", "--suite=quick")
        self.assertRegex(report, r"passed +cpu-serial +\d{3,} cases right \(")
        for example in "count_even.c", "mean_variance.c", "root_mean_square.c":
            for shapes in (
                [FEW_SIZES],
                ["--sizes=1200007", "--data=uniform,signed", "--offsets=0"],
                ["--sizes=1031", "--segments=32,ragged-3"],
                ["--shapes=7x129x3", "--axes=0,1,0+2"],
            ):
                report = self.verify("--plugin", OPERATORS / example, *shapes)
                self.assertRegex(report, r"passed +cpu-(serial|any-shape) +[1-9]\d* cases right")

    def test_a_file_must_hold_whole_elements_of_the_operators_type(self):
        for array in (np.ones(4, "f4"), np.ones(3, "i4")):
            run = ["run", "--backend=cpu", "--plugin", OPERATORS / "affine.c"]
            result = self.reducebench(*run, "--input", save(self, array), status=2)
            self.assertIn("an element of affine is 2 of i32", result.stderr)


CARELESS_LOGSUMEXP = """#include <math.h>
#include <reducebench/operator.h>
typedef struct { float top, sum; } state;
RB_FUNCTION state none(void) { return (state){-INFINITY, 0}; }
RB_FUNCTION state one(float x) { return (state){x, 1}; }
RB_FUNCTION state join(state a, state b) {
    if (a.sum == 0 || b.sum == 0) return a.sum == 0 ? b : a;
    const float top = fmaxf(a.top, b.top);
    return (state){top, a.sum * expf(a.top - top) + b.sum * expf(b.top - top)};
}
RB_FUNCTION float finish(state s) { return s.top + logf(s.sum); }
RB_OPERATOR_WITH_FINISH("mine", float, "f32", one, state, "f32 f32", none, join, float, "f32",
                        finish);
float plain(const float *x, int64_t n) {
    long double sum = 0;
    for (int64_t i = 0; i < n; i++) sum += expl(x[i]);
    return (float)logl(sum);
}
"""


class Oracles(ProgramTest):
    def plugin(self, ending, name="mine"):
        text = CARELESS_LOGSUMEXP.replace('"mine"', f'"{name}"')
        (self.folder / "mine.c").write_text(text + ending)
        return ["--plugin=mine.c", "--strategies=cpu-any-shape"]

    def test_a_fault_that_every_order_shares_needs_an_oracle(self):
        masked = ["--input", save(self, [[-np.inf, -np.inf, 0, 0]] * 3, "f4"), "--axes=1"]
        self.verify(*self.plugin(""), *masked)
        for oracle in ("RB_MEANS(RB_LOGSUMEXP);", "RB_REFERENCE(plain);"):
            report = self.verify(*self.plugin(oracle), *masked, status=1)
            self.assertRegex(report, "on f32 mine of.*(\n.*)?\n  expected 0.693147182 .*got nan")
            self.assertRegex(report, "on f32 mine-scan of.*(\n.*)?\n  expected -inf .*got nan")
            self.assertIn("the operator, not the strategy", report)
            self.verify(*self.plugin(oracle), "--shapes=5x37x3", "--axes=1", "--data=signed")
            self.assertIn("inf", self.verify(*self.plugin(oracle), "--sizes=7", status=1))

    def test_an_operator_may_keep_a_name_that_a_built_in_one_has_since_got(self):
        (row,) = self.sweep(*self.plugin("", "mean"), "--ops=mean", "--sizes=2", "--data=ones")
        self.assertAlmostEqual(float(row["value"]), 1 + np.log(2), 6)

    def test_a_meaning_must_fit(self):
        for meaning, cause in (
            ("RB_MEANVAR", 'to mean meanvar of f32, its result must be two of f32, not "f32"'),
            ("RB_COUNT", "its result must be i64"),
            ("RB_DOT", "it must read pairs"),
            ("RB_ARGMAX", "that gives no index"),
            ("(rb_op)99", "takes a built-in operator"),
        ):
            plugin = self.plugin(f"RB_MEANS({meaning});")[0]
            self.assertIn(cause, self.reducebench("list", "--backend=cpu", plugin, status=2).stderr)


class Laws(ProgramTest):
    def write(self, identity, combine, type="double", fields="f64", name="mine"):
        parts = {"type": type, "fields": fields, "name": name}
        text = OPERATOR.format(identity=identity, combine=combine, **parts)
        (self.folder / "mine.c").write_text(text)
        return ["--plugin", "mine.c"]

    def load(self, *operator, status=0, **parts):
        plugin = self.write(*operator, **parts)
        result = self.reducebench("list", "--backend=cpu", *plugin, status=status)
        return result.stdout + result.stderr

    def test_rounding_breaks_no_law(self):
        for combine, identity in (("a + b", 0), ("a * b", 1)):
            text = self.load(identity, combine, type="float", fields="f32")
            self.assertIn("associative, commutative", text)

    def test_the_last_non_zero_is_associative_only(self):
        self.assertIn("associative, not commutative", self.load(0, "b != 0 ? b : a"))

    def test_each_law_is_judged_alone(self):
        for identity, combine, broken in (
            (1, "a + b", ["identity"]),
            (0, "a > b ? a : b", ["identity"]),  # only for negatives
            (0, "b", ["identity"]),  # only on the right
            (0, "a == 0 ? b : b == 0 ? a : (a + b) / 2", ["associative"]),
            (0, "a - b", ["identity", "associative"]),
        ):
            with self.subTest(combine):
                text = self.load(identity, combine, status=1)
                self.assertEqual(
                    [law for law in ("identity", "associative") if law in text], broken
                )

    def test_an_edge_value_breaks_a_law(self):
        text = self.load("-INT32_MAX", "a > b ? a : b", type="int32_t", fields="i32", status=1)
        self.assertIn("= -2147483647, not -2147483648", text)

    def test_a_huge_identity_in_one_field_hides_no_fault_in_another(self):
        lowest_and_highest = "(T){a.lo < b.lo ? a.lo : b.lo, a.hi > b.hi ? a.hi : b.hi}"
        pair = {"type": "struct { float lo, hi; }", "fields": "f32 f32"}
        text = self.load("(T){3e38f, 0}", lowest_and_highest, status=1, **pair)
        self.assertIn("= {0, 0}, not {0, -1}", text)
        self.load("(T){3e38f, -3e38f}", lowest_and_highest, **pair)

    def test_an_operator_that_crashes_is_refused(self):
        text = self.load(0, "(__builtin_trap(), a + b)", status=1)
        self.assertIn("refused 'mine': ended by a signal", text)

    def test_a_faulty_declaration_is_refused(self):
        for parts, cause in (
            ({"fields": "f32"}, "make 4 bytes, but their type has 8"),
            ({"fields": "real"}, "is not a list of up to 8 types"),
            ({"fields": "f32 i32"}, "must all be of one type"),
            ({"name": "sum"}, "'sum' is taken"),
            ({"name": "Mine"}, "'Mine' is not"),
        ):
            self.assertIn(cause, self.load(0, "a + b", status=2, **parts))

    def test_a_field_takes_the_spellings_of_a_type(self):
        for spelling in ("double", "float64"):
            self.assertIn("associative, commutative", self.load(0, "a + b", fields=spelling))

    def test_a_float_operator_runs_on_generated_data(self):
        axes = ["--sizes=100003", "--data=ones", "--ops=mine"]
        rows = answers(self.sweep(*self.write(0, "a + b"), *axes))
        self.assert_answer(rows, 100003, type="f64")


if __name__ == "__main__":
    main()
