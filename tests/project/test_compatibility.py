"""What was written for a release still works. The files in frozen/ never change."""

import json
import os
import re
from pathlib import Path

from harness import ROOT, TEST_PLUGINS, main, read_rows
from shell import BRIEF, ShellTest, needs, needs_analysis

FROZEN = Path(__file__).resolve().parent / "frozen"
ABI_2 = FROZEN / "abi-2"
SCHEMA_1 = FROZEN / "schema-1.csv"
TABLE_ROWS = {"rb_type_info", "rb_op_info"}  # never passed between a plug-in and the driver
CC = os.environ.get("CC", "cc")


class Abi2(ShellTest):
    def assert_plugin_works(self, plugin):
        for shapes in ["--sizes=0,1031"], ["--sizes=1031", "--segments=33,ragged-3"]:
            self.assertRegex(self.verify("--plugin", plugin, *shapes), "^passed +frozen ")
        axes = ["--types", "i32", "--ops", "argmax", "--sizes", 1000, "--offsets", "0,3"]
        ran, declined = self.sweep(*BRIEF, *axes, "--plugin", plugin, "--strategies", "frozen")
        facts = [ran[name] for name in ("status", "library", "block_used", "deterministic")]
        self.assertEqual(facts, ["ok", "frozen 1.0", "7", "yes"])
        self.assertEqual(declined["note"], "declined by the frozen plug-in")

    def test_a_library_built_with_the_old_header_loads(self):
        self.call(CC, "-shared", "-fPIC", "-I", ABI_2, ABI_2 / "strategy.c", "-o", "old.so")
        self.assert_plugin_works("old.so")

    def test_so_does_one_with_several_strategies_parameters_and_a_context(self):
        self.call(CC, "-shared", "-fPIC", "-I", ABI_2, TEST_PLUGINS / "family.c", "-o", "old.so")
        rows = self.sweep(*BRIEF, "--sizes=1000", "--plugin=old.so", "--strategies=tiled")
        self.assertEqual([row["status"] for row in rows], 4 * ["ok"] + ["skipped"])

    def test_old_source_builds_with_the_new_headers(self):
        self.assert_plugin_works(ABI_2 / "strategy.c")

    def test_no_constant_or_field_has_moved(self):
        header = self.call(CC, "-E", "-P", "-I", ABI_2, ABI_2 / "reducebench/strategy.h")
        names = re.findall(r"RB_\w+", "".join(re.findall(r"enum \w* ?\{([^}]*)", header)))
        # Those that count or gather a table's rows grow with it.
        facts = [
            name
            for name in names
            if not re.search(r"_(KIND|VARIANT|EVERY)_|\w{4}_(COUNT|END)$", name)
        ]
        facts += ["RB_ALL_TYPES", "RB_ALL_OPS"]
        for name, body in re.findall(r"struct (rb_\w+) \{([^}]*)", header):
            members = re.sub(r"\)\(.*?\)|\[.*?\]", "", body)
            for field in re.findall(r"(\w+)[,;]", members if name not in TABLE_ROWS else ""):
                facts += [f"offsetof({name}, {field})", f"sizeof((({name} *)0)->{field})"]
        self.assertLessEqual({"RB_COUNT", "RB_U8", "offsetof(rb_strategy, accept)"}, set(facts))
        prints = "".join(f'printf("{fact} %ld\\n", (long){fact});\n' for fact in facts)
        source = "#include <reducebench/strategy.h>\n#include <stdio.h>\n"
        (self.folder / "facts.c").write_text(f"{source}int main(void) {{ {prints} }}")

        def values(headers):
            self.call(CC, "-I", headers, "facts.c", "-o", "facts")
            return self.call("./facts")

        self.assertEqual(values(ROOT / "bench/include"), values(ABI_2))


@needs_analysis
class Commands(ShellTest):
    def test_each_released_command_has_its_options(self):
        for line in (FROZEN / "options.txt").read_text().splitlines():
            command, *released = line.split()
            usage = self.reducebench(command, "--help").stdout
            listed = re.findall(r"^ +(?:-., )?(--[a-z-]+)", usage, re.MULTILINE)
            self.assertEqual(set(released) - set(listed), set(), command)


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
