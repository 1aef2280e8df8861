"""Loading, compiling, caching and refusing plug-ins."""

import os
import subprocess

from harness import ROOT, ProgramTest, answers, main
from verify_checks import failures, reproduce

TEMPLATE = (ROOT / "strategies/template/cpu.c").read_text()
LIST = ["list", "--backend=cpu", "--plugin"]


class Plugins(ProgramTest):
    def write(self, old="", new="", name="mine.c"):
        """The template with one change."""
        self.assertIn(old, TEMPLATE)
        (self.folder / name).write_text(TEMPLATE.replace(old, new, 1))
        return name

    def build(self, source):
        compiler = [os.environ.get("CC", "cc"), "-shared", "-fPIC", "-I", ROOT / "bench/include"]
        subprocess.run([*compiler, source, "-o", "mine.so"], cwd=self.folder, check=True)
        return "mine.so"

    def total(self, plugin):
        rows = self.sweep("--plugin", plugin, "--sizes=100", "--types=f32", "--data=ramp")
        self.assert_answer(rows, 4950)
        return [row["value"] for row in answers(rows, strategy="my-cpu-sum")]

    def test_a_source_and_a_library_run_beside_the_built_in_strategies(self):
        self.assertEqual(self.total(self.write()), ["4950"])
        self.assertEqual(self.total(self.build("mine.c")), ["4950"])

    def test_a_name_reaches_no_shell_and_is_no_option(self):
        name = self.write(name="-o $(touch made); it's #1.c")
        self.assertEqual(self.total(name), ["4950"])
        self.assertNotIn("compiling", self.reducebench(*LIST, name).stderr)
        self.assertFalse((self.folder / "made").exists())

    def test_a_source_is_compiled_again_only_when_it_or_a_header_changes(self):
        self.write('"my-cpu-sum",', '\n#include "name.h"\n,')
        for name, compiles in (("first", True), ("first", False), ("other", True)):
            (self.folder / "name.h").write_text(f'"{name}"\n')
            result = self.reducebench(*LIST, "mine.c")
            self.assertIn(f"  {name} ", result.stdout)
            self.assertEqual("compiling mine.c" in result.stderr, compiles)

    def test_the_compilers_errors_are_shown_as_they_are(self):
        result = self.reducebench(*LIST, self.write("total += ", "totl += "), status=2)
        self.assertRegex(result.stderr, r"mine\.c:16:\d+: error: .*totl")
        self.assertTrue(result.stderr.endswith("mine.c does not compile\n"))

    def test_a_missing_compiler_is_named(self):
        result = self.reducebench(*LIST, self.write(), status=3, env={"CC": "no-such-cc"})
        self.assertIn("can't run no-such-cc", result.stderr)

    def test_a_faulty_descriptor_is_refused(self):
        for old, new, cause in (
            ("RB_STRATEGY_HEADER", ".abi_version = 99, .size = 999", "ABI version 99"),
            ("RB_STRATEGY_HEADER", ".abi_version = 1, .size = 80", "compile it again"),
            ("RB_STRATEGY_HEADER", ".abi_version = 2", "must start with RB_STRATEGY_HEADER"),
            (".run = run,", "", "no `run` hook"),
            (".plan = plan,", "", "no `plan` hook"),
            (".types = RB_BIT(RB_F32),", "", "`types` and `ops`"),
            (".backend = RB_CPU", ".backend = 7", "no known back end"),
            ("my-cpu-sum", "cpu-simd", "already a strategy named 'cpu-simd'"),
            ("my-cpu-sum", "My Sum", "'My Sum' is not"),
            ("my-cpu-sum", "=sum", "'=sum' is not"),
            ("my-cpu-sum", "a" * 49, "is not up to 48"),
            ('.name = "my-cpu-sum",', "", "the name ''"),
            ("RB_STRATEGY =", "const rb_strategy mine =", "neither RB_STRATEGY nor RB_OPERATOR"),
            ("return NULL;", "const char *absent(void); return absent();", "symbol: absent"),
        ):
            with self.subTest(cause):
                self.assert_refused(*LIST, self.build(self.write(old, new)), naming=cause)

    def test_the_same_plugin_twice_is_refused(self):
        library = self.build(self.write())
        self.assert_refused(*LIST, library, "--plugin", library, naming="already a strategy")

    def test_another_kind_of_file_is_refused(self):
        self.assert_refused(*LIST, self.write(name="mine.cpp"), naming="a .c, .cu, .py or .so file")

    def test_a_plugin_for_the_gpu_needs_one(self):
        run = ["run", "--plugin", self.build(self.write("= RB_CPU", "= RB_CUDA"))]
        self.assert_refused(*run, "--backend=cpu", naming="needs --backend cuda")
        self.assert_refused(*run, naming="needs a GPU", status=3, env={"CUDA_VISIBLE_DEVICES": ""})

    def test_run_finds_a_fault_that_the_suites_sizes_hide(self):
        name = self.write("call->what->n;", "call->what->n / 4 * 4;", "it's mine.c")
        run = ["run", "--backend=cpu", "--suite=quick", "--modes=hot", "--budget=0.005"]
        run += ["--plugin", name, "--strategies=my-*"]
        self.reducebench(*run, "--no-verify")
        (failure,) = failures(self.reducebench(*run, status=1).stderr)
        self.assertEqual(reproduce(self, failure), failure)


if __name__ == "__main__":
    main()
