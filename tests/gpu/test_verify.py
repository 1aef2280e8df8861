from harness import ROOT, ProgramTest, main_on_gpu
from verify_checks import VerifyChecks


class OnGpu(VerifyChecks, ProgramTest):
    backend = "cuda"
    pitfall_prefix = "pitfall-"
    template = "cuda.cu"
    template_verdict = "partial"  # it declines subnormals

    def test_the_libraries_take_a_state_of_over_16_bytes(self):
        axes = ["--types=bool,i8,i16,i32,f64", "--ops=meanvar,norm", "--sizes=1024,70001"]
        report = self.verify("--strategies=cub", *axes, "--data=proof", "--offsets=0")
        self.assertRegex(report, r"passed +cub +\d+ cases right\n")

    def test_a_spoilt_context_costs_only_its_own_rows(self):
        source = (ROOT / "strategies/template/cuda.cu").read_text()
        trapping = source.replace("float mine = 0;", "float mine = 0; if (n == 2000) __trap();")
        (self.folder / "traps.cu").write_text(trapping)
        axes = ["--strategies=onepass", "--sizes=2000,1000"]
        rows = self.sweep("--plugin=traps.cu", *axes, status=1)
        self.assertEqual([row["status"] for row in rows], ["ok", "crashed", "ok", "ok"])


if __name__ == "__main__":
    main_on_gpu()
