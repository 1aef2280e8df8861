"""--search-for: slow settings go early, and the winner's time is a fresh one."""

from harness import TEST_PLUGINS, ProgramTest, main, read_rows

PACED = ["--plugin", TEST_PLUGINS / "paced.c", "--strategies=cpu-serial", "--sizes=100,200"]
ROUNDS = 7  # more than any case gets in the search itself


def rounds(row):
    return len(row["round_us"].split())


class Search(ProgramTest):
    def search(self, *arguments, seconds=600, status=0, env=None):
        command = ["run", "--backend=cpu", "--modes=hot", f"--rounds={ROUNDS}", "--budget=0.03"]
        command += [*PACED, f"--search-for={seconds}", "--no-verify", *arguments, "-o", "out.csv"]
        self.printed = self.reducebench(*command, status=status, env=env).stdout
        return read_rows(self.folder / "out.csv")

    def winners(self, rows):
        timed = [row for row in rows if row["strategy"] == "paced" and row["status"] == "ok"]
        return [
            min((row for row in timed if row["n"] == n), key=lambda row: float(row["time_us"]))
            for n in ("100", "200")
        ]

    def assert_fresh_winner(self, rows):
        found = [(row["params"], rounds(row), row["note"]) for row in self.winners(rows)]
        self.assertEqual(found, 2 * [("STEP=3", ROUNDS, "")])

    def test_losers_keep_their_few_rounds_and_the_winner_gets_all(self):
        rows = self.search()
        self.assert_fresh_winner(rows)
        self.assertEqual([row["status"] for row in rows], 26 * ["ok"])
        dropped = [row for row in rows if "dropped from the search" in row["note"]]
        self.assertGreaterEqual(len(dropped), 2 * 9)
        self.assertLess(max(map(rounds, dropped)), ROUNDS)
        self.assertEqual({rounds(row) for row in rows if row not in dropped}, {ROUNDS})
        self.assertIn("The search tried 24 of 24 cases", self.printed)
        self.assertIn("and 8 more variants of paced", self.printed)
        self.assertRegex(self.printed, r"(?m)^  100 +STEP=3 ")

    def test_a_lucky_leader_is_overturned(self):
        self.assert_fresh_winner(self.search(env={"LUCKY": "7"}))
        self.assertTrue((self.folder / "luck-is-spent").exists())

    def test_a_variant_that_is_wrong_at_one_size_leads_at_none(self):
        rows = self.search(status=1, env={"WRONG": "7"})
        wrong = [row for row in rows if row["params"] == "STEP=7"]
        self.assertEqual([row["status"] for row in wrong], ["ok", "wrong"])
        self.assert_fresh_winner([row for row in rows if row not in wrong])

    def test_out_of_time_every_size_has_tried_the_same_settings(self):
        rows = self.search(seconds=0.001)
        untried = [row for row in rows if row["status"] == "skipped"]
        self.assertEqual(len(untried), 2 * 4)
        self.assertEqual(len({row["params"] for row in untried}), 4)
        self.assertIn("--search-for", untried[0]["note"])
        self.assertIn("tried 16 of 24 cases", self.printed)
        self.assertEqual([rounds(row) for row in self.winners(rows)], [ROUNDS, ROUNDS])

    def test_few_settings_are_simply_measured(self):
        rows = self.search("--param=STEP=2,3")
        self.assertEqual([rounds(row) for row in rows], 6 * [ROUNDS])
        self.assertIn("Nothing to search", self.printed)

    def test_mistakes_are_named(self):
        for seconds in "0", "-1", "soon", "nan":
            self.assert_refused("run", f"--search-for={seconds}", naming="--search-for: ")
        self.assert_refused("run", "--search-for=1", "--profile", naming="--profile")


if __name__ == "__main__":
    main()
