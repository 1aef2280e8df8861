// One operation of capi.h, for one type.
#include "capi.h"
#include "dlpack.cuh"
#include "keyed.cuh"
#include "norms.cuh"
#include "operations.cuh"
#include "runtime.cuh"

#include <cuda_fp8.h>

#ifndef RB_LIB_OPERATION
#define RB_LIB_OPERATION sum
#define RB_LIB_TYPE f32
#endif

namespace rb::capi {
namespace {

template <class T>
constexpr const char *name_of = nullptr;
template <>
[[maybe_unused]] constexpr const char *name_of<AnyKey> = "key";

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name types
#define DECLARE_TYPE(name, T)                                                                      \
    using type_##name = T;                                                                         \
    template <>                                                                                    \
    [[maybe_unused]] constexpr const char *name_of<T> = #name;
#define DECLARE_OPERATION(name, Struct)                                                            \
    template <class T>                                                                             \
    using operation_##name = Struct;
#define PASTE_INSTANCE(operation, type) operation_##operation<type_##type>
// NOLINTEND(bugprone-macro-parentheses)
#define INSTANCE(operation, type) PASTE_INSTANCE(operation, type)

RB_LIB_TYPES(DECLARE_TYPE)
RB_LIB_OPERATIONS(DECLARE_OPERATION)
using Operation = INSTANCE(RB_LIB_OPERATION, RB_LIB_TYPE);

template <class In = Operation::InputTypes, class Out = Operation::OutputTypes>
struct Signature;
template <class... In, class... Out>
struct Signature<Several<In...>, Several<Out...>> {
    static constexpr int inputs = sizeof...(In);
    static constexpr int operands = inputs + sizeof...(Out);
    static constexpr const char *types[operands] = {name_of<In>..., name_of<Out>...};
};

} // namespace
} // namespace rb::capi

using rb::capi::Operation, rb::capi::Signature;

int rb_lib_input_count() {
    return Signature<>::inputs;
}

const char *rb_lib_operand_type(int operand) {
    return operand >= 0 && operand < Signature<>::operands ? Signature<>::types[operand] : nullptr;
}

Failure rb_lib_call(const rb_lib_problem *problem, void *const *operands, void *scratch,
                    size_t scratch_bytes, size_t *needed_bytes, void *stream) {
    static_assert(RB_LIB_MAX_RANK == rb::max_rank);
    rb::capi::Problem shape = {{problem->rank, problem->axes, {}, {}},
                               problem->bins,
                               problem->key_bytes,
                               problem->output_strides,
                               problem->groups,
                               problem->ignore_index,
                               problem->eps};
    std::copy_n(problem->extents, rb::max_rank, shape.extents);
    std::copy_n(problem->strides, rb::max_rank, shape.strides);
    if (!shape.is_valid()) {
        return "the rank, an axis or an extent is out of range";
    }
    return failure_of(on_device(problem->device, [&] {
        // Null scratch would ask for the size. That takes as long as planning a launch, so it comes
        // only after a refusal.
        static char no_scratch;
        size_t bytes = scratch != nullptr ? scratch_bytes : 0;
        auto *const on = static_cast<cudaStream_t>(stream);
        const cudaError_t error =
            Operation::call(scratch != nullptr ? scratch : &no_scratch, bytes, operands, shape, on);
        // The library asks for one byte where it needs none.
        if (error == cudaErrorInvalidValue &&
            Operation::call(nullptr, bytes, operands, shape, on) == cudaSuccess && bytes > 1) {
            *needed_bytes = bytes;
        }
        return error;
    }));
}
