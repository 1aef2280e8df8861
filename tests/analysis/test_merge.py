"""Joining shards."""

from harness import main, read_rows
from made_up_runs import AnalysisTest, row


class Merge(AnalysisTest):
    def shard(self, index, name=None, **cells):
        cells = {"shard": f"{index} of 3", "run": index, "command": "run", "seed": 1, **cells}
        return self.save(name or f"{index}.csv", [row(each, n=index, **cells) for each in "ab"])

    def test_shards_join_with_their_text_intact(self):
        files = [self.shard(i, label='\'=1+1, "µ"') for i in (1, 2)]
        self.reducebench("merge", *files, self.save("empty.csv", []), "-o", "all.csv")
        rows = read_rows(self.folder / "all.csv")
        self.assertEqual([each["strategy"] + each["n"] for each in rows], ["a1", "b1", "a2", "b2"])
        self.assertEqual({each["label"] for each in rows}, {'\'=1+1, "µ"'})

    def test_missing_shards_are_named_and_nothing_is_written(self):
        self.assert_refused("merge", self.shard(2), "-o", "all.csv", naming="shards 1, 3 of 3")
        self.assertFalse((self.folder / "all.csv").exists())
        self.assertIn("missing", self.reducebench("merge", "2.csv", "--allow-missing").stderr)
        self.assert_refused("merge", "2.csv", self.save("e.csv", []), naming="1 of the shards 1, 3")

    def test_a_header_alone_does_not_stand_for_a_shard_that_had_cases(self):
        empty = self.save("e.csv", [])
        two_inputs = self.save("a.csv", [row(n=n, shard="1 of 2") for n in (8, 16)])
        for others in ([self.shard(1), self.shard(3)], [two_inputs]):
            refusal = self.reducebench("merge", *others, empty, status=2).stderr
            self.assertRegex(refusal, "interrupted: e.csv has no rows\n.*missing: shard 2 of")
            self.reducebench("merge", *others, empty, "--allow-missing")

    def test_a_shard_with_fewer_rounds_was_interrupted(self):
        files = [self.shard(1), self.shard(2, spread=(0, 1)), self.shard(3)]
        self.assert_refused("merge", *files, naming="shard 2 of 3 in 2.csv has cases with 2 of")
        self.assertIn("interrupted", self.reducebench("merge", *files, "--allow-missing").stderr)
        self.shard(2, spread=(0,), note="one sample: a call outlasts --budget")
        self.assertEqual(self.reducebench("merge", *files).stderr, "")

    def test_duplicate_and_mismatched_shards(self):
        files = [self.shard(i) for i in (1, 2, 3)]
        self.assert_refused("merge", *files, self.shard(2, "x.csv"), naming="2.csv and again in x")
        twice = self.save("x.csv", (self.folder / "1.csv").read_text() * 2)
        self.assert_refused("merge", twice, *files[1:], naming="duplicate")
        others = {"command": "x", "seed": 2, "commit": "x", "device": "x", "shard": "1 of 4"}
        for column, value in others.items():
            result = self.reducebench(
                "merge", *files, self.shard(1, "x.csv", **{column: value}), status=2
            )
            self.assertRegex(result.stderr, f"mismatched: x.csv .*{column}")
        self.assert_refused("merge", self.save("x.csv", [row()]), naming="--shard")


if __name__ == "__main__":
    main()
