// Reduces seeded random views with the library: any rank, order of axes, gaps, overlaps, reversals
// and alignment, on scratch full of garbage. It prints nothing if all is well. An argument is the
// number of views.
#include "library_support.cuh"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <reducebench/exact.cuh>
#include <reducebench/onepass.cuh>

namespace {

using Dice = std::mt19937_64;

int64_t roll(Dice &dice, int64_t sides) {
    return static_cast<int64_t>(dice() % sides);
}

struct View {
    rb::Tensor tensor{};
    int64_t origin = 0; // where the element with every index 0 lies
    // The array holds no more than the view spans, so that a sanitizer sees a load beyond it.
    int64_t span = 0;
    int64_t n = 1;
    int64_t outputs = 1;

    View(Dice &dice, int most_bits) {
        tensor.rank = static_cast<int>(roll(dice, rb::max_rank + 1));
        tensor.axes = roll(dice, 1 << tensor.rank);
        choose_extents(dice, int64_t{1} << (most_bits - roll(dice, 3) * roll(dice, 5)));
        tensor = tensor.dense();
        if (roll(dice, 2) == 0) {
            choose_strides(dice);
        }
        origin = roll(dice, 2) * roll(dice, 32);
        span = origin + 1;
        for (int k = 0; k < tensor.rank; k++) {
            const int64_t reach = std::max<int64_t>(tensor.extents[k] - 1, 0) * tensor.strides[k];
            origin -= std::min<int64_t>(reach, 0);
            span += std::abs(reach);
            n *= tensor.extents[k];
            outputs *= tensor.has_axis(k) ? 1 : tensor.extents[k];
        }
    }

    // Calls visit(result, index, place in the array) for every element, in order of index.
    template <class Visit>
    void each(Visit visit) const {
        for (int64_t i = 0; i < n; i++) {
            int64_t place = origin;
            int64_t position[2] = {};
            int64_t weight[2] = {1, 1};
            for (int64_t k = tensor.rank - 1, rest = i; k >= 0; rest /= tensor.extents[k--]) {
                const int kind = tensor.has_axis(static_cast<int>(k)) ? 1 : 0;
                place += rest % tensor.extents[k] * tensor.strides[k];
                position[kind] += rest % tensor.extents[k] * weight[kind];
                weight[kind] *= tensor.extents[k];
            }
            visit(position[0], position[1], place);
        }
    }

  private:
    void choose_extents(Dice &dice, int64_t left) {
        for (int k = 0; k < tensor.rank; k++) {
            const double part =
                k + 1 == tensor.rank ? 1 : static_cast<double>(roll(dice, 70)) / 100;
            const auto near = static_cast<int64_t>(std::pow(left, part));
            const int64_t extent = near > 8 && roll(dice, 2) == 0 ? near / 8 * 8 : near;
            tensor.extents[k] = roll(dice, 200) == 0 ? 0 : extent;
            left /= extent;
        }
        std::shuffle(tensor.extents, tensor.extents + tensor.rank, dice);
    }

