"""`list` and `run`: the axes, the CSV, the statuses and the ranking."""

import csv
import io
import os
import pty
import re
import shlex
import statistics
import subprocess

from harness import PROGRAM, TEST_PLUGINS, ProgramTest, answers, main, read_rows

FIXED_COLUMNS = """schema device backend strategy type op data n segment offset block mode status
note time_us round_us gb_per_s value index expected rel_error ulp_error repeatable""".split()
UNRULY = ["--plugin", TEST_PLUGINS / "unruly.c", "--strategies=unruly"]
SMALL = ["--backend=cpu", "--sizes=1000", "--modes=hot", "--rounds=1", "--budget=0.005"]
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def column(rows, name):
    return [row[name] for row in rows]


class List(ProgramTest):
    def test_shows_strategies_with_what_they_support_and_the_device(self):
        text = self.reducebench("list", "--backend=cpu").stdout
        self.assertRegex(text, r"cpu-serial .*\n +whole rows ragged scan; all types; all operators")
        self.assertRegex(text, r"read-ceiling .*\n.*yardstick")
        self.assertRegex(text, r"cpu 0: .+, \d+ threads")

    def test_every_command_has_help(self):
        for command in ("list", "run", "verify"):
            self.assertIn(f"  {command} ", self.reducebench("--help").stdout)
            self.assertIn("--plugin FILE", self.reducebench(command, "--help").stdout)


