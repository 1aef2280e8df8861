from harness import ProgramTest, main_on_gpu
from operator_checks import OperatorChecks


class OnGpu(OperatorChecks, ProgramTest):
    backend = "cuda"
    keeps_order, reorders = "shared-tree", "cub"


if __name__ == "__main__":
    main_on_gpu()
