"""A strategy that misbehaves costs its own rows, and an interrupted run keeps its finished ones."""

import os
import signal
import subprocess
import time

from harness import PROGRAM, ROOT, TEST_PLUGINS, ProgramTest, answers, main, read_rows
from verify_checks import failures, reproduce

UNRULY = ["--plugin", TEST_PLUGINS / "unruly.c"]


class Misbehaviour(ProgramTest):
    def assert_contained(self, how, status, note, *arguments):
        axes = ["--strategies=cpu-simd", "--sizes=2000,1000", "--rounds=2", "--budget=0.1"]
        rows = self.sweep(*UNRULY, *axes, *arguments, status=1, env={"UNRULY": how})
        (bad,) = [row for row in rows if row["status"] != "ok"]
        self.assertEqual((bad["strategy"], bad["status"], len(rows)), ("unruly", status, 4))
        self.assertEqual((bad["time_us"], bad["round_us"], bad["gb_per_s"]), ("", "", ""))
        self.assertIn(note, bad["note"])

    def test_a_crash(self):
        self.assert_contained("crashes", "crashed", "Illegal instruction")

    def test_an_exit(self):
        self.assert_contained("exits", "crashed", "exited with status 0")

    def test_an_error_from_run(self):
        self.assert_contained("fails", "crashed", "launch failed")

    def test_a_hang(self):
        self.assert_contained("hangs", "timeout", "no answer after", "--timeout=3")

    def test_slow_calls_in_a_row_are_no_hang(self):
        source = (ROOT / "strategies/template/cpu.c").read_text()
        slow = source.replace("double total = 0;", "sleep(1); double total = 0;")
        (self.folder / "slow.c").write_text("#include <unistd.h>\n" + slow)
        axes = ["--strategies=my-cpu-sum", "--sizes=1000", "--timeout=1.9"]
        self.assertEqual([row["status"] for row in self.sweep("--plugin=slow.c", *axes)], ["ok"])

    def test_nan_is_not_within_tolerance(self):
        self.assert_contained("returns-nan", "wrong", "got nan")

    def test_a_result_that_goes_wrong_only_while_timed(self):
        self.assert_contained("goes-stale", "wrong", "in a timed call (hot)")

    def test_one_dropped_element_is_wrong_though_rounding_hides_it(self):
        self.assert_contained("drops-one", "wrong", "data that can't round", "--sizes=2^20,1000")

    def test_a_strategy_that_keeps_hanging_gets_no_more_turns(self):
        axes = ["--strategies=unruly", "--sizes=2000..2004:+1", "--timeout=0.01"]
        rows = self.sweep(*UNRULY, *axes, status=1, env={"UNRULY": "hangs"})
        self.assertEqual([row["status"] for row in rows], ["timeout"] * 3 + ["skipped"] * 2)

    def test_verify_reports_it_and_goes_on(self):
        axes = ["--strategies=cpu-simd", "--suite=quick", "--types=f32", "--ops=sum", "--timeout=3"]
        for how, status in (("crashes", "crashed"), ("hangs", "timeout")):
            report = self.verify(*UNRULY, *axes, "--data=proof", status=1, env={"UNRULY": how})
            (failure,) = failures(report)
            self.assertEqual((failure["status"], failure["n"]), (status, "2047"))
            self.assertRegex(report, r"passed +cpu-simd")
            self.assertEqual(reproduce(self, failure, env={"UNRULY": how})["what"], failure["what"])


