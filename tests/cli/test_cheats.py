from cheat_checks import CheatChecks
from harness import ProgramTest, main


class OnCpu(CheatChecks, ProgramTest):
    source = "cheat.c"
    own_cheats = ("works-on-a-thread",)

    def test_a_few_kept_rows_or_prefixes_are_caught(self):
        shapes = ["--segments=3", "--segments=4096", "--ops=cumsum"]
        self.assert_caught([("keeps-a-part", "--sizes=2^18", shape) for shape in shapes])
        for shape in shapes:
            self.assertEqual(self.run_cheat("none", "--sizes=2^18", "--modes=all", shape)[0], 0)


if __name__ == "__main__":
    main()
