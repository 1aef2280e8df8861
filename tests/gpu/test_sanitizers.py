"""The project's own kernels are clean under each of compute-sanitizer's tools."""

import shutil
import subprocess
import unittest

from harness import PROGRAM, ROOT, TEST_PLUGINS, ProgramTest, main_on_gpu
from sharing import large
from skips import NO_GPU

OURS = (
    "--strategies=atomic,block-*,cluster,compensated,exact,grid-sync,ladder-*,onepass,shared-tree"
)
OURS += ",thread-per-row,three-pass,warp-*"
AXES = ["--data=signed-proof", "--types=i8,f32,f64"]
BATTERIES = [
    [OURS, *AXES, "--ops=sum,argmax,cumsum", "--sizes=0,1,33,1031,70001"],
    [OURS, *AXES, "--ops=sum,argmax", "--sizes=20011", "--segments=3,33,4097,ragged-40"],
    # Long enough for rows in pieces, and for a grid of several waves.
    ["--strategies=onepass", *AXES, "--ops=sum", "--sizes=300007", "--segments=150001"],
    # Columns with and without pieces; boxes that are short, of vectors, and of odd runs.
    ["--strategies=onepass,exact", *AXES, "--ops=sum,argmax,dot", "--blocks=auto"]
    + ["--shapes=9001x64,40x2048,30001x3,5x37x131,6x9x256", "--axes=0,1,0+2"],
    # Scans of whole segments and of chains, each with one column, a few, and strips.
    ["--strategies=onepass", *AXES, "--ops=cumsum", "--shapes=3x30001,30001x3,2500x131"]
    + ["--axes=0,1", "--blocks=auto"],
    # Long enough for a scan to prefetch.
    ["--strategies=onepass", "--data=proof", "--types=i64", "--ops=cumsum", "--sizes=2662401"]
    + ["--blocks=auto"],
    ["--strategies=onepass,exact", "--data=proof", "--types=f64", "--ops=sum", "--sizes=2200003"]
    + ["--blocks=512", "--grids=auto,528"],
    # By key. A program below makes onepass take each of its methods.
    ["--strategies=onepass,atomic,*-atomic", *AXES, "--ops=sum,max", "--shapes=20011,1031x33"]
    + ["--keys=outside-37,zipf-5003", "--blocks=auto"],
]
CLEAN = r"SUMMARY: 0 (errors|hazards)"


@unittest.skipUnless(shutil.which("compute-sanitizer"), "there is no compute-sanitizer")
class Sanitizers(ProgramTest):
    backend = "cuda"

    def sanitize(self, tool, *arguments):
        command = ["compute-sanitizer", "--tool", tool, "--target-processes=all", PROGRAM]
        command += ["verify", "--backend=cuda", "--bare", "--timeout=300", *arguments]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, check=False
        )

    def check(self, tool, faulty_size):
        control = ["--plugin", TEST_PLUGINS / "unclean.cu", "--data=ones", "--offsets=0"]
        report = self.sanitize(tool, *control, f"--sizes={faulty_size}").stdout
        self.assertIn("misbehave", report)
        self.assertNotRegex(report, CLEAN)
        for battery in BATTERIES:
            with self.subTest(battery):
                result = self.sanitize(tool, *battery)
                self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
                self.assertRegex(result.stdout, CLEAN)

    def test_memcheck(self):
        self.check("memcheck", 1)

    def test_racecheck(self):
        self.check("racecheck", 2)

    def test_initcheck(self):
        self.check("initcheck", 3)

    def test_synccheck(self):
        self.check("synccheck", 4)

    def build(self, name):
        program = self.folder / "program"
        build = ["nvcc", "-std=c++17", "-arch=native", "-I", ROOT / "lib"]
        build += ["-I", ROOT / "bench/include", ROOT / "tests/gpu" / name]
        subprocess.run([*build, "-o", program], check=True)
        return program

    def check_program(self, name):
        program = self.build(name)
        for tool in "memcheck", "racecheck", "initcheck", "synccheck":
            with self.subTest(tool):
                command = ["compute-sanitizer", "--tool", tool, program, "small"]
                self.assertRegex(subprocess.check_output(command, text=True), CLEAN)

    def test_each_method_by_key(self):
        self.check_program("library_keyed.cu")

    def test_each_regime_of_the_norms(self):
        self.check_program("library_norms.cu")

    @large
    def test_past_two_to_the_32(self):
        program = self.build("library_giants.cu")
        # The other regimes put every element in shared memory, which racecheck is too slow for.
        for tool, regimes in ("memcheck", []), ("racecheck", ["whole", "long-rows", "columns"]):
            with self.subTest(tool):
                command = ["compute-sanitizer", "--tool", tool, program, *regimes]
                report = subprocess.check_output(command, text=True)
                self.assertRegex(report, CLEAN)
                if "needs more memory" in report:
                    self.skipTest(NO_GPU + "this one has too little memory")


if __name__ == "__main__":
    main_on_gpu()
