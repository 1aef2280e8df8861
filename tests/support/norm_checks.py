"""Softmax, the norms and cross-entropy, on either back end."""

LAYERS = "softmax log-softmax cross-entropy rmsnorm layernorm groupnorm batchnorm".split()
OPS = ",".join([*LAYERS, *(f"{name}-backward" for name in LAYERS), "cross-entropy-fused"])
SHAPES = ["--shapes=1x6,5x12x7,3x1035", "--axes=1,1+2,0+2,0", "--attr=groups=3"]


class NormChecks:
    strategy = ""

    def test_the_plain_strategy_is_right_on_every_kind_of_value(self):
        report = self.verify(f"--strategies={self.strategy}", f"--ops={OPS}", *SHAPES)
        self.assertIn("1 passed and 0 failed", report)

    def test_it_is_right_in_every_layout(self):
        axes = ["--shapes=2x6x3x5", "--attr=groups=2", "--types=f32", "--data=signed,changing"]
        axes += ["--order=F,stepped,channels-last,reversed,broadcast,broadcast-last"]
        report = self.verify(f"--strategies={self.strategy}", f"--ops={OPS}", *axes)
        self.assertIn("1 passed and 0 failed", report)

    def test_the_ceiling_of_ragged_rows_keeps_to_its_output(self):
        axes = ["--ops=softmax-backward", "--sizes=100000", "--segments=7", "--types=f32"]
        rows = self.sweep("--strategies=copy-ceiling", *axes)
        self.assertEqual({(row["status"], row["bytes"]) for row in rows}, {("limit", "1200000")})

    def test_each_is_timed_in_every_mode_and_has_a_ceiling(self):
        axes = ["--shapes=2x32x3,5x32x9", "--order=C,channels-last", "--types=bf16", "--modes=all"]
        chosen = f"--strategies={self.strategy},*-ceiling"
        rows = self.sweep(chosen, f"--ops={OPS}", *axes, "--budget=0.0005")
        self.assertEqual({row["status"] for row in rows}, {"ok", "limit"})
        for name in self.strategy, "copy-ceiling":
            timed = {row["op"] for row in rows if row["strategy"] == name}
            self.assertEqual(len(timed), 15 - (name != self.strategy))
