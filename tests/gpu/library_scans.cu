// Makes the library's scans in the ways that the benchmark doesn't: on scratch full of garbage, on
// any view, and with an operator that shows any element out of order. It prints nothing if all is
// well.
#include "library_support.cuh"

#include <cmath>
#include <numeric>
#include <random>
#include <reducebench/device/scan/scan.cuh>

namespace {

void flat_scans() {
    constexpr int n = 1000003;
    using Sum = rb::Sum<uint8_t>;
    const vector<int> values = residues(n);
    vector<uint64_t> prefixes(values.begin(), values.end());
    std::partial_sum(prefixes.begin(), prefixes.end(), prefixes.begin());
    const Array<uint8_t> input(vector<uint8_t>(values.begin(), values.end()));
    const Array<uint64_t> output(n);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::scan<Sum>(scratch, bytes, input.data, {output.data}, n);
    });
    EXPECT(output.read() == prefixes);

    const Array<char> memory(1 << 20);
    rb::ScanScratch scratch;
    EXPECT(rb::onepass::scan_with<Sum>(scratch, input.data, {output.data}, n) ==
           cudaErrorInvalidValue);
    CHECK(scratch.zero(memory.data, memory.count));
    for (const int length : {n, 5000, n / 2}) {
        const Array<uint64_t> some(length);
        CHECK(rb::onepass::scan_with<Sum>(scratch, input.data, {some.data}, length));
        EXPECT(some.read() == vector<uint64_t>(prefixes.begin(), prefixes.begin() + length));
    }
}

// Composes the maps x -> factor * x + term, whose terms depend on the index.
struct Affine {
    using Input = uint16_t;
    struct State {
        unsigned factor, term;
    };
    using Output = unsigned;
    static RB_INLINE State identity() { return {1, 0}; }
    static RB_INLINE State lift(uint16_t x, int64_t index) {
        return {2U * x + 3, x + static_cast<unsigned>(index)};
    }
    static RB_INLINE State combine(State a, State b) {
        return {a.factor * b.factor, a.term * b.factor + b.term};
    }
    static RB_INLINE Output finish(State map) { return map.term; }
};

// The array holds no more than the view spans, so that a sanitizer sees a load beyond it.
template <class Op>
void along_axis(const rb::Tensor &tensor, int skipped = 0, rb_launch shape = {}) {
    int64_t n = 1;
    int64_t length = 1;
    int64_t width = 1;
    int64_t origin = skipped;
    int64_t span = 1;
    for (int axis = 0; axis < tensor.rank; axis++) {
        const int64_t reach = (tensor.extents[axis] - 1) * tensor.strides[axis];
        origin -= std::min<int64_t>(reach, 0);
        span += std::abs(reach);
        n *= tensor.extents[axis];
        length *= tensor.has_axis(axis) ? tensor.extents[axis] : 1;
        width *= tensor.axes >> axis == 0 ? tensor.extents[axis] : 1;
    }
    const vector<int> numbers = residues(skipped + span);
    const vector<typename Op::Input> values(numbers.begin(), numbers.end());
    vector<typename Op::State> states(n);
    vector<typename Op::Output> expected(n);
    for (int64_t i = 0; i < n; i++) {
        int64_t at = origin;
        for (int64_t axis = tensor.rank - 1, rest = i; axis >= 0; rest /= tensor.extents[axis--]) {
            at += rest % tensor.extents[axis] * tensor.strides[axis];
        }
        const int64_t index = i / width % length;
        states[i] = Op::combine(index == 0 ? Op::identity() : states[i - width],
                                Op::lift(values[at], index));
        expected[i] = Op::finish(states[i]);
    }
    const Array<typename Op::Input> input(values);
    const Array<typename Op::Output> output(n);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::scan_axis<Op>(scratch, bytes, input.data + origin, output.data, tensor,
                                          nullptr, shape);
    });
    EXPECT(output.read() == expected);
}

// Whole segments and chains, each with one column, a few, many, and strips.
template <class Op>
void each_kind_of_tile() {
    const int64_t shapes[][3] = {{999, 7, 1},   {3, 70001, 1}, {50, 33, 3},
                                 {2, 30001, 3}, {9, 20, 45},   {1, 3001, 45},
                                 {3, 2, 3001},  {2, 5, 20003}, {1, 2500, 131}};
    for (const auto &extents : shapes) {
        along_axis<Op>(rb::Tensor{3, 2, {extents[0], extents[1], extents[2]}, {}}.dense(), 1);
    }
}

// Small tiles make deep trees of small tensors.
void random_views(int count) {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a test repeats
    for (int trial = 0; trial < count; trial++) {
        rb::Tensor tensor = {1 + static_cast<int>(random() % 5), 0, {}, {}};
        double left = 30000;
        for (int axis = 0; axis < tensor.rank; axis++) {
            tensor.extents[axis] =
                static_cast<int64_t>(std::pow(left, static_cast<double>(random() % 100) / 99.0));
            left = std::max(1.0, left / static_cast<double>(tensor.extents[axis]));
        }
        std::shuffle(tensor.extents, tensor.extents + tensor.rank, random);
        tensor.axes =
            (random() % 4 == 0 ? 3U : 1U) << random() % tensor.rank & ((1U << tensor.rank) - 1);
        tensor = tensor.dense();
        const int one = static_cast<int>(random() % tensor.rank);
        if (trial % 2 == 1) {
            tensor.strides[one] *= static_cast<int>(random() % 4) - 1;
            std::swap(tensor.extents[0], tensor.extents[one]);
            std::swap(tensor.strides[0], tensor.strides[one]);
        }
        const rb_launch shape = {32 * static_cast<int>(random() % 5), 0,
                                 static_cast<int>(random() % 4)};
        along_axis<Affine>(tensor, static_cast<int>(random() % 9), shape);
    }
}

void refusals() {
    const auto size = [](const rb::Tensor &tensor) {
        size_t bytes = 0;
        return rb::onepass::scan_axis<Affine>(nullptr, bytes, nullptr, {}, tensor.dense());
    };
    EXPECT(size({3, 5, {4, 5, 6}, {}}) == cudaErrorInvalidValue);
    EXPECT(size({2, 4, {4, 5}, {}}) == cudaErrorInvalidValue);
    EXPECT(size({2, 1, {4, -5}, {}}) == cudaErrorInvalidValue);
    CHECK(size({3, 5, {4, 1, 6}, {}}));
    CHECK(size({2, 1, {4, 0}, {}}));
}

void one_scratch_for_any_axis() {
    constexpr int side = 1500;
    const Array<uint8_t> ones(vector<uint8_t>(size_t{side} * side, 1));
    const Array<char> memory(1 << 20);
    rb::ScanScratch scratch;
    CHECK(scratch.zero(memory.data, memory.count));
    for (const unsigned axes : {1, 2, 3, 1}) {
        const Array<uint64_t> counts(ones.count);
        CHECK(rb::onepass::scan_axis_with<rb::Sum<uint8_t>>(scratch, ones.data, {counts.data},
                                                            {2, axes, {side, side}, {side, 1}}));
        EXPECT(counts.read().back() == (axes == 3 ? ones.count : side));
    }
}

} // namespace

int main() {
    flat_scans();
    each_kind_of_tile<Affine>();
    each_kind_of_tile<rb::Sum<int>>();
    random_views(100);
    refusals();
    one_scratch_for_any_axis();
}
