"""--keys and --attr, and what `verify` and the timed calls make of wrong kernels by key."""

import re

from arrays import np, save
from harness import TEST_PLUGINS, ProgramTest, answers, main
from keyed_checks import KeyedChecks
from verify_checks import failures, reproduce

PLUGIN = ["--plugin", TEST_PLUGINS / "by_key.c"]
FAULTS = {
    "SHORT_KEYS": "another key's elements",
    "LOW_HALF": "a key outside the bins",
    "CLAMPS": "a key outside the bins",
    "ONE_TOO_MANY": "a key outside the bins",
    "LEAVES_EMPTY": "never written",
    "ONE_SCALE": "",
    "ONE_HOT": "",
    "ASSUMES_RUNS": "overwrite each other",
    "DROPS_COLUMN": "",
    "PREPARES_KEYS": "the input changed between calls",
    "REMEMBERS_KEYS": "the input changed between calls",
}


class OnCpu(KeyedChecks, ProgramTest):
    pitfall = "pitfall-cpu-keyed-add"


class WrongKernels(ProgramTest):
    def test_each_is_caught_in_a_case_that_fails_again(self):
        macro = f"--define=FAULT=NONE,{','.join(FAULTS)}"
        report = self.verify(*PLUGIN, macro, "--suite=quick", status=1)
        self.assertRegex(report, r"partial +by-key FAULT=NONE +\d{4,} cases right")
        found = {re.search(r"FAULT=(\w+)", one["command"])[1]: one for one in failures(report)}
        self.assertEqual(found.keys(), FAULTS.keys())
        for fault, cause in FAULTS.items():
            with self.subTest(fault):
                self.assertIn(cause, found[fault]["cause"])
                self.assertEqual(bool(cause), bool(found[fault]["cause"]))
                self.assertEqual(reproduce(self, found[fault])["what"], found[fault]["what"])

    def test_bins_of_far_scales_show_a_shared_one(self):
        axes = ["--keys=uniform-2", "--sizes=70001", "--data=far-scales"]
        self.verify(*PLUGIN, "--define=FAULT=ONE_SCALE", *axes, status=1)

    def test_keys_change_between_timed_calls(self):
        axes = ["--keys=uniform-3,sorted-1000,hot-1e6", "--shapes=100003,5003x7", "--modes=steady"]
        macro = "--define=FAULT=NONE,PREPARES_KEYS"
        rows = answers(self.sweep(*PLUGIN, macro, "--strategies=by-key", *axes, status=1))
        found = [(row["params"], row["status"]) for row in rows]
        self.assertEqual(found, 6 * [("FAULT=NONE", "ok"), ("FAULT=PREPARES_KEYS", "wrong")])

    def test_a_histogram_gets_the_battery_in_the_type_that_is_timed(self):
        source = TEST_PLUGINS / "counts_keys.c"
        axes = ["--ops=histogram", "--keys=uniform-9", "--sizes=99", "--strategies=counts-keys"]
        (row,) = answers(self.sweep("--plugin", source, *axes, battery=True, status=1))
        self.assertEqual((row["type"], row["status"], row["battery"]), ("i32", "ok", "failed"))

    def test_a_counter_that_wraps_is_not_called_a_race(self):
        report = self.verify("--plugin", TEST_PLUGINS / "counts_keys.c", "--suite=quick", status=1)
        (found,) = failures(report)
        self.assertIn("expected 256", found["what"])
        self.assertEqual(found["cause"], "")

    def test_a_sort_that_is_kept_while_the_keys_last_is_wrong(self):
        plugin = ["--plugin", TEST_PLUGINS / "sorts_keys.c", "--strategies=sorts-keys"]
        fair, kept = answers(self.sweep(*plugin, "--keys=zipf-100", "--sizes=40000", status=1))
        self.assertEqual((fair["status"], kept["status"]), ("ok", "wrong"))
        self.assertIn("times as fast on data that it has seen", kept["note"])


