// From a call by key to a template instance.
#pragma once

#include <cstring>
#include <reducebench/device/keyed/shape.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/indexing.h>

namespace rb {

constexpr unsigned keyed_ops = RB_BIT(RB_SUM) | RB_BIT(RB_MEAN) | RB_EXTREMES | RB_BIT(RB_COUNT);

template <class Operator, class KeyType>
struct KeyedJob : Job<Operator> {
    using Key = KeyType;
    static constexpr bool is_histogram = std::is_same_v<Operator, Histogram>;
    const Key *keys;
    Keyed shape;
    int64_t outputs;
};

// The axes before the reduced one, and those after it, must each have one stride between them.
inline const char *describe_keyed(const rb_case *what, Keyed &shape) {
    const rb_keyed_layout layout = rb_keyed_layout_of(what);
    shape = {layout.positions, what->bins, layout.width, layout.outer};
    if (layout.is_dense) {
        return nullptr;
    }
    const rb_tensor *tensor = what->tensor;
    int64_t *stride = &shape.column_stride;
    int64_t merged = 1;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        if (tensor->axes == RB_BIT(axis)) {
            shape.position_stride = tensor->strides[axis];
            stride = &shape.outer_stride;
            merged = 1;
        } else if (merged == 1 && tensor->extents[axis] != 1) {
            *stride = tensor->strides[axis];
            merged = tensor->extents[axis];
        } else if (tensor->extents[axis] == 1 || tensor->strides[axis] == merged * *stride) {
            merged *= tensor->extents[axis];
        } else {
            return "the axes on one side of the keyed one have no single stride";
        }
    }
    return nullptr;
}

// Calls visit(KeyedJob<Op, Key>). A histogram's Op is rb::Histogram, and Ops must have RB_COUNT.
template <unsigned Types, unsigned Ops, class Visit>
const char *dispatch_keyed(const rb_call *call, Visit visit) {
    const rb_case *what = call->what;
    Keyed shape;
    if (const char *declined = describe_keyed(what, shape)) {
        return declined;
    }
    if (what->bins > INT32_MAX) {
        return "it takes up to 2^31 - 1 bins";
    }
    return dispatch<Types, Ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        using T = typename Op::Input;
        const auto with_keys = [&](auto plain, auto key) {
            using Key = decltype(key);
            return reason(visit(KeyedJob<typename decltype(plain)::Op, Key>{
                plain, static_cast<const Key *>(call->keys), shape, what->outputs}));
        };
        if constexpr (std::is_same_v<Op, Count<T>> && std::is_integral_v<T>) {
            if (strcmp(what->operation, "histogram") == 0) {
                return with_keys(
                    Job<Histogram>{nullptr, job.n, job.results, job.scratch, job.stream},
                    std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>{});
            }
        }
        return what->key_type == RB_I64 ? with_keys(job, int64_t{}) : with_keys(job, int32_t{});
    });
}

} // namespace rb
