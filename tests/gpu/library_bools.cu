// Every kernel takes any byte of a bool but 0 as true. It prints nothing if all is well.
#include "library_support.cuh"

#include <random>
#include <reducebench/onepass.cuh>

namespace {

constexpr int64_t n = 1 << 25;
constexpr int shift = 16; // of a second input

// A user's operator gets only true and false too.
struct SumOfPlaces : rb::Sum<int64_t> {
    using Input = bool;
    static RB_INLINE State lift(bool x, int64_t index) { return x * index; }
};

// Random bytes, in stretches that are mixed, all true and all false.
vector<uint8_t> some_bytes() {
    std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed)
    vector<uint8_t> bytes(n + shift);
    for (size_t i = 0; i < bytes.size(); i++) {
        const size_t kind = i / 10000 % 3;
        const bool is_true = kind == 0 ? random() % 4 != 0 : kind == 1;
        bytes[i] = is_true ? 1 + random() % 255 : 0;
    }
    return bytes;
}

template <class Op>
class Case {
  public:
    using Output = typename Op::Output;
    using Written = std::conditional_t<std::is_same_v<Output, bool>, uint8_t, Output>;

    Case(const vector<uint8_t> &host, const Array<uint8_t> &device, int offset)
        : bytes(host.data() + offset), x(reinterpret_cast<const bool *>(device.data) + offset) {}

    // Along the middle axis, whose elements are `gap` times as far apart as in a dense tensor.
    void tensor(int64_t outer, int64_t length, int64_t inner, int64_t gap = 1) const {
        const rb::Tensor shape = {
            3, 1 << 1, {outer, length, inner}, {length * inner * gap, inner * gap, 1}};
        const auto walk = [&](auto visit) {
            for (int64_t o = 0; o < outer * inner; o++) {
                auto state = Op::identity();
                for (int64_t i = 0; i < length; i++) {
                    const int64_t row = o / inner * length + i;
                    state = Op::combine(state, lift(row * inner * gap + o % inner, i));
                    visit(o, row * inner + o % inner, state);
                }
            }
        };
        States totals(outer * inner);
        walk([&](int64_t output, int64_t /*element*/, auto state) { totals[output] = state; });
        check(totals, [&](void *scratch, size_t &size, rb::Results<Output> to) {
            if constexpr (rb::input_count<Op> == 2) {
                return rb::onepass::reduce_axes<Op>(scratch, size, x, x + shift, to, shape);
            } else {
                return rb::onepass::reduce_axes<Op>(scratch, size, x, to, shape);
            }
        });
        if constexpr (std::is_same_v<Op, rb::Sum<bool>>) {
            States prefixes(outer * length * inner);
            walk([&](int64_t /*output*/, int64_t i, auto state) { prefixes[i] = state; });
            check(prefixes, [&](void *scratch, size_t &size, rb::Results<Output> to) {
                return rb::onepass::scan_axis<Op>(scratch, size, x, to, shape);
            });
        }
    }

    void ragged(const vector<int64_t> &starts) const {
        const Array<int64_t> offsets(starts);
        const auto rows = static_cast<int64_t>(starts.size()) - 1;
        States totals;
        for (int64_t row = 0; row < rows; row++) {
            totals.push_back(total(starts[row], starts[row + 1]));
        }
        check(totals, [&](void *scratch, size_t &size, rb::Results<Output> to) {
            if constexpr (rb::input_count<Op> == 2) {
                return rb::onepass::reduce_ragged<Op>(scratch, size, x, x + shift, to,
                                                      starts.back(), offsets.data, rows);
            } else {
                return rb::onepass::reduce_ragged<Op>(scratch, size, x, to, starts.back(),
                                                      offsets.data, rows);
            }
        });
    }

    void pairs(int64_t count) const {
        check({total(0, count)}, [&](void *scratch, size_t &size, rb::Results<Output> to) {
            return rb::onepass::reduce_pairs<Op>(scratch, size, x, x + shift, to, count);
        });
    }

  private:
    using States = vector<typename Op::State>;
    const uint8_t *bytes;
    const bool *x;

    auto lift(int64_t at, int64_t index) const {
        if constexpr (rb::input_count<Op> == 2) {
            return Op::lift(bytes[at] != 0, bytes[at + shift] != 0, index);
        } else {
            return Op::lift(bytes[at] != 0, index);
        }
    }

    auto total(int64_t begin, int64_t end) const {
        auto state = Op::identity();
        for (int64_t i = begin; i < end; i++) {
            state = Op::combine(state, lift(i, i - begin));
        }
        return state;
    }

    template <class Call>
    static void check(const States &states, Call call) {
        const Array<Written> values(states.size());
        const Array<int64_t> indices(vector<int64_t>(states.size()));
        const rb::Results<Output> to = {reinterpret_cast<Output *>(values.data), indices.data};
        on_garbage([&](void *scratch, size_t &size) { return call(scratch, size, to); }, false);
        vector<Written> due(states.size());
        vector<int64_t> due_indices(states.size());
        for (size_t i = 0; i < states.size(); i++) {
            rb::store_result<Op>({reinterpret_cast<Output *>(due.data()), due_indices.data()},
                                 static_cast<int64_t>(i), states[i]);
        }
        EXPECT(values.read() == due && indices.read() == due_indices);
    }
};

template <class Op>
void every_kernel(const vector<uint8_t> &host, const Array<uint8_t> &device) {
    for (const int offset : {0, 3}) {
        const Case<Op> one(host, device, offset);
        for (const int64_t length : {2, 7, 100, 5000, 100003}) {
            one.tensor(1, length, 1);
            one.tensor(300000 / length, length, 1);
            one.tensor(300000 / length, length, 1, 2);
            one.tensor(2, length, 3);
        }
        one.tensor(1, 1001, 256);
        one.tensor(3, 50, 1001);
        one.tensor(100, 40, 64, 2);
        one.ragged({0, 1, 1, 10, 12000, 13000, 25000, 300001});
        if constexpr (rb::input_count<Op> == 2) {
            one.pairs(100003);
        }
    }
    Case<Op>(host, device, 0).tensor(1, n, 1);
}

} // namespace

int main() {
    const vector<uint8_t> host = some_bytes();
    const Array<uint8_t> device(host);
    every_kernel<rb::Sum<bool>>(host, device);
    every_kernel<rb::Min<bool>>(host, device);
    every_kernel<rb::ArgMax<bool>>(host, device);
    Case<rb::ArgMin<bool>>(host, device, 3).ragged({0, 1, 1, 10, 12000, 13000, 25000, 300001});
    every_kernel<rb::Dot<bool>>(host, device);
    every_kernel<SumOfPlaces>(host, device);
}
