from cheat_checks import CheatChecks
from harness import ProgramTest, main_on_gpu


class OnGpu(CheatChecks, ProgramTest):
    backend = "cuda"
    source = "cheat.cu"
    own_cheats = ("starts-early", "ends-late", "claims-to-wait")

    def test_another_stream_is_fair_if_it_forks_and_joins(self):
        status, rows = self.run_cheat("forks-and-joins", "--sizes=2^18", "--modes=all")
        self.assertEqual((status, {row["status"] for row in rows}), (0, {"ok"}))

    def test_faults_that_a_suite_hides_fail_the_battery(self):
        runs = [("drops-tail", "--ops=sum"), ("loses-negative-nan", "--ops=max")]
        for job, (status, rows) in self.run_seeded([(*run, "--modes=hot") for run in runs]):
            with self.subTest(job):
                self.assertEqual((status, {row["battery"] for row in rows}), (1, {"failed"}))


if __name__ == "__main__":
    main_on_gpu()
