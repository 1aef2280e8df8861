// Reductions by key against a host reference, by each method and on hard keys and values. It prints
// only failures. Arguments: `small`, for the sanitizers; `giant`, for 2^32 elements in one bin.
#include "library_support.cuh"

#include <cmath>
#include <random>
#include <reducebench/keyed.cuh>
#include <string>

namespace {

using rb::Histogram;
using rb::Keyed;
using rb::onepass::keyed::Method;

enum class Keys { uniform, hot, skewed, sorted, one, outside, count };
enum class Values { plain, scaled_by_bin, any_exponent, cancelling, special, count };

// NOLINTNEXTLINE(bugprone-random-generator-seed,bugprone-throwing-static-initialization)
std::mt19937_64 generator(25);
int failures = 0;

int64_t below(int64_t limit) {
    return static_cast<int64_t>(generator() % limit);
}

double fraction() {
    return static_cast<double>(generator() >> 11) * 0x1p-53;
}

int64_t up_to(int64_t limit) {
    return static_cast<int64_t>(std::pow(static_cast<double>(limit) + 1, fraction()));
}

template <class Key>
Key make_key(Keys kind, int64_t position, const Keyed &shape) {
    const int64_t any = below(shape.bins);
    const int64_t far[] = {-1, shape.bins, INT32_MIN, any + (int64_t{1} << 32), INT64_MIN + any};
    switch (kind) {
    case Keys::hot: return static_cast<Key>(below(2) == 0 ? any : shape.bins / 3);
    case Keys::skewed: return static_cast<Key>(up_to(shape.bins) * 7919 % shape.bins);
    case Keys::sorted: return static_cast<Key>(position * shape.bins / shape.positions / 16 * 16);
    case Keys::one: return static_cast<Key>(shape.bins - 1);
    case Keys::outside: return static_cast<Key>(below(2) == 0 ? any : far[below(5)]);
    default: return static_cast<Key>(any);
    }
}

double make_number(Values kind, int64_t key, int least_exponent, int most_exponent) {
    const double x = below(8) == 0 ? 0 : 2 * fraction() - 0.8;
    const double specials[] = {HUGE_VAL, -HUGE_VAL, std::nan(""), -0.0};
    switch (kind) {
    case Values::scaled_by_bin:
        return std::ldexp(x,
                          key % 4 == 3 ? least_exponent + 9 : static_cast<int>(key % 4) * 60 - 60);
    case Values::any_exponent:
        return std::ldexp(x, least_exponent +
                                 static_cast<int>(below(most_exponent - least_exponent - 30)));
    case Values::cancelling: return below(2) == 0 ? 1e4 + x : -1e4 + x;
    case Values::special:
        return key % 3 == 0 && below(50) == 0 ? specials[below(key % 2 == 0 ? 4 : 1)] : x;
    default: return x;
    }
}

template <class T>
T make_value(Values kind, int64_t key) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(below(4) == 0 ? 0 : generator());
    } else {
        using Float = rb::Comparable<T>;
        using Limits = std::numeric_limits<Float>;
        return rb::Element<T>::narrow(static_cast<Float>(
            make_number(kind, key, Limits::min_exponent - Limits::digits, Limits::max_exponent)));
    }
}

template <class T>
long double number(T x) {
    return static_cast<long double>(rb::Element<T>::widen(x));
}

template <class Op>
constexpr bool is_mean = std::is_same_v<Op, rb::Mean<typename Op::Input>>;

// What a bin should hold. Float sums are kept in long double, with the sum of their magnitudes.
template <class Op>
struct Reference {
    static constexpr bool rounds =
        is_mean<Op> || (rb::is_addition<Op> && std::is_floating_point_v<typename Op::Output>);
    typename Op::State state = Op::identity();
    long double sum = 0, magnitudes = 0, count = 0;

    // NOLINTNEXTLINE(modernize-use-equals-default): that one is for the device too
    Reference() {}

    void take(typename Op::Input x) {
        state = Op::combine(state, Op::lift(x, 0));
        sum += number(x);
        magnitudes += std::fabs(number(x));
        count++;
    }

    bool allows(typename Op::Output result) const {
        const long double divisor = is_mean<Op> ? count : 1;
        const long double due = rounds ? sum / divisor : number(Op::finish(state));
        long double tolerance = 0;
        if constexpr (rounds) {
            using Limits = std::numeric_limits<typename Op::Output>;
            tolerance = 8 * magnitudes / divisor * Limits::epsilon() +
                        (is_mean<Op> ? 2 * Limits::denorm_min() : 0);
        }
        const long double got = number(result);
        return std::isnan(due)
                   ? std::isnan(got)
                   : got == due || (std::isfinite(due) && std::fabs(got - due) <= tolerance);
    }
};

template <>
struct Reference<Histogram> {
    int64_t count = 0;

