"""Each of the verifier's general checks catches a fault that no other part of the code has."""

from arrays import save
from harness import ROOT, TEST_PLUGINS, ProgramTest, main
from verify_checks import FEW_SIZES, failures, reproduce

MUTANT = ["--plugin", TEST_PLUGINS / "mutant.c"]
# The fewest elements that can show the fault, and words of the likely cause.
FAULTS = {
    "reads-past-input": (0, "reads outside its input"),
    "writes-past-output": (0, "no bounds check"),
    "writes-past-scratch": (0, "less scratch"),
    "modifies-input": (3, "in place"),
    "stale-scratch": (1, "state is left over"),
    "varies": (2, "order of addition"),
    "drops-nan": (2, "NaN is dropped"),
    "last-tie": (2, "lowest index"),
    "assumes-alignment": (1, "aligned"),
    "flushes-subnormals": (1, "subnormals are flushed"),
}
# The other operators are right, and would each pass the whole battery again.
ONLY_IN = dict.fromkeys(["stale-scratch", "varies", "flushes-subnormals"], "sum")
ONLY_IN |= {"drops-nan": "max,argmax", "last-tie": "argmax"}

LOSES_THE_SECOND = "OUT = total - (call->what->n > 2 ? ((const float *)call->input)[1] : 0);"


class Mutants(ProgramTest):
    def test_without_a_fault_it_passes(self):
        self.assertRegex(self.verify(*MUTANT, FEW_SIZES), "^passed +mutant .*\n1 passed")

    def test_each_fault_is_caught_shrunk_explained_and_reproduced(self):
        for fault, (n, cause) in FAULTS.items():
            with self.subTest(fault):
                env = {"MUTANT": fault}
                axes = ["--suite=quick", "--ops", ONLY_IN.get(fault, "sum,max,argmax")]
                found = failures(self.verify(*MUTANT, *axes, status=1, env=env))
                self.assertLessEqual(n, int(found[0]["n"]))
                self.assertLessEqual(int(found[0]["n"]), 7)
                for failure in found:
                    self.assertIn(cause, failure["cause"])
                    self.assertIn(cause, reproduce(self, failure, env)["cause"])

    def test_a_large_failure_shrinks(self):
        axes = ["--strategies=pitfall-cpu-dropped-tail", "--sizes=100003", "--offsets=3"]
        report = self.verify(*axes, "--data=ones", status=1)
        self.assertIn("of 1 ones\n  input: 1\n  expected 1, got 0\n", report)

    def test_run_applies_the_same_checks(self):
        notes = {
            "writes-past-output": "wrote outside its output",
            "writes-past-scratch": "wrote outside its scratch",
            "modifies-input": "wrote to or beside its input",
            "stale-scratch": "on a repeated call",
            "varies": "claims to be deterministic",
        }
        for fault, note in notes.items():
            axes = ["--strategies=cpu-s*", "--sizes=1000"]
            *others, mutant = self.sweep(*MUTANT, *axes, status=1, env={"MUTANT": fault})
            self.assertEqual([row["status"] for row in others], ["ok", "ok"])
            self.assertEqual((mutant["status"], mutant["time_us"]), ("wrong", ""))
            self.assertIn(note, mutant["note"])


class Causes(ProgramTest):
    """The template, with one line replaced."""

    def cause(self, statement, *arguments, op="RB_SUM"):
        source = (ROOT / "strategies/template/cpu.c").read_text().replace("RB_SUM", op)
        source = source.replace("*(float *)call->output = (float)total;", statement)
        prelude = "#include <signal.h>\n#define OUT *(float *)call->output\n"
        (self.folder / "mine.c").write_text(prelude + source)
        report = self.verify("--plugin=mine.c", "--suite=quick", *arguments, status=1)
        return failures(report)[0]["cause"]

    def on_array(self, values, statement, op="RB_SUM"):
        return self.cause(statement, "--input", save(self, values, "f4"), op=op)

    def test_a_sum_that_is_merely_too_small_has_no_cause(self):
        self.assertEqual(self.on_array([0], "OUT = -2.25e-36f;"), "")
        self.assertEqual(self.on_array([1e-40, 2, 4], "OUT = 7;"), "")
        for value in ("total / 2", "-total", "(int)total"):
            self.assertEqual(self.cause(f"OUT = {value};"), "")

    def test_a_sum_that_lacks_an_element_says_so(self):
        self.assertIn("elements are lost", self.on_array([1, 2, 4], LOSES_THE_SECOND))

    def test_lost_precision_is_not_called_a_lost_element(self):
        stalls = "OUT = total < 64 ? total : 64;"
        self.assertEqual(self.on_array([16] * 6, stalls), "")
        self.assertIn("narrower type", self.cause("OUT = (int)(total * 1024) / 1024.0f;"))

    def test_only_a_start_that_wins_is_a_wrong_identity(self):
        self.assertIn("wrong identity", self.on_array([-1, -2], "OUT = 0;", "RB_MAX"))
        self.assertEqual(self.on_array([1, 2], "OUT = 0;", "RB_MAX"), "")
        self.assertEqual(self.on_array([1, float("inf")], "OUT = 3;", "RB_MAX"), "")

    def test_only_an_equal_element_is_a_tie(self):
        for index, cause in ((2, "a tie must go to the lowest index"), (1, ""), (9, "")):
            statement = f"OUT = 5; *call->index = {index};"
            self.assertEqual(self.on_array([5, 1, 5], statement, "RB_ARGMAX"), cause)

    def test_only_some_crashes_are_due_to_an_empty_input(self):
        self.assertEqual(self.cause("raise(SIGILL);"), "")
        self.assertIn("no blocks", self.cause('return "invalid configuration argument";'))
        self.assertIn("by zero", self.cause("signal(SIGFPE, SIG_DFL); raise(SIGFPE);"))


if __name__ == "__main__":
    main()
