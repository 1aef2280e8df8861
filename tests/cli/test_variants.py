"""--define, --include, --compile-flags and --link."""

import os
import re
import shlex
import subprocess

from harness import ROOT, TEST_PLUGINS, ProgramTest, main, read_rows
from verify_checks import FEW_SIZES

TUNABLE = ["--plugin", TEST_PLUGINS / "tunable.c", "--strategies=tunable"]
TEMPLATE = (ROOT / "strategies/template/cpu.c").read_text()
CC = os.environ.get("CC", "cc")


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


class VariantTest(ProgramTest):
    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def with_scratch(self, expression, before=""):
        """The template, with a plan that shows the expression's value in `scratch_bytes`."""
        return self.write("mine.c", before + TEMPLATE.replace("bytes = 0", f"bytes = {expression}"))

    def mine(self, *arguments, **keywords):
        common = ["--plugin=mine.c", "--strategies=my-*", "--sizes=10"]
        return self.sweep(*common, *arguments, **keywords)

    def refusal(self, *arguments):
        said = self.reducebench("run", "--backend=cpu", *arguments, status=2).stderr
        self.assertEqual(list(self.cache().glob("new-*")), [])
        return said

    def cache(self):
        return self.folder / self.environment["XDG_CACHE_HOME"] / "reducebench"


