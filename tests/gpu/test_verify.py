from harness import ProgramTest, main_on_gpu
from verify_checks import VerifyChecks


class OnGpu(VerifyChecks, ProgramTest):
    backend = "cuda"
    pitfall_prefix = "pitfall-"
    template = "cuda.cu"


if __name__ == "__main__":
    main_on_gpu()