class Rows(ProgramTest):
    def test_each_mode_gives_a_row_with_a_median_of_rounds(self):
        rows = self.sweep("--sizes=1000", "--modes=all", "--rounds=3", "--budget=0.1")
        self.assertLessEqual(set(FIXED_COLUMNS), set(rows[0]))
        simd = answers(rows, strategy="cpu-simd", status="ok", repeatable="yes", backend="cpu")
        self.assertEqual(
            column(simd, "mode"), ["cold", "steady", "hot", "dirty", "host", "chained"]
        )
        for row in simd:
            time, rounds = float(row["time_us"]), [float(t) for t in row["round_us"].split()]
            self.assertEqual((len(rounds), statistics.median(rounds)), (3, time))
            self.assertAlmostEqual(float(row["gb_per_s"]) * time, 4, places=3)
            self.assertEqual((row["block"], row["segment"], row["index"]), ("", "", ""))
        yardsticks = {row["strategy"] for row in rows if row["status"] == "limit"}
        self.assertEqual(yardsticks, {"read-ceiling", "launch-floor"})

    def test_the_default_modes_are_chained_cold_and_steady(self):
        self.reducebench("run", "--backend=cpu", "--sizes=10", "--strategies=cpu-simd", "-o", "o")
        self.assertEqual(
            column(read_rows(self.folder / "o"), "mode"), ["chained", "cold", "steady"]
        )

    def test_axes_are_crossed(self):
        axes = ["--types=i8, f64", "--ops=min,sum", "--data=ones,wide", "--offsets=0,3"]
        rows = self.sweep("--strategies=cpu-s*", "--sizes=1e2,2^3..2^7:16", *axes)
        cases = {
            tuple(r[c] for c in ("strategy", "type", "op", "data", "offset", "n")) for r in rows
        }
        self.assertEqual((len(rows), len(cases)), (96, 96))
        self.assertEqual(set(column(rows, "n")), {"100", "8", "128"})

    def test_blocks_multiply_only_strategies_that_take_them(self):
        rows = self.sweep(*UNRULY, "--strategies=cpu-simd", "--sizes=9", "--blocks=auto,32..128")
        self.assertEqual(column(rows, "block"), ["", "auto", "32", "64", "128"])

    def test_every_type_operator_and_kind_of_data_is_right(self):
        axes = ["--data=all", "--sizes=1031", "--budget=0.0001"]
        later = "--ops=mean,meanvar,norm,logsumexp,absmax,minmax,dot,any,all,count"
        rows = answers(self.sweep("--types=f16,i32", later, *axes))
        self.assertEqual(len(answers(rows, strategy="cpu-serial")), 7 * 2 * 10)
        self.assertEqual(set(column(rows, "status")), {"ok"})
        first = "--ops=sum,asum,sumsq,min,max,argmin,argmax,cumsum"
        rows = answers(self.sweep("--types=all", first, *axes))
        listed = re.search(r"--types LIST +(.*), or all", self.reducebench("run", "--help").stdout)
        types = len(listed[1].split(", "))
        self.assertEqual(len(answers(rows, strategy="cpu-serial")), 7 * types * 8)
        self.assertEqual(*(len(answers(rows, strategy=s)) for s in ("cpu-simd", "cpu-serial")))
        self.assertEqual(set(column(rows, "status")), {"ok"})

    def test_the_seed_decides_the_data(self):
        def total(seed):
            return self.sweep("--strategies=cpu-simd", "--sizes=1000", "--seed", seed)[0]["value"]

        self.assertEqual(total(7), total(7))
        self.assertNotEqual(total(7), total(8))

    def test_errors_are_of_the_worst_call(self):
        # The timed calls add to the total, so they lose more than the 8 that the row shows.
        (row,) = self.sweep("--strategies=cpu-serial", "--data=ones", "--sizes=2^24+8")
        self.assertEqual((row["value"], row["expected"]), ("16777216", "16777224"))
        self.assertEqual(row["status"], "inaccurate")
        lost = 2 * float(row["ulp_error"])
        self.assertGreater(lost, 8)
        self.assertAlmostEqual(float(row["rel_error"]) * (2**24 + lost) / lost, 1, places=2)
        self.assertGreater(float(row["time_us"]), 0)

    def test_a_size_that_does_not_fit_is_skipped(self):
        huge, small = self.sweep("--strategies=cpu-simd", "--sizes=2^50,10")
        self.assertEqual((huge["status"], huge["time_us"], small["status"]), ("skipped", "", "ok"))
        self.assertIn("out of memory", huge["note"])

    def test_a_named_strategy_says_what_it_does_not_support(self):
        rows = self.sweep(*UNRULY, "--sizes=10", "--types=f32,i8")
        self.assertEqual(column(rows, "status"), ["ok", "skipped"])
        self.assertIn("does not support", rows[1]["note"])

    def test_a_plugin_is_never_silently_left_out(self):
        run = ["run", *SMALL, "--plugin", TEST_PLUGINS / "unruly.c"]
        for axis in ("--types=i32", "--ops=max", "--segments=5"):
            result = self.reducebench(*run, axis, status=2)
            self.assertIn("'unruly' supports none of this run's cases", result.stderr)
        self.reducebench(*run, "--types=i32,f32", "--shard=2/2", "--no-verify")

    def test_the_recorded_command_is_the_same_for_every_shard(self):
        for own in (["--shar", "1/1", "--out=o", "--dev", "0"], ["--shard=1/1", "-oo"]):
            self.reducebench("run", *SMALL, *own)
            command = read_rows(self.folder / "o")[0]["command"]
            self.assertEqual(shlex.split(command), ["reducebench", "run", *SMALL])

    def test_shards_split_the_sweep(self):
        axes = ["--strategies=cpu-simd", "--sizes=1..7:+1"]
        shards = [column(self.sweep(*axes, f"--shard={i}/3"), "n") for i in (1, 2, 3)]
        self.assertEqual(sorted(sum(shards, [])), list("1234567"))
        self.assertTrue(all(shards))

    def test_the_recorded_command_gives_the_same_answers(self):
        first = self.sweep("--strategies=cpu-s*", "--sizes=99", "--seed=5", "--label", "it's $x")
        self.reducebench(*shlex.split(first[0]["command"])[1:], "-o", "again.csv")
        again = read_rows(self.folder / "again.csv")
        for name in ("value", "label", "command"):
            self.assertEqual(column(again, name), column(first, name))

    def test_text_is_never_a_formula(self):
        for label in ("=1+1", "+1", "-1", "@SUM(A1)", "\t=1", ' =HYPERLINK("x","y")'):
            (row,) = self.sweep("--strategies=cpu-simd", "--sizes=1", "--label", label)
            self.assertEqual(row["label"], "'" + label)
        (row,) = self.sweep(*UNRULY, "--sizes=2000", '--label=a,"b"\né', env={"UNRULY": "declines"})
        self.assertEqual(row["label"], 'a,"b"\né')
        self.assertEqual(row["note"], '\'=1+1, "quoted"\nand a second line')


