"""Each of the verifier's general checks catches a fault that no other part of the code has."""

from harness import TEST_PLUGINS, ProgramTest, main
from verify_checks import failures, reproduce

MUTANT = ["--plugin", TEST_PLUGINS / "mutant.c"]
# The fewest elements that can show the fault, and words of the likely cause.
FAULTS = {
    "reads-past-input": (0, "reads outside its input"),
    "writes-past-output": (0, "no bounds check"),
    "writes-past-scratch": (0, "less scratch"),
    "modifies-input": (3, "in place"),
    "stale-scratch": (1, "state is left over"),
    "varies": (2, "order of addition"),
    "drops-nan": (3, "NaN is dropped"),
    "last-tie": (2, "lowest index"),
    "assumes-alignment": (1, "aligned"),
    "flushes-subnormals": (1, "subnormals are flushed"),
}


class Mutants(ProgramTest):
    def test_without_a_fault_it_passes(self):
        self.assertRegex(self.verify(*MUTANT, "--suite=quick"), "^passed +mutant .*\n1 passed")

    def test_each_fault_is_caught_shrunk_explained_and_reproduced(self):
        for fault, (n, cause) in FAULTS.items():
            with self.subTest(fault):
                env = {"MUTANT": fault}
                found = failures(self.verify(*MUTANT, "--suite=quick", status=1, env=env))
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


if __name__ == "__main__":
    main()