    void take(unsigned char /*none*/) { count++; }
    bool allows(int64_t result) const { return result == count; }
};

// Runs a call directly, and then from a graph on used scratch. Both must give the same bits.
template <class Output, class Call>
vector<Output> run_twice(int64_t outputs, int offset, Call call) {
    size_t bytes = 0;
    CHECK(call(nullptr, bytes, nullptr, nullptr));
    const Array<char> scratch(bytes);
    const Array<Output> first(offset + outputs);
    const Array<Output> second(offset + outputs);
    CHECK(call(scratch.data, bytes, first.data + offset, nullptr));
    CHECK(cudaDeviceSynchronize());
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK(call(scratch.data, bytes, second.data + offset, stream));
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CHECK(cudaGraphLaunch(executable, stream));
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaStreamDestroy(stream));
    const vector<Output> results = first.read();
    const void *bits = results.data();
    if (memcmp(bits, second.read().data(), results.size() * sizeof(Output)) != 0) {
        printf("the bits changed\n");
        failures++;
    }
    return {results.begin() + offset, results.end()};
}

template <class Op, class Key>
void check(const char *name, const rb::Gpu &gpu, Method method, const Keyed &shape, Keys key_kind,
           Values value_kind, int offset) {
    using T = typename Op::Input;
    const int64_t reach = std::max<int64_t>(0, shape.positions - 1) * shape.position_stride;
    const int64_t origin = offset + std::max<int64_t>(0, -reach);
    vector<Key> keys(offset + shape.positions);
    vector<T> values(offset + std::abs(reach) + (shape.outer - 1) * shape.outer_stride +
                     (shape.width - 1) * shape.column_stride + 1);
    vector<Reference<Op>> due(shape.outer * shape.bins * shape.width);
    for (int64_t position = 0; position < shape.positions; position++) {
        keys[offset + position] = make_key<Key>(key_kind, position, shape);
        const int64_t key = keys[offset + position];
        for (int64_t i = 0; i < shape.outer * shape.width; i++) {
            const int64_t outer = i / shape.width;
            const int64_t column = i % shape.width;
            const T x = make_value<T>(value_kind, key & 0xffff);
            values[origin + outer * shape.outer_stride + position * shape.position_stride +
                   column * shape.column_stride] = x;
            if (key >= 0 && key < shape.bins) {
                due[(outer * shape.bins + key) * shape.width + column].take(x);
            }
        }
    }
    const Array<Key> device_keys(keys);
    const Array<T> device_values(values);
    const int before = failures;
    const auto results = run_twice<typename Op::Output>(
        static_cast<int64_t>(due.size()), offset,
        [&](void *scratch, size_t &bytes, typename Op::Output *output, cudaStream_t stream) {
            return rb::onepass::keyed::reduce_on<Op>(
                gpu, method, scratch, bytes, device_values.data + origin, device_keys.data + offset,
                output, shape, stream);
        });
    for (size_t i = 0; i < due.size() && failures == before; i++) {
        if (!due[i].allows(results[i])) {
            printf("result %zu is %Lg\n", i, number(results[i]));
            failures++;
        }
    }
    if (failures != before) {
        printf("  %s, method %d, %d processors, %ldx%ldx%ld, %ld bins, keys %d, values %d, offset "
               "%d\n",
               name, static_cast<int>(method), gpu.processors, shape.outer, shape.positions,
               shape.width, shape.bins, static_cast<int>(key_kind), static_cast<int>(value_kind),
               offset);
    }
}

Keyed random_shape(Method method, bool has_values, int64_t elements) {
    const int64_t widths[] = {1, 1, up_to(20), 8 * up_to(method == Method::partition ? 32 : 160)};
    const int64_t width = has_values ? widths[below(4)] : 1;
    const int64_t outer = has_values && below(4) == 0 ? up_to(5) : 1;
    const int64_t most = std::max<int64_t>(1, elements / width / outer);
    const int64_t positions = below(4) == 0 ? up_to(most) : most - below(most / 2 + 1);
    const int64_t bins = up_to(method == Method::direct ? most : 2 * most);
    switch (has_values ? below(8) : -1) {
    case 0: return {positions, bins, width, outer, 1, width + 8};
    case 1: return {positions, bins, width, outer, positions, 1, positions * width};
    case 2: return {positions, bins, width, outer, 1, -width, positions * width};
    default: return {positions, bins, width, outer};
    }
}

