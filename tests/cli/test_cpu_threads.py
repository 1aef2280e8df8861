"""cpu-simd and cpu-exact, in each way that they read a shape and share it among threads."""

from harness import ProgramTest, answers, main

HEADER = "op,type,shape,axes\n"
# Each has enough elements for five threads.
SHAPES = (
    "200003,0",  # one long row
    "3x66701,1",  # a few
    "3001x67,1",  # many
    "66701x3,1",  # short ones, which are gathered
    "66701x3,0",  # few columns
    "190x1031,0",  # more columns than a band holds
    "7x1500x19,1",
    "61x9x370,0 2",  # both sides
    "3700x9x6,0 2",  # and with short runs
)


class Threads(ProgramTest):
    def on_threads(self, threads, *arguments):
        # One timed call of each case, so that every run's errors are of the same calls.
        arguments = ("--data=signed", "--modes=cold", "--budget=0.0001", *arguments)
        rows = answers(self.sweep(*arguments, env={"OMP_NUM_THREADS": str(threads)}))
        self.assertEqual({row["status"] for row in rows}, {"ok"})
        return [(row["value"], row["rel_error"], row["ulp_error"]) for row in rows]

    def listing(self, op, shapes):
        (self.folder / "cases.csv").write_text(HEADER + "\n".join(f"{op},f32,{s}" for s in shapes))
        return "--cases=cases.csv"

    def test_a_sum_is_the_same_on_any_number_of_threads(self):
        arguments = [self.listing("sum", SHAPES), "--strategies=cpu-simd,cpu-exact"]
        alone = self.on_threads(1, *arguments)
        self.assertEqual(len(alone), 2 * len(SHAPES))
        self.assertEqual(self.on_threads(5, *arguments), alone)

    def test_threads_share_a_scan(self):
        shapes = [shape for shape in SHAPES if " " not in shape]
        rows = self.on_threads(5, self.listing("cumsum", shapes), "--strategies=cpu-simd")
        self.assertEqual(len(rows), len(shapes))

    def test_threads_share_long_segments(self):
        segments = ["--sizes=200003", "--segments=7,70001,ragged-30000", "--ops=sum,cumsum"]
        self.assertEqual(len(self.on_threads(5, *segments, "--strategies=cpu-simd")), 6)


if __name__ == "__main__":
    main()
