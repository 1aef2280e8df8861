from harness import ProgramTest, main
from verify_checks import VerifyChecks


class OnCpu(VerifyChecks, ProgramTest):
    pitfall_prefix = "pitfall-cpu-"
    template = "cpu.c"


if __name__ == "__main__":
    main()
