// From the driver's inputs to the library's.
#pragma once

#include <algorithm>
#include <reducebench/operators/inputs.cuh>
#include <reducebench/strategy.h>

namespace rb {

// A call that only sizes scratch has none.
template <class Op>
Inputs<Op> inputs_of(const rb_call *call) {
    Inputs<Op> inputs;
    std::copy_n(call->inputs, std::min<int>(call->input_count, input_count<Op>), inputs.arrays);
    return inputs;
}

} // namespace rb
