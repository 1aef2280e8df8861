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

    def test_cheats_are_caught_along_any_axes(self):
        tensors = [
            ("--shapes=512x512", "--axes=0"),
            ("--shapes=8x32768", "--axes=0", "--ops=max"),
            ("--shapes=16x512x32", "--axes=0+2"),
            ("--shapes=512x512", "--axes=0", "--ops=cumsum"),
            ("--sizes=2^18", "--segments=ragged-100", "--ops=cumsum"),
        ]
        rounding = [("rounds-terms", *axes) for axes in tensors if "--ops=max" not in axes]
        self.assert_caught([("keeps-a-part", *axes) for axes in tensors] + rounding)
        for axes in tensors:
            self.assertEqual(self.run_cheat("none", *axes, "--modes=all")[0], 0)


if __name__ == "__main__":
    main()