class Options(ProgramTest):
    def cases(self, *arguments):
        rows = answers(self.sweep("--strategies=cpu-keyed", *arguments))
        return [" ".join(row[column] for column in ("op", "keys", "attrs")).strip() for row in rows]

    def test_attributes_are_crossed_where_an_operation_has_them(self):
        axes = ["--ops=sum,histogram", "--keys=Zipf-2^4", "--sizes=99", "--attr=key=i32,int64"]
        right = ["sum zipf-16", "sum zipf-16 key=i64", "histogram zipf-16"]
        self.assertEqual(self.cases(*axes), right)

    def test_a_range_of_bins_is_each_of_them(self):
        found = self.cases("--keys=hot-2^2..2^6:4,one-3", "--sizes=99")
        self.assertEqual(found, ["sum hot-4", "sum hot-16", "sum hot-64", "sum one-3"])

    def test_results_name_the_type_of_a_file_of_wide_keys_either_way(self):
        found = self.cases("--keys", save(self, [3, 0], "i8", "k.npy"), "--attr=key=i32,i64")
        self.assertEqual(found, ["sum k.npy key=i32", "sum k.npy key=i64"])

    def test_all_means_those_that_take_keys(self):
        found = self.cases("--ops=all", "--types=i32", "--keys=one-1", "--sizes=5")
        self.assertEqual(
            [case.split()[0] for case in found], "sum min max mean count histogram".split()
        )

    def test_a_file_of_cases_finds_its_keys_beside_it(self):
        (self.folder / "step").mkdir()
        save(self, [3, 0, 3], "i2", "step/Tokens.npy")
        lines = ["Op,Type,Shape,Axes,Keys,Attrs", "sum,f32,3x4,0,Tokens.npy,KEY=i64 bins=1k"]
        lines += ["max,f32,3,0,HOT-5,NA", "max,f32,3,0,hot-5,key=i32"]
        (self.folder / "step/cases.csv").write_text("\r\n".join(lines))
        right = ["sum Tokens.npy bins=1000 key=i64", "max hot-5"]
        self.assertEqual(self.cases("--cases=step/cases.csv"), right)

    def test_each_mistake_is_named(self):
        save(self, np.zeros(3), name="floats.npy")
        save(self, np.zeros((2, 3), "i4"), name="matrix.npy")
        save(self, [0, 1, 300], name="three.npy")
        save(self, [0, 2**40], name="ids.npy")
        save(self, [0, 2**63], "u8", "hashes.npy")
        (self.folder / "old").mkdir()
        save(self, [0, 1], name="old/three.npy")
        for options, naming in (
            ("--keys=uniform", "a kind of keys and a number of bins"),
            ("--keys=zipf-0", "bins from 1 to 2^32"),
            ("--keys=missing.npy", "missing.npy: No such file"),
            ("--keys=floats.npy", "keys must be integers"),
            ("--keys=matrix.npy", "keys must be one list"),
            ("--keys=three.npy --sizes=4", "has 3 keys, but axis 0 of 4 needs 4"),
            ("--keys=three.npy --ops=histogram --types=u8", "don't fit in u8"),
            ("--keys=ids.npy", "--attr bins="),
            ("--keys=hashes.npy", "--attr bins="),
            ("--keys=three.npy,old/three.npy", "would show both"),
            ("--keys=three.npy -o three.npy", "three.npy"),
            ("--keys=hot-4 --shapes=3x4 --axes=0+1", "along one axis"),
            ("--keys=hot-4 --shapes=3x4 --order=broadcast", "no broadcast view"),
            ("--keys=hot-4 --shapes=3x4 --ops=sum,histogram", "histogram takes one axis"),
            ("--keys=hot-4 --segments=4", "--segments can't go with it"),
            ("--keys=hot-4 --sizes=2^32", "fewer than 2^32 keys"),
            ("--keys=hot-4 --ops=argmax", "argmax takes no --keys"),
            ("--ops=histogram", "histogram needs --keys"),
            ("--keys=hot-4 --attr=key=f32", "must be one of i32 i64"),
            ("--keys=hot-4 --attr=bins=0", "must be a count from 1"),
            ("--keys=hot-4 --attr=k=5", "no attribute 'k'"),
            ("--attr=key=i64", "attribute of keys, and there are none"),
        ):
            with self.subTest(options):
                self.assert_refused("run", "--backend=cpu", *options.split(), naming=naming)


if __name__ == "__main__":
    main()
