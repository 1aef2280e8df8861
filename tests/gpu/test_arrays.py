from array_checks import RowChecks, ScanChecks, WholeArrayChecks
from harness import ProgramTest, main_on_gpu


class OnGpu(WholeArrayChecks, RowChecks, ScanChecks, ProgramTest):
    backend = "cuda"


if __name__ == "__main__":
    main_on_gpu()
