"""The tensor suite, and the script that makes random cases."""

import csv
import math
import subprocess
import sys

from harness import ROOT, ProgramTest, answers, main, read_rows

BYTES = {"u8": 1, "f16": 2, "bf16": 2, "f32": 4, "i32": 4, "f64": 8}
DECLINER = """
#include <reducebench/strategy.h>
static const char *plan(const rb_case *problem, rb_plan *chosen) { return "declines"; }
static const char *run(const rb_call *call) { return "not reached"; }
RB_STRATEGY = {RB_STRATEGY_HEADER, .name = "mine", .backend = RB_CPU, FIELDS
                     .plan = plan, .run = run};
"""
LOSES_LARGE_TAILS = """
#include <reducebench/strategy.h>
static const char *plan(const rb_case *problem, rb_plan *chosen) { return NULL; }
static const char *run(const rb_call *call) {
    const int64_t n = call->what->n < 1 << 24 ? call->what->n : call->what->n / 2 * 2;
    uint32_t total = 0;
    for (int64_t i = 0; i < n; i++) total += ((const uint32_t *)call->input)[i];
    *(uint32_t *)call->output = total;
    return NULL;
}
RB_STRATEGY = {RB_STRATEGY_HEADER, .name = "mine", .backend = RB_CPU, .types = RB_BIT(RB_I32),
               .ops = RB_BIT(RB_SUM), .plan = plan, .run = run};
"""


def cases(rows):
    return {(row["op"], row["type"], row["shape"], row["axes"]) for row in rows}


def random_cases(*options):
    script = [sys.executable, ROOT / "scripts/random_cases.py"]
    return subprocess.check_output([*script, *options], text=True)


class Suites(ProgramTest):
    def tensor_suite(self, *options):
        brief = ["--backend=cpu", "--rounds=1", "--budget=0.001"]
        self.reducebench("run", "--suite=tensor", *brief, *options, "-o", "out.csv")
        return read_rows(self.folder / "out.csv")

    def test_ops_and_types_choose_among_the_tensor_suites_cases(self):
        rows = self.tensor_suite("--ops=argmax", "--types=bf16", "--strategies=read-ceiling")
        shapes = ("1024x128256", "8x128256")
        self.assertEqual(cases(rows), {("argmax", "bf16", shape, "1") for shape in shapes})
        self.assertEqual({row["mode"] for row in rows}, {"chained", "steady"})

    def test_given_shapes_replace_them(self):
        rows = self.tensor_suite("--shapes=3x4", "--axes=1")
        self.assertEqual(cases(rows), {("sum", "f32", "3x4", "1")})
        self.assert_refused("run", "--suite=tensor", "--axes=1", naming="--axes needs --shapes")

    def gated(self, *options, **declared):
        """The cases of the `ci` suite for a plug-in that declares so much, and declines it all."""
        fields = "".join(f".{name} = {value}, " for name, value in declared.items())
        (self.folder / "mine.c").write_text(DECLINER.replace("FIELDS", fields))
        brief = ["--backend=cpu", "--rounds=1", "--budget=0.0001", "--no-verify", *options]
        self.reducebench("run", "--suite=ci", "--plugin=mine.c", *brief, "-o", "out.csv")
        rows = read_rows(self.folder / "out.csv")
        self.others = {row["strategy"] for row in rows} - {"mine"}
        columns = "op", "type", "n", "shape", "axes", "segment"
        return {tuple(row[name] for name in columns) for row in rows if row["strategy"] == "mine"}

    def test_the_gate_takes_a_plug_ins_own_cases(self):
        shapes = "RB_BIT(RB_ROWS) | RB_BIT(RB_RAGGED) | RB_BIT(RB_AXES)"
        found = self.gated(types="RB_BIT(RB_U8)", ops="RB_BIT(RB_SUM)", shapes=shapes)
        expected = set()
        for n, length in (2**14, 256), (2**20, 256), (2**24, 256), (19999999, 257):
            matrix = str(n - n % length), f"{n // length}x{length}"
            expected |= {("sum", "u8", *matrix, axis, "") for axis in "01"}
            expected.add(("sum", "u8", str(n), "", "", "ragged-256"))
        self.assertEqual(found, expected)
        self.assertLessEqual(self.others, {"read-ceiling", "copy-ceiling", "launch-floor"})
        found = self.gated(
            "--sizes=9", types="RB_BIT(RB_F64)", ops="RB_BIT(RB_SUM)", shapes="RB_ALL_SCANS"
        )
        self.assertEqual(found, {("cumsum", "f64", "9", "", "", "")})

    def test_the_gate_sees_a_tail_that_only_large_inputs_lose(self):
        (self.folder / "mine.c").write_text(LOSES_LARGE_TAILS)
        brief = ["--backend=cpu", "--rounds=1", "--budget=0.0001", "--no-verify"]
        self.reducebench("run", "--suite=ci", "--plugin=mine.c", *brief, "-o", "out.csv", status=1)
        found = {row["n"]: row["status"] for row in answers(read_rows(self.folder / "out.csv"))}
        self.assertEqual(found.pop("19999999"), "wrong")
        self.assertEqual(list(found.values()), ["ok"] * 3)

    def test_random_cases_are_seeded_and_of_the_promised_sizes(self):
        text = random_cases()
        self.assertEqual(text, random_cases("--seed=1"))
        self.assertNotEqual(text, random_cases("--seed=2"))
        rows = list(csv.DictReader(text.splitlines()))
        self.assertEqual(len(cases(rows)), 200)
        self.assertEqual({row["shape"].count("x") + 1 for row in rows}, {2, 3, 4, 5})
        for row in rows:
            size = math.prod(map(int, row["shape"].split("x"))) * BYTES[row["type"]]
            self.assertTrue(64 << 20 <= size <= 512 << 20, row)

    def test_the_program_takes_random_cases(self):
        text = random_cases("--count=30", "--mib", "0.01", "0.1")
        (self.folder / "random.csv").write_text(text)
        rows = self.tensor_suite("--cases=random.csv", "--strategies=*-ceiling", "--ops=sum,cumsum")
        listed = cases(csv.DictReader(text.splitlines()))
        self.assertEqual(cases(rows), {case for case in listed if case[0] in ("sum", "cumsum")})

    def test_the_program_takes_random_cases_by_key(self):
        text = random_cases("--keyed", "--count=30", "--mib", "0.004", "0.1")
        (self.folder / "random.csv").write_text(text)
        rows = self.tensor_suite("--cases=random.csv", "--strategies=cpu-keyed", "--modes=hot")
        listed = [(row["keys"], row["attrs"], "ok") for row in csv.DictReader(text.splitlines())]
        self.assertCountEqual([(row["keys"], row["attrs"], row["status"]) for row in rows], listed)


if __name__ == "__main__":
    main()
