// Which method reduces by key, for seeded random shapes, on the host. It prints what fails.
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <random>
#include <reducebench/keyed.cuh>

#define EXPECT(holds)                                                                              \
    ((holds) ? 0                                                                                   \
             : printf("%s, %" PRId64 "x%" PRId64 "x%" PRId64 ", %" PRId64 " bins: %s\n", name,     \
                      shape.outer, shape.positions, shape.width, shape.bins, #holds))

namespace {

namespace keyed = rb::onepass::keyed;

constexpr rb::Gpu hopper = {132, 90, 227 * 1024};
constexpr rb::Gpu turing = {40, 75, 64 * 1024};

void check(const char *name, const keyed::Sizes &sizes, const rb::Keyed &shape) {
    const keyed::Plan plan(shape, sizes, keyed::Method::fastest);
    EXPECT(plan.method != keyed::Method::fastest);
    EXPECT(sizes.min_words != 0 || plan.method == keyed::Method::gather);
    if (plan.method == keyed::Method::direct) {
        EXPECT(plan.direct.table.bytes() <= sizes.shared_bytes);
        EXPECT(int64_t{plan.direct.ranges} * plan.direct.range >= shape.bins);
        EXPECT(int64_t{plan.direct.tiles} * plan.direct.tile >= shape.width);
    }
    if (plan.method == keyed::Method::scatter) {
        EXPECT(int64_t{plan.scatter.blocks} * plan.scatter.block >=
               shape.outer * shape.positions * shape.width);
        EXPECT(!sizes.is_scaled || shape.positions <= 1 << keyed::fixed_point_terms_log);
    }
    if (plan.method == keyed::Method::direct || plan.method == keyed::Method::scatter) {
        EXPECT(plan.scratch_bytes <= 64 << 20);
    }
}

template <class Op, class Key>
void random_shapes(const char *name) {
    using K = keyed::Terms<Op>;
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a test repeats
    const auto part_of = [&](double whole) {
        return std::llround(std::pow(whole, static_cast<double>(random() % 1000) / 999.0));
    };
    for (int trial = 0; trial < 5000; trial++) {
        const int64_t width = K::has_values && trial % 2 == 0 ? part_of(0x1p13) : 1;
        const int64_t outer = K::has_values && trial % 5 == 0 ? part_of(0x1p8) : 1;
        const double most = 0x1p30 / static_cast<double>(width * outer);
        const int64_t positions = part_of(most) - 1;
        check(name, keyed::sizes_of<K, Key>(trial % 3 == 0 ? turing : hopper),
              {positions, part_of(most), width, outer});
    }
}

} // namespace

int main() {
    random_shapes<rb::Sum<float>, int32_t>("f32 sum");
    random_shapes<rb::Sum<int8_t>, int64_t>("i8 sum");
    random_shapes<rb::Mean<double>, int32_t>("f64 mean");
    random_shapes<rb::Max<__half>, int64_t>("f16 max");
    random_shapes<rb::AbsMax<float>, int32_t>("f32 absmax");
    random_shapes<rb::Histogram, uint8_t>("u8 histogram");
}