class Macros(VariantTest):
    def test_each_combination_is_compiled_checked_and_named(self):
        rows = self.sweep(
            *TUNABLE, "--sizes=50", "--define=TOTAL=float,double", "--define", "LANES=1..4"
        )
        expected = [
            (f"LANES={lanes} TOTAL={total}", "ok", str(lanes * size))
            for lanes in (1, 2, 4)
            for total, size in (("float", 4), ("double", 8))
        ]
        self.assertEqual(cells(rows, "params", "status", "scratch_bytes"), expected)
        self.assertEqual(len({row["build"] for row in rows}), 6)
        self.assertIn(" -DLANES=4 -DTOTAL=double", rows[-1]["compile_flags"])

    def test_only_new_variants_are_compiled(self):
        env = {"XDG_CACHE_HOME": str(self.folder)}
        said = [
            self.reducebench("list", *TUNABLE[:2], f"--define=LANES={values}", env=env)
            for values in ("1,2", "1,2,4", "4,2", "4")
        ]
        notices = [re.findall("compiling (.*) of", one.stderr) for one in said]
        self.assertEqual(notices, [["2 variants"], ["1 variant"], [], []])
        self.assertEqual(said[-1].stderr, "")
        self.assertRegex(said[1].stdout, r"\n +LANES=1\n +LANES=2\n +LANES=4\n")

    def test_a_variant_fails_alone(self):
        rows = self.sweep(*TUNABLE, "--sizes=200", "--define=LANES=3..8:+1", status=1)
        statuses = ["skipped", "ok", "wrong", "skipped", "crashed", "ok"]
        self.assertEqual([row["status"] for row in rows], statuses)
        self.assertRegex(rows[0]["note"], r"^does not compile: tunable.c:\d+.*three lanes")
        self.assertEqual(rows[3]["note"], "does not launch: too many resources requested")

    def test_skipped_variants_are_no_finding(self):
        rows = self.sweep(*TUNABLE, "--define=LANES=2,3,6", battery=True)
        expected = [("ok", "passed"), ("skipped", ""), ("skipped", "")]
        self.assertEqual(cells(rows, "status", "battery"), 3 * expected)
        report = self.verify(FEW_SIZES, *TUNABLE, "--define=LANES=2,3,6")
        self.assertRegex(report, "skipped +tunable LANES=3 +does not compile")
        self.assertRegex(report, "skipped +tunable LANES=6 +does not launch")
        self.assertIn("1 passed and 0 failed", report)

    def test_where_no_variant_launches_each_has_crashed(self):
        both = ["--define=LANES=6", "--define=TOTAL=float,double"]
        rows = self.sweep(*TUNABLE, "--sizes=10", *both, status=1)
        self.assertEqual([row["status"] for row in rows], ["crashed", "crashed"])
        self.assertIn("0 passed and 2 failed", self.verify(*TUNABLE, "--sizes=9", *both, status=1))

    def test_the_battery_fails_one_that_launches_only_sometimes_and_can_repeat_that(self):
        options = ["--define=LANES=2,9", "--include", self.folder, "--compile-flags=-O1 -g"]
        report = self.verify("--suite=quick", *TUNABLE, *options, "--link=m", status=1)
        self.assertRegex(report, "passed +tunable LANES=2 .*\nFAILED +tunable LANES=9 ")
        again = shlex.split(re.search("reproduce: reducebench (.*)", report)[1])
        self.assertLessEqual({"LANES=9", "-O1 -g", "m", str(self.folder)}, set(again))
        self.assertIn("0 passed and 1 failed", self.reducebench(*again, status=1).stdout)

    def test_macros_and_parameters_are_crossed(self):
        family = (TEST_PLUGINS / "family.c").read_text()
        self.write("family.c", f"/* UP */\n{family}")
        options = ["--plugin=family.c", "--strategies=tiled", "--sizes=99", "--param=TILE=8"]
        rows = self.sweep(*options, "--define=UP=a,b")
        expected = [f"TILE=8 UP={up} WAYS={ways}" for up in "ab" for ways in (1, 4)]
        self.assertEqual([row["params"] for row in rows if row["strategy"] == "tiled"], expected)

    def test_only_a_file_that_mentions_a_macro_is_swept(self):
        self.write("pad.h", "enum { PADDING = PAD };\n")
        self.with_scratch("PADDING", '#include "pad.h"\n')
        rows = self.mine(*TUNABLE[:2], "--define=PAD=16,32", "--define=LANES=2,4")
        expected = [("PAD=16", "16"), ("PAD=32", "32"), ("LANES=2", "16"), ("LANES=4", "32")]
        self.assertEqual(cells(rows, "params", "scratch_bytes"), expected)

    def test_more_variants_than_one_worker_takes(self):
        self.write("cc", f'#!/bin/sh\nexec {CC} "$@" -O0\n').chmod(0o755)
        self.with_scratch("PAD")
        rows = self.mine("--define=PAD=1..66:+1", env={"CC": str(self.folder / "cc")})
        expected = [(f"PAD={pad}", str(pad), "ok") for pad in range(1, 67)]
        self.assertEqual(cells(rows, "params", "scratch_bytes", "status"), expected)

    def test_mistakes_are_named(self):
        self.with_scratch("PAD", "#define PAD 8\n")
        many = ["--define=LANES=1..200:+1", "--define=TOTAL=1..200:+1"]
        for arguments, naming in [
            ([*TUNABLE, "--define=LANESS=1,2"], "mentions LANESS"),
            ([*TUNABLE, "--define=LANES=1", "--define=LANES=2"], "LANES comes twice"),
            ([*TUNABLE, "--define=-DLANES=1"], "is not a name and its values"),
            ([*TUNABLE, "--define=LANES="], "--define LANES: "),
            ([*TUNABLE, "--define=TOTAL=long double"], "is not one word"),
            ([*TUNABLE, *many], "more than 10000 variants"),
            ([*TUNABLE, "--define=LANES=3"], "does not compile with LANES=3"),
            ([*TUNABLE, "--define=LANES=3,0x3"], "three lanes(.|\n)*not compile in any variant"),
            ([*TUNABLE, "--param=LANES=1,2"], "a macro takes --define"),
            ([*TUNABLE, "--include=nowhere"], "--include: can't read nowhere"),
            ([*TUNABLE, "--link=lib/nothing.a"], "--link: can't read lib/nothing.a"),
            ([*TUNABLE, "--compile-flags=-DA='b"], "a quote is not closed"),
            (["--plugin", TEST_PLUGINS / "family.c", "--define=TILE=8"], "so --param sets it"),
            (["--define=LANES=1"], "need a --plugin"),
            *2 * [(["--plugin=mine.c", "--define=PAD=8,16"], "inside #ifndef PAD")],
        ]:
            with self.subTest(arguments[-1]):
                self.assertRegex(self.refusal(*arguments), naming)


