// Where each row lies, for fixed and ragged rows alike.
#pragma once

#include <algorithm>
#include <cstdint>
#include <reducebench/adapter/sizing.cuh>
#include <reducebench/block/reduce.cuh>
#include <reducebench/operators.cuh>

namespace rb {

// The length of a full row of an RB_ROWS case: at least 1, and no more than the input.
inline int64_t full_row(const rb_case *what) {
    return std::max<int64_t>(1, std::min(what->row_length, what->n));
}

struct Rows {
    const int64_t *offsets; // null for fixed rows
    int64_t length;
    int64_t count;
    int64_t n;

    // Row `count` starts at n, so start(row + 1) ends any row.
    RB_INLINE int64_t start(int64_t row) const {
        if (offsets != nullptr) {
            return offsets[row];
        }
        return row * length < n ? row * length : n;
    }
};

inline Rows rows_of(const rb_call *call) {
    const rb_case *what = call->what;
    return {what->shape == RB_RAGGED ? call->row_offsets : nullptr, full_row(what), what->outputs,
            what->n};
}

// One thread's share of a row that `threads` read together, in coalesced loads.
template <class Op>
__device__ __forceinline__ typename Op::State fold_share(const typename Op::Input *input,
                                                         const Rows &rows, int64_t row, int thread,
                                                         int threads) {
    const int64_t start = rows.start(row);
    const int64_t length = rows.start(row + 1) - start;
    auto state = Op::identity();
    // Loads are issued in batches, so that they wait for memory together.
    constexpr int batch = 4;
#pragma unroll 1
    for (int64_t i = thread; i < length; i += batch * threads) {
        typename Op::Input loaded[batch] = {};
#pragma unroll
        for (int k = 0; k < batch; k++) {
            if (k * threads < length - i) {
                loaded[k] = input[start + i + k * threads];
            }
        }
#pragma unroll
        for (int k = 0; k < batch; k++) {
            if (k * threads < length - i) {
                state = Op::combine(state, Op::lift(loaded[k], i + k * threads));
            }
        }
    }
    return state;
}

} // namespace rb
