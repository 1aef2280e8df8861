from harness import ProgramTest, main_on_gpu
from keyed_checks import KeyedChecks


class OnGpu(KeyedChecks, ProgramTest):
    backend = "cuda"
    pitfall = "pitfall-keyed-add"


if __name__ == "__main__":
    main_on_gpu()
