// Calls each of the library's kernels on more than 2^32 bytes, with nothing else for a sanitizer to
// spend time on. It prints the name of each regime that passes. Arguments choose among them.
#include "library_support.cuh"

#include <algorithm>
#include <numeric>
#include <reducebench/onepass.cuh>
#include <string>

namespace {

using Op = rb::Sum<uint8_t>;
using Total = Op::Output;

// Elements are 1 up to here and 2 beyond, so an index that wraps changes the answer.
constexpr int64_t wrap = int64_t{1} << 32;

enum class Call : uint8_t { reduce, ragged, scan };

struct Regime {
    const char *name;
    Call call;
    int64_t rows, columns;
    unsigned axes;
};

const Regime regimes[] = {
    {"whole", Call::reduce, 1031, 4198403, 3},       {"long-rows", Call::reduce, 1031, 4198403, 2},
    {"columns", Call::reduce, 1031, 4198400, 1},     {"short-rows", Call::reduce, 4198403, 1031, 2},
    {"boxes", Call::reduce, 1031, 4198403, 1},       {"ragged", Call::ragged, 4198403, 1031, 2},
    {"scan-segments", Call::scan, 4198403, 1031, 2}, {"scan-links", Call::scan, 1031, 4198403, 3},
    {"scan-columns", Call::scan, 4198403, 1031, 1},
};

Total sum_of(const Array<Total> &results) {
    const vector<Total> values = results.read();
    return std::accumulate(values.begin(), values.end(), Total{0});
}

// The total of `length` elements, `stride` apart, that end with the last of n.
Total last_total(int64_t n, int64_t length, int64_t stride) {
    return length + std::min(length, (n - 1 - wrap) / stride + 1);
}

void check(const Regime &regime) {
    const auto [name, call, rows, columns, axes] = regime;
    const int64_t n = rows * columns;
    size_t free_bytes = 0;
    size_t all_bytes = 0;
    CHECK(cudaMemGetInfo(&free_bytes, &all_bytes));
    if (free_bytes < n * (call == Call::scan ? 2 + sizeof(Total) : 2)) {
        printf("%s needs more memory\n", name);
        return;
    }
    const Array<uint8_t> input(n);
    CHECK(cudaMemset(input.data, 1, wrap));
    CHECK(cudaMemset(input.data + wrap, 2, n - wrap));
    const rb::Tensor tensor = rb::Tensor{2, axes, {rows, columns}}.dense();
    const int64_t length = (tensor.has_axis(0) ? rows : 1) * (tensor.has_axis(1) ? columns : 1);
    const Array<Total> results(call == Call::scan ? n : n / length);
    const rb::Results<Total> to = {results.data};
    if (call == Call::scan) {
        on_garbage([&](void *scratch, size_t &bytes) {
            return rb::onepass::scan_axis<Op>(scratch, bytes, input.data, to, tensor);
        });
        Total last = 0;
        CHECK(cudaMemcpy(&last, results.data + n - 1, sizeof last, cudaMemcpyDeviceToHost));
        EXPECT(last == last_total(n, length, tensor.has_axis(1) ? 1 : columns));
    } else if (call == Call::ragged) {
        vector<int64_t> starts(rows + 1, n);
        for (int64_t row = 0; row < rows; row++) {
            starts[row] = row * columns + row * row % columns;
        }
        const Array<int64_t> offsets(starts);
        on_garbage([&](void *scratch, size_t &bytes) {
            return rb::onepass::reduce_ragged<Op>(scratch, bytes, input.data, to, n, offsets.data,
                                                  static_cast<int64_t>(results.count));
        });
    } else {
        on_garbage(
            [&](void *scratch, size_t &bytes) {
                return rb::onepass::reduce_axes<Op>(scratch, bytes, input.data, to, tensor);
            },
            false);
    }
    EXPECT(call == Call::scan || sum_of(results) == last_total(n, n, 1));
    puts(name);
    fflush(stdout);
}

} // namespace

int main(int argc, char **argv) {
    const vector<std::string> chosen(argv + 1, argv + argc);
    for (const Regime &regime : regimes) {
        if (chosen.empty() || std::count(chosen.begin(), chosen.end(), regime.name) != 0) {
            check(regime);
        }
    }
}
