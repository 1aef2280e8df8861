"""A program with a small core compiles other instances when they are first needed."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import PROGRAM, ROOT, main, read_rows
from shell import BRIEF, ShellTest

CC = shutil.which(os.environ.get("CC", "cc"))
QUICK_BUILD = [f"-DREDUCEBENCH_{part}=OFF" for part in ("CUDA", "ANALYSIS", "TESTS")]
QUICK_BUILD += ["-DCMAKE_BUILD_TYPE=None", "-DREDUCEBENCH_ONLY=cpu/(serial|.*ceiling)"]
SAME = ["strategy", "type", "op", "status", "value", "index", "build", "compile_flags", "battery"]


class FirstUse(ShellTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        place = tempfile.TemporaryDirectory()
        cls.addClassCleanup(place.cleanup)
        cls.build = Path(place.name) / "build"
        cls.log = Path(place.name) / "commands"
        cls.compiler = Path(place.name) / "logging-cc"
        cls.compiler.write_text(f'#!/bin/sh\necho "$*" >>{cls.log}\nexec {CC} "$@"\n')
        cls.compiler.chmod(0o755)
        options = [f"-DCMAKE_C_COMPILER={cls.compiler}", "-DCMAKE_C_FLAGS=-fno-math-errno"]
        options += ["-DREDUCEBENCH_CPU_INSTANCES=f32:sum;i32,i64:min", *QUICK_BUILD]
        subprocess.run(["cmake", ROOT, "-B", cls.build, *options], check=True)
        subprocess.run(["cmake", "--build", cls.build, "--target", "reducebench"], check=True)

    def setUp(self):
        super().setUp()
        self.environment = {**self.environment, "XDG_CACHE_HOME": str(self.folder)}
        self.log.write_text("")

    def command(self, *axes, output="out.csv", program=None):
        program = program or self.build / "reducebench"
        return [
            program,
            "run",
            *BRIEF,
            "--sizes=999",
            "--strategies=cpu-serial",
            *axes,
            "-o",
            output,
        ]

    def compilations(self):
        return [line for line in self.log.read_text().splitlines() if "RB_ONLY_TYPES" in line]

    def cells(self, name):
        return [[row[column] for column in SAME] for row in read_rows(self.folder / name)]

    def test_the_core_needs_no_compiler(self):
        self.call(*self.command())
        self.call(*self.command("--types=i32,i64", "--ops=min"))
        self.assertEqual(self.log.read_text(), "")

    def test_rows_are_those_of_a_program_that_has_every_instance(self):
        axes = ["--types=f32,f16,i64", "--ops=sum,argmax,min,cumsum"]
        self.assertIn("compiling 7 instances", self.call(*self.command(*axes)))
        self.call(*self.command(*axes, output="whole.csv", program=PROGRAM))
        self.assertEqual(self.cells("out.csv"), self.cells("whole.csv"))
        self.assertEqual([row["status"] for row in read_rows(self.folder / "out.csv")], ["ok"] * 12)
        for line in self.compilations():
            self.assertIn("-fno-math-errno -std=c11 ", line)

    def test_an_instance_is_compiled_once_whatever_asked_for_it(self):
        self.call(*self.command("--types=f16,f64", "--ops=max,sum"))
        self.assertNotIn("compiling", self.call(*self.command("--types=f64", "--ops=max")))
        printed = self.call(*self.command("--types=f64", "--ops=max,min"))
        self.assertIn("compiling 1 instance ", printed)

    def test_a_damaged_instance_is_compiled_again(self):
        self.call(*self.command("--types=f16"))
        (library,) = self.folder.glob("reducebench/*/*.so")
        library.write_bytes(library.read_bytes()[:4096])
        self.assertIn("is damaged", self.call(*self.command("--types=f16")))
        self.assertEqual([row["status"] for row in read_rows(self.folder / "out.csv")], ["ok"])

    def test_verify_compiles_what_it_examines(self):
        verify = [self.build / "reducebench", "verify", "--suite=quick", "--types=i8", "--ops=max"]
        self.assertRegex(self.call(*verify), r"passed +cpu-serial +\d+ cases right \(quick")
        self.assertEqual(len(self.compilations()), 1)

    def test_shards_that_start_together_compile_once(self):
        axes = ["--types=f16", "--ops=max", "--sizes=10,20,30"]
        commands = [self.command(*axes, f"--shard={i}/3", output=f"{i}.csv") for i in (1, 2, 3)]
        shards = [subprocess.Popen(one, cwd=self.folder, env=self.environment) for one in commands]
        self.assertEqual([shard.wait() for shard in shards], [0] * 3)
        self.assertEqual(len(self.compilations()), 1)
        for i in 1, 2, 3:
            self.assertEqual([row["status"] for row in read_rows(self.folder / f"{i}.csv")], ["ok"])

    def test_an_edited_source_or_header_compiles_again(self):
        command = self.command("--types=f16")
        self.call(*command)
        for name in "share/reducebench/strategies/cpu/serial.c", "include/reducebench/types.h":
            path = self.build / name
            self.addCleanup(path.write_text, path.read_text())
            path.write_text(path.read_text() + "/* edited */\n")
            self.assertIn("compiling", self.call(*command))
        path.write_text("#error broken\n")
        self.assertIn("serial.c does not compile", self.call(*command, status=3))
        self.assertEqual(list(self.folder.glob("reducebench/new-*")), [])

    def test_without_a_compiler_the_error_names_the_switch(self):
        self.addCleanup(self.compiler.chmod, 0o755)
        self.compiler.chmod(0o644)
        printed = self.call(*self.command("--types=f16"), status=3, env={"CC": "no-such-cc"})
        self.assertRegex(printed, "no no-such-cc here.*-DREDUCEBENCH_CPU_INSTANCES=all")
        self.assertFalse((self.folder / "out.csv").exists())

    def test_cmake_names_a_mistake_in_the_list(self):
        mistakes = {"f33:sum": "type 'f33'", "f32:f16": "op 'f16'", "f32": "'f32' is neither"}
        for value, cause in mistakes.items():
            option = f"-DREDUCEBENCH_CPU_INSTANCES={value}"
            self.assertIn(
                cause, self.call("cmake", ROOT, "-B", "b", *QUICK_BUILD, option, status=1)
            )


if __name__ == "__main__":
    main()
