"""`run` never writes over a file that it reads, by any name or link."""

import os
import shutil
import subprocess

from arrays import save
from harness import DRIVER, PROGRAM, ROOT, ProgramTest, main

RUN = ["run", "--suite=quick", "--backend=cpu", "--strategies=cpu-serial"]
TEMPLATE = ROOT / "strategies/template/cpu.c"


class OwnInputs(ProgramTest):
    def assert_protected(self, name, *arguments):
        path = self.folder / name
        before = path.read_bytes()
        (self.folder / "soft.csv").symlink_to(name)
        os.link(path, self.folder / "hard.csv")
        for output in name, f"../{self.folder.name}/{name}", "soft.csv", "hard.csv":
            with self.subTest(output):
                result = self.reducebench(*RUN, *arguments, "-o", output, status=2)
                self.assertRegex(result.stderr, f"won't write .*{name}, which this command reads")
                self.assertNotIn("using cpu", result.stderr)
                self.assertEqual((self.folder / output).read_bytes(), before)
        with self.subTest("standard output"), open(path, "ab") as stream:
            command = [PROGRAM, *RUN, *arguments, "-o", "-"]
            result = subprocess.run(
                command,
                cwd=self.folder,
                env=self.environment,
                stdout=stream,
                stderr=subprocess.PIPE,
                check=False,
            )
            self.assertEqual((result.returncode, path.read_bytes()), (2, before))

    def test_a_plugin(self):
        shutil.copy(TEMPLATE, self.folder / "mine.c")
        self.assert_protected("mine.c", "--plugin=mine.c")

    def test_a_header_of_a_plugin_whether_compiled_now_or_earlier(self):
        shutil.copy(TEMPLATE, self.folder / "mine.h")
        (self.folder / "mine.c").write_text('#include "mine.h"\n')
        self.assert_protected("mine.h", "--plugin=mine.c")

    def test_a_library(self):
        build = [os.environ.get("CC", "cc"), "-shared", "-fPIC", "-I", PROGRAM.parent / "include"]
        subprocess.check_call([*build, TEMPLATE, "-o", self.folder / "mine.so"])
        self.assert_protected("mine.so", "--plugin=mine.so")

    def test_an_operator(self):
        shutil.copy(ROOT / "strategies/operators/count_even.c", self.folder / "even.c")
        self.assert_protected("even.c", "--plugin=even.c")

    def test_an_array(self):
        self.assert_protected(save(self, [1, 2], "f4"), "--input=input.npy")

    def test_row_offsets(self):
        self.assert_protected(save(self, [0, 2, 5], "i8"), "--segments=3,input.npy", "--sizes=5")

    def test_the_program(self):
        for folder in "bin", "lib/reducebench":
            (self.folder / folder).mkdir(parents=True)
        copy = shutil.copy(PROGRAM, self.folder / "bin")
        for part in copy, shutil.copy(DRIVER, self.folder / "lib/reducebench"):
            result = subprocess.run([copy, *RUN, "-o", part], capture_output=True, check=False)
            self.assertEqual(result.returncode, 2)
            self.assertIn(b"it is this program", result.stderr)

    def test_an_input_with_the_name_of_a_kept_file_stays(self):
        kept = self.folder / "out.csv.kept-1"
        (self.folder / save(self, [1, 2], "f4")).rename(kept)
        self.reducebench(*RUN, "--input", kept, "-o", "out.csv")
        self.assertTrue(kept.exists())


if __name__ == "__main__":
    main()
