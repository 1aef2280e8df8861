// How scans are cut into tiles, for seeded random shapes, on the host. It prints what fails.
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <random>
#include <reducebench/device/scan/plan.cuh>

#define EXPECT(holds)                                                                              \
    ((holds) ? 0                                                                                   \
             : printf("%zu bytes, %" PRId64 "x%" PRId64 "x%" PRId64 ": %s\n", sizeof(T), segments, \
                      length, width, #holds))

namespace {

namespace scans = rb::onepass::scans;

constexpr rb::Gpu hopper = {132, 90, 227 * 1024 - 128};
constexpr rb::Gpu turing = {40, 75, 64 * 1024 - 128};

template <class T>
void check(const rb::Gpu &gpu, int64_t segments, int64_t length, int64_t width) {
    scans::Plan plan{};
    EXPECT(scans::Planner<rb::Sum<T>>({segments * length, length, width}, gpu, {}).plan(plan) ==
           nullptr);
    const scans::Tiling &tiling = plan.tiling;
    EXPECT(int64_t{tiling.strips.value} * tiling.strip_width >=
           width + std::max(tiling.halo - 1, 0));
    EXPECT(tiling.chain_length > 1 ? int64_t{tiling.chain_length} * tiling.tile_height >= length
                                   : tiling.tile_height % length == 0);
    EXPECT(tiling.groups * static_cast<int>(tiling.items.value) >= tiling.tile_height);
    EXPECT(tiling.groups * static_cast<int>(tiling.columns.value) <= plan.launch.block ||
           (tiling.groups == 1 && tiling.chain_length == 1));
    const size_t input_bytes = segments * length * width * sizeof(T);
    EXPECT(gpu.architecture < 90 ||
           plan.scratch_bytes <= std::max<size_t>(input_bytes / 100, 1 << 20));
}

template <class T>
void random_shapes() {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a test repeats
    const auto part_of = [&](double whole) {
        return std::pow(whole, static_cast<double>(random() % 1000) / 999.0);
    };
    for (int trial = 0; trial < 20000; trial++) {
        const double n = part_of(0x1p35);
        const double length = part_of(n);
        const double width = part_of(n / length);
        check<T>(trial % 4 == 0 ? turing : hopper, std::llround(n / length / width),
                 std::llround(length), std::llround(width));
    }
}

} // namespace

int main() {
    random_shapes<uint8_t>();
    random_shapes<int16_t>();
    random_shapes<__half>();
    random_shapes<float>();
    random_shapes<double>();
}
