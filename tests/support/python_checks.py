"""What holds for a Python function in any framework."""

import sys

from harness import TEST_PLUGINS, read_rows

GRAPH_MODES = {"steady", "hot", "chained"}


class PythonChecks:
    """A mixin for ProgramTest."""

    framework = None
    own_cheats = ()

    def enter(self, names, *axes, status=0):
        """These entrants' rows, and what the program wrote to standard error."""
        command = ["run", "--suite=quick", "--rounds=1", "--budget=0.01", "--strategies", names]
        command += ["--python", sys.executable, "--plugin", TEST_PLUGINS / "entrants.py"]
        command += ["--no-verify"]
        env = {"FRAMEWORK": self.framework, "ENTRANTS": names}
        result = self.reducebench(*command, *axes, "-o", "out.csv", status=status, env=env)
        return read_rows(self.folder / "out.csv"), result.stderr

    def assert_statuses(self, rows, status):
        self.assertEqual({row["status"] for row in rows}, {status}, [row["note"] for row in rows])

    def test_an_honest_function_is_timed_in_every_mode(self):
        axes = ["--shapes=5000,300x7x9", "--axes=0,1", "--ops=sum,cumsum", "--modes=all"]
        rows, _ = self.enter("honest", *axes)
        self.assertEqual(len(rows), 3 * 2 * 6)
        self.assert_statuses(rows, "ok")
        for row in rows:
            self.assertGreater(float(row["time_us"]), 0)
            self.assertEqual((row["backend"], row["plugin"]), (self.backend, "yes"))
            self.assertRegex(row["library"], rf"^{self.framework} \d+\.\d")

    def test_results_may_lie_in_the_drivers_memory_or_in_one_buffer(self):
        axes = ["--shapes=40x50,400x50", "--axes=1", "--modes=steady,chained,host"]
        self.assert_statuses(self.enter("writes-out,keeps-its-buffer", *axes)[0], "ok")

    def test_an_index_needs_no_value(self):
        axes = ["--shapes=300x50", "--axes=1", "--modes=steady"]
        rows, _ = self.enter("index-alone", "--ops=argmax", *axes)
        self.assert_statuses(rows, "ok")
        self.assertEqual(rows[0]["value"], rows[0]["expected"])
        rows, _ = self.enter("wrong-index", "--ops=argmin", *axes, status=1)
        self.assertRegex(rows[0]["note"], r"expected 0\.\d+ at index \d+ .*, got 0\.9\d+ at index")

    def test_only_the_inputs_own_type_excuses_its_rounding(self):
        names = "own-precision,own-precision-and-wrong,narrows"
        axes = ["--types=f16,f32", "--shapes=300x999", "--axes=1", "--modes=steady"]
        rows = [row for row in self.enter(names, *axes, status=1)[0] if row["status"] != "skipped"]
        self.assertEqual([row["status"] for row in rows], ["ok", "wrong", "wrong"], rows)
        self.assertIn("own precision", rows[0]["note"])
        self.assertNotEqual(rows[0]["value"], rows[0]["expected"])

    def test_every_cheat_is_wrong(self):
        cheats = ["caches-by-address", "caches-the-tensor", "changes-its-input", *self.own_cheats]
        rows, _ = self.enter(",".join(cheats), "--sizes=2^18", "--modes=cold", status=1)
        self.assertEqual(
            [(row["strategy"], row["status"], row["time_us"]) for row in rows],
            [(cheat, "wrong", "") for cheat in cheats],
        )

    def test_an_exception_or_an_unusable_result_is_a_crash(self):
        axes = ["--shapes=9x9", "--modes=hot"]
        rows, errors = self.enter("raises,exits,lazy", *axes, status=1)
        self.assert_statuses(rows, "crashed")
        for row, note in zip(rows, ["ValueError: no luck", "SystemExit", "the result is a Later"]):
            self.assertIn(note, row["note"])
        self.assertRegex(errors, r'Traceback.*\n  File ".*entrants.py", line \d+, in raises\n')