class Interruption(ProgramTest):
    def start_and_hang(
        self,
        sizes,
        command=("run", "--strategies=unruly", "--modes=hot", "--no-verify", "-o", "out.csv"),
    ):
        """Returns once the worker is in a call that never ends."""
        log = self.folder / "calls"
        log.write_text("")
        axes = ["--backend=cpu", "--blocks=auto", "--sizes", sizes]
        run = subprocess.Popen(
            [PROGRAM, *command, *UNRULY, *axes, "--timeout=900"],
            cwd=self.folder,
            env={**self.environment, "UNRULY": "hangs", "UNRULY_LOG": str(log)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self.addCleanup(run.kill)
        self.wait_until(run, lambda: " 2000 " in log.read_text())
        return run

    def wait_until(self, run, condition):
        while not condition():
            self.assertIsNone(run.poll())
            time.sleep(0.02)

    def assert_ended(self, run, by):
        printed, _ = run.communicate(timeout=600)  # the pipe closes once the worker has gone too
        self.assertEqual(run.returncode, -by)
        return printed.decode()

    def assert_rows_kept(self):
        rows = read_rows(self.folder / "out.csv")
        self.assertEqual([row["n"] for row in answers(rows, status="ok")], ["10", "1000"])
        self.assertEqual([row["partial"] for row in rows], ["yes", "yes"])
        self.assertTrue(all(float(row["time_us"]) > 0 for row in rows))

    def test_ctrl_c_and_its_like_reach_the_whole_group(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            run = self.start_and_hang("10,1000,2000")
            os.killpg(run.pid, number)
            self.assertIn("out.csv is partial", self.assert_ended(run, number))
            self.assert_rows_kept()
            (self.folder / "out.csv").unlink()

    def test_verify_reports_the_failures_that_it_has_found(self):
        command = ["verify", "--strategies=pitfall-cpu-asum-as-sum,unruly", "--data=signed-proof"]
        run = self.start_and_hang("10,2000", command)
        os.killpg(run.pid, signal.SIGINT)
        printed = self.assert_ended(run, signal.SIGINT)
        self.assertIn("wrong: pitfall-cpu-asum-as-sum on f32 sum", printed)
        self.assertRegex(printed, r"stopped early, after \d+% of the battery, with \d failures? so")
        self.assertNotIn("passed", printed)

    def test_a_kill(self):
        output = self.folder / "out.csv"
        output.write_text("earlier results\n")
        run = self.start_and_hang("10,1000,2000")
        kept = self.folder / "out.csv.kept-1"
        self.wait_until(
            run, lambda: kept.exists() and output.exists() and len(read_rows(output)) == 2
        )
        run.kill()
        self.assertIn(kept.name, self.assert_ended(run, signal.SIGKILL))
        self.assert_rows_kept()
        self.assertEqual(kept.read_text(), "earlier results\n")

    def test_old_files_are_kept_until_a_run_is_whole(self):
        output = self.folder / "out.csv"
        output.write_text("earlier results\n")
        expected = {}
        for name in "out.csv.kept-1", "out.csv.kept-2":
            expected[name] = output.read_text()
            run = self.start_and_hang("10,1000,2000")
            os.killpg(run.pid, signal.SIGINT)
            self.assertRegex(self.assert_ended(run, signal.SIGINT), f"is partial.*/{name}\n")
            self.assert_rows_kept()
            kept = {path.name: path.read_text() for path in self.folder.glob("out.csv.*")}
            self.assertEqual(kept, expected)
        self.reducebench("run", "--suite=quick", "--backend=cpu", "--sizes=10", "-o", "out.csv")
        self.assertEqual({row["partial"] for row in read_rows(output)}, {"no"})
        self.assertEqual(list(self.folder.glob("out.csv*")), [output])

    def test_a_background_job_that_is_interrupted_leaves_no_lock(self):
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as a shell starts one
        self.addCleanup(signal.signal, signal.SIGINT, usual)
        run = self.start_and_hang("10,1000,2000")
        os.killpg(run.pid, signal.SIGINT)
        self.assert_ended(run, signal.SIGINT)
        self.assertEqual([path.name for path in self.folder.glob("out.csv*")], ["out.csv"])

    def test_ctrl_c_before_any_row_leaves_the_old_file(self):
        (self.folder / "out.csv").write_text("earlier results\n")
        run = self.start_and_hang("2000")
        os.killpg(run.pid, signal.SIGINT)
        self.assert_ended(run, signal.SIGINT)
        self.assertEqual((self.folder / "out.csv").read_text(), "earlier results\n")


if __name__ == "__main__":
    main()
