from arrays import save
from classic_cases import ClassicCases, GiantCases
from harness import ProgramTest, answers, main_on_gpu


class OnGpu(ClassicCases, GiantCases, ProgramTest):
    backend = "cuda"
    one_accumulator = "atomic"
    giant_strategies = "[!a]*"  # `atomic` takes seconds a call
    giant_type = "f32"

    def test_atomic_is_inaccurate_on_many_uniform_floats(self):
        rows = answers(self.sweep("--strategies=atomic,onepass", "--sizes=2^26"))
        statuses = {row["strategy"]: row["status"] for row in rows}
        self.assertEqual(statuses, {"atomic": "inaccurate", "onepass": "ok"})

    def test_cublas_declines_a_sum_with_negatives(self):
        (row,) = self.sweep("--strategies=cublas-asum", "--input", save(self, [1, -2, 3], "f4"))
        self.assertEqual(row["status"], "skipped")
        self.assertIn("negatives", row["note"])

    def test_cublas_declines_the_norm_of_a_subnormal(self):
        tiny = save(self, [4.328e-39], "f4")
        rows = self.sweep("--strategies=cublas-nrm2,onepass", "--ops=norm", "--input", tiny)
        self.assertEqual([row["status"] for row in rows], ["skipped", "ok"])
        self.assertIn("subnormal", rows[0]["note"])


if __name__ == "__main__":
    main_on_gpu()