class Calls(ProgramTest):
    def calls(self, *arguments):
        """Each call's process and input address."""
        log = self.folder / "calls"
        log.unlink(missing_ok=True)
        self.rows = self.sweep(*UNRULY, "--sizes=1000", *arguments, env={"UNRULY_LOG": str(log)})
        return [(int(w[0]), int(w[2])) for w in map(str.split, log.read_text().splitlines())]

    def test_each_round_is_a_fresh_process(self):
        self.assertEqual(len({pid for pid, _ in self.calls("--rounds=3", "--budget=0.1")}), 3)

    def test_only_steady_rotates_over_copies(self):
        self.assertEqual(len({address for _, address in self.calls("--modes=hot")}), 1)
        self.assertGreater(len({address for _, address in self.calls("--modes=steady")}), 1)

    def test_an_offset_moves_the_input(self):
        self.assertEqual({address % 256 for _, address in self.calls("--offsets=3")}, {12})

    def test_profile_calls_each_case_once(self):
        self.assertEqual(len(self.calls("--profile", "--rounds=3", "--blocks=1,2")), 2)
        self.assertEqual(column(self.rows, "time_us"), ["", ""])


class Screen(ProgramTest):
    def test_an_inaccurate_strategy_is_ranked_below_the_right_ones(self):
        env = {"OMP_NUM_THREADS": "1"}  # or the ceiling may be the yardstick's on one thread
        text = self.reducebench("run", *SMALL, "--sizes=2^24+8", "--data=ones", env=env).stdout
        self.assertRegex(text, r"strategy +hot +GB/s +ceiling +vs serial +block +error")
        self.assertRegex(text, r"(?s)cpu-simd .*cpu-serial [^\n]* 1\.00x [^\n]*inaccurate\n.*100%")

    def test_a_csv_on_standard_output_is_all_that_is_there(self):
        arguments = [*UNRULY, *SMALL, "--sizes=2000", "--blocks=auto", "-o", "-"]
        result = self.reducebench("run", *arguments, env={"UNRULY": "prints"})
        self.assertEqual(column(csv.DictReader(io.StringIO(result.stdout)), "status"), ["ok"])
        self.assertIn("ranked by hot time", result.stderr)

    def test_without_a_gpu_it_says_that_it_uses_the_cpu(self):
        result = self.reducebench("run", *SMALL[1:], env=NO_GPU)
        self.assertRegex(result.stderr, "no GPU .* using the CPU")

    def test_progress_is_a_bar_on_a_terminal_and_plain_in_a_log(self):
        arguments = ["run", *UNRULY, *SMALL, "--sizes=1000,2000", "--timeout=1"]
        hangs = {"UNRULY": "hangs"}
        self.assertNotRegex(self.reducebench(*arguments, env=hangs, status=1).stderr, "[\r\033]")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        os.set_blocking(terminal, False)
        env = {**self.environment, **hangs}
        subprocess.run([PROGRAM, *arguments], stdout=subprocess.DEVNULL, stderr=terminal, env=env)
        bar = re.compile(r"\r\[#*\.*\] +\d+% round 1 of 1")
        self.assertRegex(os.read(screen, 4096).decode(), bar)


if __name__ == "__main__":
    main()
