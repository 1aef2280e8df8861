"""What was written for ABI 1 and schema 1 still works. The files in frozen/ never change."""

import json
import os
import re
from pathlib import Path

from harness import ROOT, main, read_rows
from shell import BRIEF, ShellTest, needs, needs_analysis

FROZEN = Path(__file__).resolve().parent / "frozen"
ABI_1 = FROZEN / "abi-1"
SCHEMA_1 = FROZEN / "schema-1.csv"
CC = os.environ.get("CC", "cc")


class Abi1(ShellTest):
    def assert_plugin_works(self, plugin):
        self.reducebench("verify", "--suite", "quick", "--backend", "cpu", "--p", plugin)
        axes = ["--types", "i32", "--ops", "argmax", "--sizes", 1000, "--offsets", "0,3"]
        ran, declined = self.sweep(*BRIEF, *axes, "--plugin", plugin, "--strategies", "frozen")
        facts = [ran[name] for name in ("status", "library", "block_used", "deterministic")]
        self.assertEqual(facts, ["ok", "frozen 1.0", "7", "yes"])
        self.assertEqual(declined["note"], "declined by the frozen plug-in")

    def test_a_library_built_with_the_old_header_loads(self):
        self.call(CC, "-shared", "-fPIC", "-I", ABI_1, ABI_1 / "strategy.c", "-o", "old.so")
        self.assert_plugin_works("old.so")

    def test_an_old_library_that_claims_everything_gets_only_what_existed(self):
        source = (ABI_1 / "strategy.c").read_text()
        source, claims = re.subn(r"\.(types|ops) = [^,]*,", r".\1 = ~0U,", source)
        self.assertEqual(claims, 2)
        (self.folder / "greedy.c").write_text(source)
        self.call(CC, "-shared", "-fPIC", "-I", ABI_1, "greedy.c", "-o", "old.so")
        axes = ["--types", "u8,i32", "--ops", "argmax", "--sizes", 1000, "--strategies", "frozen"]
        rows = self.sweep(*BRIEF, *axes, "--plugin", "old.so")
        self.assertEqual([row["status"] for row in rows], ["skipped", "ok"])
        self.assertIn("does not support", rows[0]["note"])

    def test_old_source_builds_with_the_new_headers(self):
        self.assert_plugin_works(ABI_1 / "strategy.c")
        operator = ["--plugin", ABI_1 / "operator.c", "--ops", "parity"]
        (row,) = self.sweep(*BRIEF, *operator, "--sizes", 1000, "--strategies", "cpu-serial")
        self.assertEqual((row["op"], row["status"]), ("parity", "ok"))

    def test_no_constant_or_field_has_moved(self):
        header = re.sub(r"(?s)/\*.*?\*/", "", (ABI_1 / "reducebench/strategy.h").read_text())
        facts = re.findall(r"RB_\w+", "".join(re.findall(r"enum \w* ?\{([^}]*)", header)))
        for name, body in re.findall(r"struct (\w+) \{([^}]*)", header):
            for field in re.findall(r"(\w+)(?:\)\(.*\))?;", body):
                facts += [f"offsetof({name}, {field})", f"sizeof((({name} *)0)->{field})"]
        self.assertLessEqual({"RB_SCAN", "offsetof(rb_strategy, run)"}, set(facts))
        prints = "".join(f'printf("{fact} %ld\\n", (long){fact});\n' for fact in facts)
        source = "#include <reducebench/strategy.h>\n#include <stdio.h>\n"
        (self.folder / "facts.c").write_text(f"{source}int main(void) {{ {prints} }}")

        def values(headers):
            self.call(CC, "-I", headers, "facts.c", "-o", "facts")
            return self.call("./facts")

        self.assertEqual(values(ROOT / "bench/include"), values(ABI_1))


@needs_analysis
class Schema1(ShellTest):
    def test_a_new_run_has_every_old_column(self):
        new = self.sweep(*BRIEF, "--sizes", 10)[0]
        self.assertEqual(new["schema"], "1")
        self.assertLessEqual(set(read_rows(SCHEMA_1)[0]), set(new))

    def test_its_times_are_read_as_written(self):
        exported = self.reducebench("export", SCHEMA_1, "--format", "github-action-benchmark")
        times = sorted(float(row["time_us"]) for row in read_rows(SCHEMA_1) if row["time_us"])
        values = sorted(entry["value"] for entry in json.loads(exported.stdout))
        self.assertEqual(values, times)

    def test_an_abbreviated_filter_is_still_the_row_length(self):
        printed = self.reducebench("best", SCHEMA_1, "--s=").stdout
        self.assertEqual(printed, self.reducebench("best", SCHEMA_1, "--segment=").stdout)

    def test_it_serves_as_a_baseline(self):
        rows = read_rows(SCHEMA_1)
        slowed = next(row for row in rows if row["status"] == "ok")
        rounds = " ".join(str(2 * float(time)) for time in slowed["round_us"].split())
        old = f"{slowed['time_us']},{slowed['round_us']}"
        new = SCHEMA_1.read_text().replace(old, f"{2 * float(slowed['time_us'])},{rounds}", 1)
        (self.folder / "new.csv").write_text(new)
        self.reducebench("compare", SCHEMA_1, SCHEMA_1)
        printed = self.reducebench("compare", SCHEMA_1, "new.csv", status=1).stdout
        self.assertRegex(printed, rf"\nslower .*{slowed['strategy']}")

    @needs("gnuplot")
    def test_it_makes_a_report(self):
        self.reducebench("report", SCHEMA_1, "-o", "report")
        self.assertIn(
            read_rows(SCHEMA_1)[0]["device"], (self.folder / "report/index.html").read_text()
        )


if __name__ == "__main__":
    main()
