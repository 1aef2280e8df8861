"""NumPy's baseline, on the shapes that have calls of their own."""

from baseline_checks import BY_KEY, BaselineChecks
from harness import ProgramTest, main


class WithNumPy(BaselineChecks, ProgramTest):
    framework = "numpy"
    types = "f32 i8"
    by_key = {"numpy": BY_KEY}
    cases = (
        ("70001", "0", "sum asum mean meanvar count"),
        ("3x70001", "1", "sum meanvar dot"),
        ("3000x7", "0", "sum min max minmax absmax logsumexp any all count"),
        ("3000x7", "1", "sum max any count"),
        ("130x130", "1", "sum sumsq dot"),
        ("5x3x41x41", "0 2 3", "sum mean"),
    )


if __name__ == "__main__":
    main()