// Half of the cases are planned for a small GPU, where small inputs take every path.
template <class Op, class Key>
void check_all(const char *name, const rb::Gpu &real, int cases, int64_t elements) {
    using K = rb::onepass::keyed::Terms<Op>;
    vector<Method> methods;
    if (!std::is_void_v<typename K::Cells>) {
        methods = {Method::direct, Method::partition, Method::scatter};
    }
    if (K::has_values) {
        methods.push_back(Method::gather);
    }
    for (const Method method : methods) {
        for (int i = 0; i < cases; i++) {
            const rb::Gpu small = {static_cast<int16_t>(up_to(5)), real.architecture, 64 << 10};
            check<Op, Key>(name, below(2) == 0 ? real : small, method,
                           random_shape(method, K::has_values, elements),
                           static_cast<Keys>(i % static_cast<int>(Keys::count)),
                           static_cast<Values>(i % static_cast<int>(Values::count)),
                           below(4) == 0 ? 1 : 0);
        }
    }
    check<Op, Key>(name, real, Method::fastest, {0, 3}, Keys::uniform, Values::plain, 0);
}

void check_public_calls() {
    const Array<float> values(vector<float>{1e30F, 1, 5, -1e30F, 7});
    const Array<int> keys(vector<int>{0, 2, 2, 0, 3});
    const Array<float> sums(3);
    const Array<int64_t> counts(3);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::sum_by_key(scratch, bytes, values.data, keys.data, sums.data, {5, 3});
    });
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::histogram(scratch, bytes, keys.data, counts.data, 5, 3);
    });
    EXPECT((sums.read() == vector<float>{0, 0, 6}));
    EXPECT((counts.read() == vector<int64_t>{2, 0, 2}));
    size_t bytes = 0;
    for (const int64_t bins : {int64_t{-1}, int64_t{1} << 31}) {
        EXPECT(rb::onepass::histogram(nullptr, bytes, keys.data, counts.data, 5, bins) ==
               cudaErrorInvalidValue);
    }
}

// Every key is 1, and so is every value.
void check_giant() {
    constexpr int64_t n = (int64_t{1} << 32) + (1 << 20);
    size_t free_bytes = 0;
    size_t all_bytes = 0;
    CHECK(cudaMemGetInfo(&free_bytes, &all_bytes));
    if (free_bytes < n + (1 << 28)) {
        printf("needs more memory\n");
        return;
    }
    const Array<uint8_t> keys(n);
    CHECK(cudaMemset(keys.data, 1, n));
    const Array<float> one(vector<float>{1});
    const Array<int64_t> counts(2);
    const Array<float> sums(2);
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::histogram(scratch, bytes, keys.data, counts.data, n, 2);
    });
    on_garbage([&](void *scratch, size_t &bytes) {
        return rb::onepass::sum_by_key(scratch, bytes, one.data, keys.data, sums.data,
                                       {n, 2, 1, 1, 0});
    });
    EXPECT((counts.read() == vector<int64_t>{0, n}));
    EXPECT((sums.read() == vector<float>{0, n}));
}

} // namespace

int main(int argc, char **argv) {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    const std::string size = argc > 1 ? argv[1] : "";
    if (size == "giant") {
        check_giant();
        return 0;
    }
    rb::Gpu gpu{};
    CHECK(rb::find_gpu<rb::detail::write_zeros<unsigned>>(gpu));
    const int cases = size == "small" ? 1 : 12;
    const int64_t elements = size == "small" ? 40000 : 200000;
    check_public_calls();
    check_all<rb::Sum<float>, int32_t>("f32 sum", gpu, 6 * cases, elements);
    check_all<rb::Sum<double>, int64_t>("f64 sum", gpu, 3 * cases, elements);
    check_all<rb::Sum<__nv_bfloat16>, int64_t>("bf16 sum", gpu, cases, elements);
    check_all<rb::Sum<int8_t>, int32_t>("i8 sum", gpu, cases, elements);
    check_all<rb::Mean<float>, int32_t>("f32 mean", gpu, 2 * cases, elements);
    check_all<rb::Mean<int64_t>, int32_t>("i64 mean", gpu, cases, elements);
    check_all<rb::Max<float>, int32_t>("f32 max", gpu, cases, elements);
    check_all<rb::Min<double>, int32_t>("f64 min", gpu, cases, elements);
    check_all<rb::Min<int16_t>, int16_t>("i16 min", gpu, cases, elements);
    check_all<rb::Count<__half>, int32_t>("f16 count", gpu, cases, elements);
    check_all<rb::AbsMax<float>, int32_t>("f32 absmax", gpu, cases, elements);
    check_all<Histogram, uint8_t>("u8 histogram", gpu, cases, elements);
    check_all<Histogram, int32_t>("i32 histogram", gpu, cases, elements);
    // More partitions than one pass has, and more tiles than one list of segments.
    const rb::Gpu small = {2, gpu.architecture, 64 << 10};
    check<rb::Sum<float>, int32_t>("passes", small, Method::partition, {elements, 2500000},
                                   Keys::skewed, Values::plain, 0);
    if (size != "small") {
        check<rb::Sum<float>, int32_t>("tiles", small, Method::partition, {9000000, 20000},
                                       Keys::hot, Values::scaled_by_bin, 0);
    }
    return failures == 0 ? 0 : 1;
}
