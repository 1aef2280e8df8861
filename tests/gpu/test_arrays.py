from array_checks import RowChecks, ScanChecks, TensorChecks, WholeArrayChecks
from harness import ProgramTest, main_on_gpu


class OnGpu(WholeArrayChecks, RowChecks, ScanChecks, TensorChecks, ProgramTest):
    backend = "cuda"

    def test_running_totals_that_prefetch_up_to_an_unaligned_end(self):
        # One element past 400 tiles of 4-byte elements, and past 400 of 8-byte ones.
        for types, n in ("i32,f32", 400 * 512 * 27 + 1), ("i64,f64", 400 * 512 * 13 + 1):
            axes = [f"--types={types}", f"--sizes={n}", "--offsets=0,1", "--data=ones"]
            self.assert_answer(self.sweep("--ops=cumsum", "--strategies=onepass", *axes), n)

    def test_long_steps_over_less_than_a_vector(self):
        axes = ["--types=f64", "--sizes=0,1,5", "--offsets=0,1,2", "--blocks=512", "--items=16"]
        self.verify("--strategies=onepass", "--ops=sum,argmax", "--grids=1,3", *axes)


if __name__ == "__main__":
    main_on_gpu()
