from array_checks import RowChecks, ScanChecks, WholeArrayChecks
from harness import ProgramTest, main


class OnCpu(WholeArrayChecks, RowChecks, ScanChecks, ProgramTest):
    pass


if __name__ == "__main__":
    main()
