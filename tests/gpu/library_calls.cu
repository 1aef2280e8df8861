// Makes the library's reductions in the ways that the benchmark doesn't: on scratch full
// of garbage, on two streams at once, with one scratch for different calls, and straight after the
// kernel that writes the input. It prints nothing if all is well.
#include "library_support.cuh"

#include <cmath>
#include <cuda_fp8.h>
#include <numeric>
#include <reducebench/exact.cuh>
#include <reducebench/onepass.cuh>

namespace {

void whole_arrays() {
    constexpr int n = 1 << 20;
    const Array<uint16_t> thousands(vector<uint16_t>(n, 1000));
    const Array<uint64_t> total(1);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::sum(scratch, bytes, thousands.data, total.data, n);
    });
    EXPECT(total.read()[0] == uint64_t{1000} * n);

    // This is built with --use_fast_math, which must not cost `exact` its subnormals.
    vector<float> values(n, 0x1p-149F);
    values.front() = 1e30F;
    values.back() = -1e30F;
    const Array<float> tiny(values);
    const Array<float> sum(1);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::exact::sum(scratch, bytes, tiny.data, sum.data, n);
    });
    EXPECT(sum.read()[0] == 0x1.ffffcp-130F);
}

struct MeanAndCount {
    using Input = int;
    struct State {
        int64_t total, count;
    };
    using Output = rb::Several<double, int>;
    static RB_INLINE State identity() { return {0, 0}; }
    static RB_INLINE State lift(int x, int64_t /*index*/) { return {x, 1}; }
    static RB_INLINE State combine(State a, State b) {
        return {a.total + b.total, a.count + b.count};
    }
    static RB_INLINE Output finish(State all) {
        return {static_cast<double>(all.total) / static_cast<double>(all.count),
                {static_cast<int>(all.count)}};
    }
};

void fixed_rows(int n, int length) {
    const vector<int> values = residues(n);
    vector<double> means;
    vector<int> counts;
    for (int start = 0; start < n; start += length) {
        counts.push_back(std::min(length, n - start));
        const auto row = values.begin() + start;
        means.push_back(std::accumulate(row, row + counts.back(), 0.0) / counts.back());
    }
    const Array<int> input(values);
    const Array<double> mean(means.size());
    const Array<int> count(means.size());
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::reduce_rows<MeanAndCount>(scratch, bytes, input.data,
                                                      {{mean.data, {count.data}}}, n, length);
    });
    EXPECT(mean.read() == means && count.read() == counts);
}

void ragged_rows() {
    constexpr int n = 300007;
    vector<int> values = residues(n);
    values[3] = 200;
    values[250000] = 300;
    values[n - 1] = 400;
    const Array<int> input(values);
    const Array<int64_t> offsets(vector<int64_t>{0, 10, 10, n - 1, n});
    const Array<int> largest(4);
    const Array<int64_t> index(4);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::reduce_ragged<rb::ArgMax<int>>(
            scratch, bytes, input.data, {largest.data, index.data}, n, offsets.data, 4);
    });
    EXPECT(largest.read() == vector<int>({200, INT32_MIN, 300, 400}));
    EXPECT(index.read() == vector<int64_t>({3, -1, 249990, 0}));
}

// The index is a factor too, so that a wrong one shows.
struct WeightedDot : rb::Sum<int64_t> {
    using Input = int;
    using SecondInput = int;
    static RB_INLINE State lift(int x, int y, int64_t index) { return index * x * y; }
};

void two_arrays(int n, int shift) {
    const vector<int> values = residues(n + shift);
    int64_t expected = 0;
    for (int i = 0; i < n; i++) {
        expected += int64_t{i} * values[i] * values[i + shift];
    }
    const Array<int> input(values);
    const Array<int64_t> dots(2);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::reduce_pairs<WeightedDot>(scratch, bytes, input.data,
                                                      input.data + shift, {dots.data}, n);
    });
    const Array<char> memory(1 << 16);
    rb::ReduceScratch scratch;
    CHECK(scratch.zero(memory.data, memory.count));
    CHECK(rb::onepass::reduce_pairs_with<WeightedDot>(scratch, input.data, input.data + shift,
                                                      {dots.data + 1}, n));
    EXPECT(dots.read() == vector<int64_t>(2, expected));

    const Array<int64_t> offsets(vector<int64_t>{0, 0, n});
    on_garbage([&](void *ragged_scratch, size_t &bytes) {
        return rb::onepass::reduce_ragged<WeightedDot>(
            ragged_scratch, bytes, input.data, input.data + shift, {dots.data}, n, offsets.data, 2);
    });
    EXPECT(dots.read() == vector<int64_t>({0, expected}));
}

// The factors tell the inputs apart.
template <class Third>
struct Mixture : rb::Sum<int64_t> {
    using Input = int;
    using OtherInputs = rb::Several<int, Third>;
    static RB_INLINE State lift(int x, int y, Third z, int64_t index) {
        return index * x + int64_t{1000} * y * z + z;
    }
};