    void choose_strides(Dice &dice) {
        int order[rb::max_rank];
        std::iota(order, order + rb::max_rank, 0);
        std::shuffle(order, order + roll(dice, 2) * tensor.rank, dice);
        int64_t step = 1;
        for (int i = tensor.rank - 1; i >= 0; i--) {
            const int64_t odd[] = {2 * step, step + 3, -step, 0, (step + 1) / 2};
            const int64_t choice = roll(dice, 12);
            const int64_t stride = choice < 5 ? odd[choice] : step;
            tensor.strides[order[i]] = stride;
            step = std::max(step, std::abs(stride) * tensor.extents[order[i]]);
        }
    }
};

template <class T>
vector<T> small_numbers(Dice &dice, int64_t count) {
    vector<T> values(count);
    std::generate(values.begin(), values.end(), [&] { return static_cast<T>(roll(dice, 100)); });
    return values;
}

template <class Op>
void against_a_loop(Dice &dice, int most_bits) {
    using T = typename Op::Input;
    using Output = typename Op::Output;
    const View view(dice, most_bits);
    const int64_t shift = roll(dice, 2) * roll(dice, 8);
    const vector<T> x = small_numbers<T>(dice, view.span);
    const vector<T> y = small_numbers<T>(dice, rb::input_count<Op> == 2 ? view.span + shift : 1);
    vector<typename Op::State> states(view.outputs, Op::identity());
    view.each([&](int64_t result, int64_t index, int64_t place) {
        if constexpr (rb::input_count<Op> == 2) {
            states[result] =
                Op::combine(states[result], Op::lift(x[place], y[place + shift], index));
        } else {
            states[result] = Op::combine(states[result], Op::lift(x[place], index));
        }
    });
    // Each has one more, which must stay as it is.
    const Array<Output> values(view.outputs + 1);
    const Array<int64_t> indices(view.outputs + 1);
    vector<Output> right_values = values.read();
    vector<int64_t> right_indices = indices.read();
    for (int64_t i = 0; i < view.outputs; i++) {
        rb::store_result<Op>({right_values.data(), right_indices.data()}, i, states[i]);
    }
    const Array<T> first(x);
    const Array<T> second(y);
    on_garbage(
        [&](void *scratch, size_t &bytes) {
            if constexpr (rb::input_count<Op> == 2) {
                return rb::onepass::reduce_axes<Op>(scratch, bytes, first.data + view.origin,
                                                    second.data + view.origin + shift,
                                                    {values.data}, view.tensor);
            } else {
                return rb::onepass::reduce_axes<Op>(scratch, bytes, first.data + view.origin,
                                                    {values.data, indices.data}, view.tensor);
            }
        },
        rb::input_count<Op> == 2);
    EXPECT(values.read() == right_values);
    EXPECT(indices.read() == right_indices);
}

// Whole numbers of up to 107 bits, which two doubles can't add and a 128-bit integer can.
template <class Float>
void exact_sums(Dice &dice) {
    const View view(dice, 17);
    const int64_t range = 1 + roll(dice, 85);
    vector<Float> x(view.span);
    for (Float &value : x) {
        value = std::ldexp(static_cast<Float>(roll(dice, 1 << 24) - (1 << 23)),
                           static_cast<int>(roll(dice, range)));
    }
    vector<__int128_t> sums(view.outputs);
    view.each([&](int64_t result, int64_t /*index*/, int64_t place) {
        sums[result] += static_cast<__int128_t>(x[place]);
    });
    const Array<Float> input(x);
    const Array<Float> output(view.outputs);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::exact::reduce_axes<rb::Sum<Float>>(scratch, bytes, input.data + view.origin,
                                                      output.data, view.tensor);
    });
    EXPECT(output.read() == vector<Float>(sums.begin(), sums.end()));
}

// The first of a column is far from the others, whose distances from it overflow.
void moments_of_huge_values(const vector<float> &column, float mean, float variance) {
    const rb::Tensor shape = {1, 1, {static_cast<int64_t>(column.size())}, {2}};
    vector<float> spaced;
    for (const float value : column) {
        spaced.insert(spaced.end(), 2, value);
    }
    const Array<float> input(spaced);
    const Array<float> results(2);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::reduce_axes<rb::MeanVar<float>>(
            scratch, bytes, input.data, {{results.data, {results.data + 1}}}, shape);
    });
    const vector<float> got = results.read();
    EXPECT(std::abs(got[0] - mean) <= 1e-6 * std::abs(column[0]));
    EXPECT(got[1] == variance || std::abs(got[1] / variance - 1) < 1e-6);
}

} // namespace

int main(int count, char **arguments) {
    const int64_t views = count > 1 ? strtoll(arguments[1], nullptr, 10) : 100;
    for (int64_t seed = 0; seed < views; seed++) {
        Dice dice(seed);
        // A few are long enough for a block to take several boxes.
        const int most_bits = seed % 25 == 24 ? 24 : 19;
        against_a_loop<rb::Sum<uint8_t>>(dice, most_bits);
        against_a_loop<rb::ArgMax<int16_t>>(dice, most_bits);
        against_a_loop<rb::Dot<int>>(dice, most_bits);
        exact_sums<float>(dice);
        exact_sums<double>(dice);
    }
    moments_of_huge_values({-3e38F, 0, 0, 0}, -7.5e37F, INFINITY);
    moments_of_huge_values({1e38F, 1, 1, 1, 1, 1, 1, 1}, 1.25e37F, INFINITY);
    moments_of_huge_values({2e38F, -2e38F}, 0, INFINITY);
    moments_of_huge_values({1e19F, 0, 0, 0, 0, 0, 0, 0}, 1.25e18F, 1.09375e37F);
    size_t bytes = 0;
    for (const rb::Tensor &bad : {rb::Tensor{9}, {1, 2, {4}, {1}}, {1, 1, {-4}, {1}}}) {
        EXPECT(rb::onepass::reduce_axes<rb::Sum<uint8_t>>(nullptr, bytes, nullptr, {}, bad) ==
               cudaErrorInvalidValue);
    }
}
