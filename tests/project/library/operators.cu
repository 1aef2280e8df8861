// The element types, the operator concept and the choice of kernel, run on the host. It prints what
// fails.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuda_fp8.h>
#include <reducebench/device/whole/tiles.cuh>
#include <reducebench/operators.cuh>
#include <reducebench/types.h>

#define EXPECT(holds) ((holds) ? 0 : printf("%s: %s\n", __PRETTY_FUNCTION__, #holds))

namespace {

template <class Op>
typename Op::Output repeated(typename Op::Input element, int times) {
    auto state = Op::identity();
    for (int i = 0; i < times; i++) {
        state = Op::combine(state, Op::lift(element, i));
    }
    typename Op::Output result{};
    rb::store_result<Op>({&result}, 0, state);
    return result;
}

// The driver and the library each state what a type's sums are.
template <class T>
void agrees_with_the_driver(rb_type type) {
    const rb_type sum = rb_result_type(type, RB_SUM);
    const rb_type_class of_sum = rb_type_info_of(sum).type_class;
    EXPECT(sizeof(T) == rb_type_size(type) && sizeof(rb::Total<T>) == rb_type_size(sum));
    EXPECT(std::is_unsigned_v<rb::Total<T>> == (of_sum == RB_CLASS_UNSIGNED));
    EXPECT(std::is_floating_point_v<rb::Total<T>> == (of_sum == RB_CLASS_FLOAT));

    const auto least = rb::Element<T>::widen(repeated<rb::Min<T>>({}, 0));
    const auto greatest = rb::Element<T>::widen(repeated<rb::Max<T>>({}, 0));
    EXPECT(least == rb::Element<T>::highest && greatest == rb::Element<T>::lowest);
    EXPECT(std::isinf(least) == (rb_type_info_of(type).type_class == RB_CLASS_FLOAT));

    // Every value of a narrow type lies between those two, and is its own max.
    const unsigned values = std::is_same_v<T, bool> ? 2 : sizeof(T) <= 2 ? 1U << 8 * sizeof(T) : 1;
    for (uint64_t bits = 0; bits < values; bits++) {
        T element;
        memcpy(static_cast<void *>(&element), &bits, sizeof element);
        const auto value = rb::Element<T>::widen(element);
        const auto max = rb::Element<T>::widen(repeated<rb::Max<T>>(element, 2));
        EXPECT(std::isnan(value) ? std::isnan(max)
                                 : max == value && greatest <= value && value <= least);
    }
}

void sums() {
    EXPECT(repeated<rb::Sum<uint16_t>>(1000, 1 << 20) == 1048576000);
    EXPECT(repeated<rb::SumSq<uint16_t>>(65535, 2) == 8589672450);
    EXPECT(repeated<rb::Asum<int16_t>>(-32768, 3) == 98304);
    EXPECT(repeated<rb::Asum<uint8_t>>(255, 3) == 765);
    EXPECT(repeated<rb::Sum<bool>>(true, 300) == 300);
    EXPECT(repeated<rb::Asum<uint32_t>>(0x80000001, 3) == 0x80000003);
    EXPECT(repeated<rb::Sum<long long>>(-5, 3) == -15);
    EXPECT(repeated<rb::Sum<__nv_fp8_e4m3>>(__nv_fp8_e4m3(1.5F), 1000) == 1500);
}

void any_byte_but_0_is_true() {
    const unsigned char bytes[] = {0, 1, 2, 128, 255};
    int64_t total = 0;
    for (size_t i = 0; i < sizeof bytes; i++) {
        total += rb::Sum<bool>::lift(rb::stored(reinterpret_cast<const bool *>(bytes))[i]);
    }
    EXPECT(total == 4);
}

struct Norm : rb::SumSq<float> {
    static RB_INLINE float finish(float squares) { return sqrtf(squares); }
};

struct Negated : rb::Sum<int> {
    static RB_INLINE void store(rb::Results<int> to, int64_t i, int total) { to.value[i] = -total; }
};

struct Thrice {
    using State = int;
    using Output = rb::Several<int, double, int8_t>;
    static RB_INLINE Output finish(int x) { return {x, {x / 2.0, {-1}}}; }
};

void ways_to_finish() {
    EXPECT(repeated<Norm>(3, 4) == 6);
    EXPECT(repeated<Negated>(3, 4) == -12);

    int whole[2] = {};
    double half[2] = {};
    int8_t flag[2] = {};
    rb::store_result<Thrice>({{whole, {half, {flag}}}}, 1, 5);
    EXPECT(whole[0] == 0 && whole[1] == 5 && half[1] == 2.5 && flag[1] == -1);

    int64_t index[2] = {};
    rb::ArgMax<int>::store({whole, index}, 1, {7, 9});
    EXPECT(whole[1] == 7 && index[1] == 9);
}

// It would load 16 bytes from before the input, and off their boundary.
void no_long_step_without_a_vector() {
    alignas(128) const double line[32] = {};
    const rb_launch launch = {512, 1, 16};
    const int loads = 2 * rb::loads_in_flight;
    EXPECT(!rb::Tiles<double>(line + 2, 5, launch).is_one_step(launch, loads));
    EXPECT(!rb::Tiles<double>(line, 0, launch).is_one_step(launch, loads));
    EXPECT(rb::Tiles<double>(line + 2, 16, launch).is_one_step(launch, loads));
}

struct ScaledProduct : rb::Sum<int> {
    using OtherInputs = rb::Several<bool, int16_t>;
    static RB_INLINE int lift(int x, bool y, int16_t z, int64_t index) {
        return x * static_cast<int>(y) * z + static_cast<int>(index);
    }
};

void inputs_of_three_sizes_move_together() {
    const int x[] = {1, 2, 3};
    const uint8_t y[] = {0, 0, 200};
    const int16_t z[] = {5, 6, 7};
    const rb::Inputs<ScaledProduct> inputs = {x, reinterpret_cast<const bool *>(y), z};
    EXPECT(inputs.lift(1, 100) == 100);
    EXPECT((inputs + 1).lift(1, 100) == 121);
}

} // namespace

int main() {
    inputs_of_three_sizes_move_together();
#define CHECK_TYPE(_, constant, name, of_class, width, precision, sum, storage, T, ...)            \
    agrees_with_the_driver<T>(constant);
    RB_TYPE_TABLE(CHECK_TYPE, )
    sums();
    any_byte_but_0_is_true();
    ways_to_finish();
    no_long_step_without_a_vector();
}
