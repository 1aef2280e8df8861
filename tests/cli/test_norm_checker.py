"""As test_checker.py, for the family of softmaxes and norms."""

import test_checker
from harness import ROOT, main


class Norms(test_checker.Reductions):
    published = ROOT / "results/checker/cpu/norms.csv"
    sample, page = "f16:groupnorm-backward", "docs/norms.md"
    seed = 2


if __name__ == "__main__":
    main()
