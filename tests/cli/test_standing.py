"""What keeps a row from winning: the battery, the ceiling, and having no rival."""

import re

from harness import ROOT, TEST_PLUGINS, ProgramTest, main, read_rows

TEMPLATE = ROOT / "strategies/template/cpu.c"
SHORTCUT = TEST_PLUGINS / "shortcut.c"
BYTES = ["--types=i8", "--ops=max", "--sizes=2^24"]


class Standing(ProgramTest):
    def rank(self, *arguments, status=0, threads="1", battery=False):
        """The ranking and the rows. One thread and one round leave nothing to call disturbed."""
        brief = ["--backend=cpu", "--suite=quick", "--modes=hot", "--rounds=1", "--budget=0.02"]
        brief += [] if battery else ["--no-verify"]
        env = {"OMP_NUM_THREADS": threads}
        said = self.reducebench("run", *brief, *arguments, "-o", "o.csv", status=status, env=env)
        return said.stdout, read_rows(self.folder / "o.csv")

    def changed(self, source, *changes):
        text = source.read_text()
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new)
        (self.folder / "changed.c").write_text(text)
        return "changed.c"

    def test_the_batterys_outcome_is_in_every_row_of_a_plugin(self):
        short = self.changed(TEMPLATE, ("what->n;", "what->n / 4 * 4;"), ("my-cpu-sum", "short"))
        plugins = ["--plugin", short, "--plugin", TEMPLATE, "--strategies=cpu-exact"]
        text, rows = self.rank(*plugins, status=1, battery=True)
        self.assertEqual(
            {(row["strategy"], row["status"], row["battery"]) for row in rows},
            {("short", "ok", "failed"), ("my-cpu-sum", "ok", "passed"), ("cpu-exact", "ok", "")},
        )
        self.assertTrue(all(float(row["time_us"]) > 0 for row in rows))
        # A sanitizer slows the ceiling and not a plug-in, so the right one may be unranked too.
        tables = re.findall(r"  block  error\n(.*\n.*\n.*)", text)
        self.assertEqual(len(tables), 3)
        for table in tables:
            self.assertRegex(table, r"(?m)^  short .*NOT RANKED: failed the battery$")
            self.assertLess(table.index("cpu-exact"), table.index("short"))
        _, rows = self.rank(*plugins, "--sizes=1000")
        self.assertEqual({row["battery"] for row in rows}, {""})

    def test_a_time_far_beyond_a_ceiling_that_was_not_chosen_does_not_win(self):
        text, rows = self.rank("--plugin", SHORTCUT, *BYTES, "--strategies=cpu-serial")
        self.assertEqual([row["strategy"] for row in rows], ["cpu-serial", "shortcut"])
        (ceiling,) = {row["ceiling_us"] for row in rows}
        self.assertGreater(float(ceiling), 0)
        self.assertRegex(text, r"error\n  cpu-serial .*\n  shortcut .*far beyond the ceiling\n")
        self.assertNotIn("read-ceiling", text)

    def test_a_plugins_yardstick_is_not_the_ceiling(self):
        own = self.changed(SHORTCUT, ("RB_DETERMINISTIC", "RB_YARDSTICK"))
        _, rows = self.rank("--plugin", own, *BYTES, "--strategies=read-ceiling")
        self.assertEqual([row["status"] for row in rows], ["limit"] * 2)
        self.assertEqual([row["ceiling_us"] for row in rows], [rows[0]["time_us"]] * 2)

    def test_each_shape_has_its_ceiling(self):
        _, rows = self.rank("--ops=sum,cumsum", "--sizes=1000", "--strategies=*-ceiling")
        self.assertEqual([row["strategy"] for row in rows], ["read-ceiling", "copy-ceiling"])
        self.assertTrue(all(row["ceiling_us"] == row["time_us"] != "" for row in rows))
        even = ["--plugin", ROOT / "strategies/operators/count_even.c", "--strategies=cpu-serial"]
        text, rows = self.rank(*even, "--sizes=1000")
        self.assertEqual([row["op"] for row in rows], ["count-even", "count-even-scan"])
        for row in rows:
            self.assertTrue(row["ceiling_us"] or "disturbed" in text, row)

    def test_without_a_plugin_only_a_chosen_ceiling_is_measured(self):
        _, (row,) = self.rank("--sizes=1000", "--strategies=cpu-simd")
        self.assertEqual(row["ceiling_us"], "")

    def test_the_ceiling_on_one_thread_has_no_row_in_any_shard(self):
        axes = ["--plugin", TEMPLATE, "--strategies=read-ceiling", "--sizes=10,2^16,2^17"]
        shards = [self.rank(*axes, f"--shard={i}/2", threads="2")[1] for i in (1, 2)]
        found = [(row["strategy"], row["n"]) for row in sum(shards, [])]
        self.assertEqual((len(found), len(set(found))), (6, 6))

    def test_there_is_no_winner_without_a_rival(self):
        text, _ = self.rank("--sizes=1000", "--strategies=cpu-simd,read-ceiling")
        self.assertIn("no winner: cpu-simd had no rival", text)
        text, _ = self.rank("--sizes=1000", "--strategies=cpu-simd,cpu-serial")
        self.assertNotIn("no winner", text)
        text, _ = self.rank("--plugin", SHORTCUT, *BYTES, "--strategies=shortcut")
        self.assertIn("no winner: no time is", text)


if __name__ == "__main__":
    main()
