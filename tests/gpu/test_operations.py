"""prod, cummax and cummin in our kernels."""

from harness import ProgramTest, main_on_gpu

TENSORS = ["--suite=quick", "--shapes=0,1,61,70001,7x33x3,300x1031", "--axes=0,1,all"]
STRATEGIES = "--strategies=onepass"


class OnGpu(ProgramTest):
    backend = "cuda"

    def test_each_is_right_in_floats(self):
        report = self.verify(STRATEGIES, "--ops=prod,cummax,cummin", "--types=f32", *TENSORS)
        self.assertIn("1 passed and 0 failed", report)

    def test_each_is_right_in_narrow_types(self):
        axes = ["--ops=prod,cummax", "--types=bf16,u8"]
        self.assertIn("1 passed and 0 failed", self.verify(STRATEGIES, *axes, *TENSORS))

    def test_each_is_timed_in_every_mode_and_in_views(self):
        axes = ["--ops=prod,cummax", "--shapes=300x999", "--axes=1"]
        rows = self.sweep(STRATEGIES, *axes, "--order=C,F,reversed,broadcast", "--modes=all")
        timed = {(row["strategy"], row["op"]) for row in rows if row["status"] == "ok"}
        self.assertEqual(timed, {("onepass", "prod"), ("onepass", "cummax")})


if __name__ == "__main__":
    main_on_gpu()
