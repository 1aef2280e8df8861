from classic_cases import ClassicCases, GiantCases
from harness import ProgramTest, main


class OnCpu(ClassicCases, GiantCases, ProgramTest):
    one_accumulator = "cpu-serial"
    giant_strategies = "cpu-simd"
    giant_type = "i8"  # 2 GiB, where f32 would take 8


if __name__ == "__main__":
    main()
