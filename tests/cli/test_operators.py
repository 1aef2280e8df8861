from harness import ProgramTest, main
from operator_checks import OperatorChecks


class OnCpu(OperatorChecks, ProgramTest):
    keeps_order, reorders = "cpu-serial", "cpu-simd"


if __name__ == "__main__":
    main()
