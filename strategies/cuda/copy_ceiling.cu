// Copies the input to the output, which is the least traffic that a scan can have. With FALLING=1
// it starts at the end, which a writer has left in L2. With STREAMING=1 the lines that it stores
// are the first to be evicted, so the writer's stay.
#include <reducebench/adapter/streaming.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/whole/tiles.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/traffic.h>

namespace {

constexpr int block = 256;

// A thread copies one vector. To keep both sides aligned, the vectors go to the start of the output
// and the peeled bytes after them. Their order does not matter to the time. Results that are
// wider than the elements get that many copies.
template <int Copies>
__global__ void copy(const uint8_t *input, int head, int64_t vectors, int peeled, uint8_t *output,
                     bool descending, bool streaming) {
    rb::grid_dependency_sync();
    const int64_t i =
        int64_t{descending ? gridDim.x - 1 - blockIdx.x : blockIdx.x} * block + threadIdx.x;
    const int64_t body = vectors * rb::vector_bytes;
    const uint8_t byte = i < peeled ? input[i < head ? i : i + body] : 0;
    if (i < vectors) {
        const uint4 vector = reinterpret_cast<const uint4 *>(input + head)[i];
        for (int k = 0; k < Copies; k++) {
            uint4 *to = reinterpret_cast<uint4 *>(output) + k * vectors + i;
            if (streaming) {
                rb::store_streaming(to, vector);
            } else {
                *to = vector;
            }
        }
    }
    if (i < peeled) {
        for (int k = 0; k < Copies; k++) {
            output[Copies * body + k * int64_t{peeled} + i] = byte;
        }
    }
}

struct Operands {
    const uint4 *input;
    int64_t input_vectors, threads;
    uint4 *outputs[RB_MOST_OUTPUTS];
    int64_t output_vectors[RB_MOST_OUTPUTS];
};

// For several operands: a thread reads one vector of each input, and writes one of each output.
__global__ void move_operands(const __grid_constant__ Operands all, bool descending,
                              bool streaming) {
    constexpr int loads_at_once = 3;
    rb::grid_dependency_sync();
    const int64_t i =
        int64_t{descending ? gridDim.x - 1 - blockIdx.x : blockIdx.x} * block + threadIdx.x;
    if (i >= all.threads) {
        return;
    }
    uint4 joined = {};
    for (int64_t first = i; first < all.input_vectors; first += loads_at_once * all.threads) {
        uint4 loaded[loads_at_once];
        for (int k = 0; k < loads_at_once; k++) {
            const int64_t at = first + k * all.threads;
            loaded[k] = at < all.input_vectors ? all.input[at] : uint4{};
        }
        for (const uint4 &v : loaded) {
            joined = {joined.x ^ v.x, joined.y ^ v.y, joined.z ^ v.z, joined.w ^ v.w};
        }
    }
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        for (int64_t at = i; at < all.output_vectors[k]; at += all.threads) {
            if (streaming) {
                rb::store_streaming(all.outputs[k] + at, joined);
            } else {
                all.outputs[k][at] = joined;
            }
        }
    }
}

int64_t bytes_of_elements(const rb_case *what) {
    return what->n * static_cast<int64_t>(rb_type_size(what->type));
}

const char *plan(const rb_case *what, rb_plan *plan) {
    if (rb_parameter(what->parameters, "LOADS") > 0 ||
        rb_parameter(what->parameters, "WAVES") > 0) {
        return "that way is only for reading";
    }
    const rb_traffic bytes = rb_traffic_of(what);
    const bool has_others = rb_has_other_operands(what);
    const int64_t blocks = rb::divide_up(has_others ? bytes_of_elements(what) : bytes.input,
                                         int64_t{block} * rb::vector_bytes);
    plan->bytes_moved = has_others ? rb_bytes_of_operands(what) : bytes.input + bytes.values;
    plan->launch = {.block = block,
                    .grid = static_cast<int>(std::max<int64_t>(1, blocks)),
                    .items = static_cast<int>(rb::vector_bytes / rb_type_size(what->type))};
    return nullptr;
}

template <int Copies>
const char *launch(const rb_call *call, int64_t bytes) {
    const rb::Tiles from(static_cast<const uint8_t *>(call->input), bytes,
                         {block, call->plan->launch.grid, rb::vector_bytes});
    return rb::reason(rb::launch_overlapped<copy<Copies>>(
        call->plan->launch.grid, block, 0, static_cast<cudaStream_t>(call->stream),
        from.body - from.head, from.head, from.vectors, from.peeled,
        static_cast<uint8_t *>(call->output), rb_parameter(call->what->parameters, "FALLING") > 0,
        rb_parameter(call->what->parameters, "STREAMING") > 0));
}

// The bytes short of a vector at either end are left out.
const char *launch_for_operands(const rb_call *call) {
    const rb_case *what = call->what;
    const auto head =
        static_cast<int64_t>(-reinterpret_cast<uintptr_t>(call->input) % rb::vector_bytes);
    Operands all = {reinterpret_cast<const uint4 *>(static_cast<const char *>(call->input) + head),
                    (what->input_bytes - head) / rb::vector_bytes,
                    bytes_of_elements(what) / rb::vector_bytes};
    for (int k = 0; k < call->output_count; k++) {
        all.outputs[k] = static_cast<uint4 *>(call->outputs[k]);
        all.output_vectors[k] = rb_element_output_bytes(what, k) / rb::vector_bytes;
    }
    return rb::reason(rb::launch_overlapped<move_operands>(
        call->plan->launch.grid, block, 0, static_cast<cudaStream_t>(call->stream), all,
        rb_parameter(what->parameters, "FALLING") > 0,
        rb_parameter(what->parameters, "STREAMING") > 0));
}

const char *run(const rb_call *call) {
    if (rb_has_other_operands(call->what)) {
        return launch_for_operands(call);
    }
    const rb_traffic bytes = rb_traffic_of(call->what);
    switch (bytes.values / std::max<int64_t>(bytes.input, 1)) {
    case 2: return launch<2>(call, bytes.input);
    case 4: return launch<4>(call, bytes.input);
    case 8: return launch<8>(call, bytes.input);
    default: return launch<1>(call, bytes.input);
    }
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "copy-ceiling",
    .summary = "the fastest copy of the input to the output",
    .backend = RB_CUDA,
    .flags = RB_YARDSTICK,
    .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP,
    .shapes = RB_ALL_SCANS,
    .plan = plan,
    .run = run,
};