class OtherOptions(VariantTest):
    def test_headers_are_found_and_followed(self):
        self.with_scratch("PAD + FIRST", "#include <pad.h>\n")
        self.write("first.h", "#define FIRST 100\n")
        for pad in 1, 2:
            self.write("my headers/pad.h", f"#define PAD {pad}\n")
            rows = self.mine("--include", "my headers", "--include=first.h")
            self.assertEqual(cells(rows, "scratch_bytes", "params"), [(str(100 + pad), "")])
        self.assertIn(
            "first.h",
            self.refusal(
                "--plugin=mine.c", "--include=my headers", "--include=first.h", "-o", "first.h"
            ),
        )
        self.assertEqual((self.folder / "first.h").read_text(), "#define FIRST 100\n")

    def test_flags_are_words_and_their_paths_start_here(self):
        self.with_scratch("PAD + sizeof WORD", "#include <pad.h>\n")
        self.write("inc/pad.h", "#define PAD 100\n")
        rows = [
            self.mine("--compile-flags", f"""-Iinc '-DWORD="{word}"'""", "--compile-flags=-O1")[0]
            for word in ("a b", "$(touch x)")
        ]
        self.assertEqual(cells(rows, "scratch_bytes"), [("104",), ("111",)])
        self.assertNotEqual(rows[0]["build"], rows[1]["build"])
        self.assertEqual(
            shlex.split(rows[0]["compile_flags"])[-3:], ["-Iinc", '-DWORD="a b"', "-O1"]
        )
        self.assertFalse((self.folder / "x").exists())

    def test_a_library_is_linked_again_when_it_changes(self):
        self.with_scratch("pad()", "unsigned pad(void);\n")
        builds = set()
        for pad, (kind, name, link) in enumerate(
            [
                ("-c", "lib/pad.o", "lib/pad.o"),
                ("-c", "lib/pad.o", "lib/pad.o"),
                ("-shared", "lib/libpad.so", "-Llib -lpad"),
                ("-shared", "lib/libpad.so", "-L lib pad"),
                ("-shared", "lib/libpad.so.1", "lib/libpad.so.1"),
            ]
        ):
            source = self.write("lib/pad.c", f"unsigned pad(void) {{ return {pad}; }}\n")
            subprocess.run([CC, kind, "-fPIC", source, "-o", self.folder / name], check=True)
            (row,) = self.mine("--link", link)
            self.assertEqual(row["scratch_bytes"], str(pad))
            builds.add(row["build"])
        self.assertEqual(len(builds), 5)

    def test_an_operator_takes_them_into_the_kernels(self):
        even = (ROOT / "strategies/operators/count_even.c").read_text()
        self.write("even.c", f"#include <guard.h>\n{even}")
        self.write("inc/guard.h", '_Static_assert(GUARD, "");\n')
        options = ["--plugin=even.c", "--include=inc", "--strategies=cpu-serial", "--sizes=10"]
        rows = self.sweep(*options, "--ops=count-even", "--define=GUARD")
        self.assertEqual(cells(rows, "status"), [("ok",)])
        self.assertIn("-DGUARD=1", rows[0]["compile_flags"])
        self.assertIn("is an operator", self.refusal(*options, "--define=GUARD=1,2"))


class Best(VariantTest):
    def test_one_variants_failure_costs_no_other_its_place(self):
        family = ["--plugin", TEST_PLUGINS / "family.c", "--param=TILE=7,8", "--param=WAYS=1"]
        lanes = [*TUNABLE[:2], "--define=LANES=3,4,5"]
        # Optimised, a plug-in can be far beyond the ceiling of a build with sanitizers.
        common = ["--strategies=cpu-serial", "--compile-flags=-O0"]
        self.sweep(*family, *common, "--ops=sum", "--types=f32", status=1)
        listed = self.reducebench("standing", "sweep.csv", "--of=tiled").stdout
        self.assertEqual(listed.count(" TILE=8 WAYS=1 "), 3, listed)
        self.sweep(*lanes, *common, status=1)
        self.assertEqual(len(read_rows(self.folder / "sweep.csv")), 12)
        listed = self.reducebench("best", "sweep.csv").stdout
        self.assertRegex(listed, r"(?s)1 Ki +LANES=4 .*64 Ki +LANES=4 .*4 Mi +LANES=4 ")


if __name__ == "__main__":
    main()
