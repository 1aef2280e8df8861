from array_checks import RowChecks, ScanChecks, TensorChecks, WholeArrayChecks
from harness import ProgramTest, main


class OnCpu(WholeArrayChecks, RowChecks, ScanChecks, TensorChecks, ProgramTest):
    pass


if __name__ == "__main__":
    main()