template <class Third>
void three_arrays(int rows, int length, int shift) {
    using Op = Mixture<Third>;
    const int n = rows * length;
    const vector<int> values = residues(n + 2 * shift);
    const vector<Third> thirds(values.rbegin(), values.rend());
    const Array<int> first(values);
    const Array<Third> third(thirds);
    const rb::Inputs<Op> inputs = {first.data, first.data + shift, third.data + 2 * shift};
    vector<int64_t> starts = {0};
    vector<int64_t> totals(rows);
    int64_t whole = 0;
    for (int i = 0; i < n; i++) {
        whole += Op::lift(values[i], values[i + shift], thirds[i + 2 * shift], i);
        totals[i / length] +=
            Op::lift(values[i], values[i + shift], thirds[i + 2 * shift], i % length);
    }
    for (int row = 1; row <= rows; row++) {
        starts.push_back(int64_t{row} * length);
    }
    const Array<int64_t> offsets(starts);
    const auto gives = [](const vector<int64_t> &due, auto call) {
        const Array<int64_t> got(due.size());
        on_garbage([&](void *scratch, size_t &bytes) { return call(scratch, bytes, got.data); });
        return got.read() == due;
    };
    EXPECT(gives({whole}, [&](void *scratch, size_t &bytes, int64_t *to) {
        return rb::onepass::reduce<Op>(scratch, bytes, inputs, {to}, n);
    }));
    EXPECT(gives(totals, [&](void *scratch, size_t &bytes, int64_t *to) {
        return rb::onepass::reduce_ragged<Op>(scratch, bytes, inputs, {to}, n, offsets.data, rows);
    }));
    if constexpr (rb::Inputs<Op>::have_one_size) {
        EXPECT(gives(totals, [&](void *scratch, size_t &bytes, int64_t *to) {
            return rb::onepass::reduce_axes<Op>(scratch, bytes, inputs, {to},
                                                rb::Tensor{2, 1 << 1, {rows, length}}.dense());
        }));
    }
}

// One long row, which is read in vectors: `common` everywhere, but for one larger element.
template <class T, class Stored = T>
void element_type(Stored common, Stored larger, rb::Total<T> sum) {
    constexpr int n = 10001;
    vector<Stored> values(n, common);
    values[n / 2 + 1] = larger;
    const Array<Stored> stored(values);
    const Array<rb::Total<T>> total(1);
    const Array<Stored> largest(1);
    const auto *input = reinterpret_cast<const T *>(stored.data);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::reduce_rows<rb::Sum<T>>(scratch, bytes, input, {total.data}, n, n);
    });
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::reduce_rows<rb::Max<T>>(scratch, bytes, input,
                                                    {reinterpret_cast<T *>(largest.data)}, n, n);
    });
    EXPECT(total.read()[0] == sum && largest.read()[0] == larger);
}

// Lets the next kernel start before anything is written, which is the worst that it can meet.
__global__ void fill(float *to, int64_t n, float value) {
    rb::grid_dependency_sync();
    for (int64_t i = rb::thread_in_grid(); i < n; i += rb::threads_in_grid()) {
        to[i] = value;
    }
}

struct Lane {
    static constexpr int calls = 200;
    static constexpr int64_t longest = 1 << 22;
    cudaStream_t stream = nullptr;
    Array<float> input{longest};
    Array<float> sums{calls};
    Array<char> memory{1 << 20};
    Array<float> dirty{1 << 18};
    rb::ReduceScratch zeroed;
    vector<float> expected;

    Lane() {
        CHECK(cudaStreamCreate(&stream));
        CHECK(zeroed.zero(memory.data, memory.count, stream));
    }

    void enqueue(int seed) {
        const int64_t n = (longest >> seed % 23) - seed % 2;
        const auto value = static_cast<float>(1 + seed % 3);
        const bool is_exact = seed % 5 >= 3;
        float *sum = sums.data + expected.size();
        CHECK(rb::launch_overlapped<fill>(16, 256, 0, stream, input.data, n, value));
        if (seed % 7 < 4) {
            CHECK(is_exact ? rb::exact::sum_with(zeroed, input.data, sum, n, stream)
                           : rb::onepass::sum_with(zeroed, input.data, sum, n, stream));
        } else {
            size_t bytes = dirty.count * sizeof(float);
            CHECK(rb::launch_overlapped<fill>(16, 256, 0, stream, dirty.data, dirty.count, 0.1F));
            CHECK(is_exact ? rb::exact::sum(dirty.data, bytes, input.data, sum, n, stream)
                           : rb::onepass::sum(dirty.data, bytes, input.data, sum, n, stream));
        }
        expected.push_back(value * static_cast<float>(n));
    }

    void check_results() const {
        EXPECT(sums.read() == expected);
        EXPECT(memory.read() == vector<char>(memory.count));
    }
};

void two_streams() {
    Lane first;
    Lane second;
    for (int call = 0; call < Lane::calls; call++) {
        first.enqueue(call);
        second.enqueue(call + 1);
    }
    first.check_results();
    second.check_results();
}

} // namespace

int main() {
    whole_arrays();
    for (const int length : {2, 100, 5000, 400000}) {
        fixed_rows(1000003, length);
    }
    ragged_rows();
    two_arrays(1000003, 4);
    two_arrays(1000003, 1);
    two_arrays(3, 4);
    for (const int shift : {4, 1}) {
        three_arrays<int>(3, 100003, shift);
        three_arrays<int>(50000, 5, shift);
        three_arrays<int8_t>(1000, 301, shift);
    }
    element_type<bool, uint8_t>(0, 1, 1);
    element_type<uint8_t>(uint8_t{127}, uint8_t{200}, 1270200);
    element_type<int16_t>(int16_t{-30000}, int16_t{5}, -299999995);
    element_type<uint32_t>(1U, 0xffffffffU, 9999);
    element_type<unsigned long long>(1ULL, ~0ULL, 9999);
    element_type<__nv_fp8_e4m3, uint8_t>(0xb8, 0x7e, -10000 + 448); // -1 and 448
    element_type<__nv_fp8_e5m2, uint8_t>(0xbc, 0x7c, INFINITY);     // -1 and infinity
    two_streams();
}
