// Copies the input to the output, which is the least traffic that a scan can have.
#include <reducebench/device/tiles.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr int block = 256;

// A thread copies one vector. To keep both sides aligned, the vectors go to the start of the output
// and the loose bytes after them. Their order is of no account in a yardstick.
__global__ void copy(const uint8_t *input, int head, int64_t vectors, int loose, uint8_t *output) {
    rb::follow_stream();
    const int64_t i = rb::thread_in_grid();
    const int64_t body = vectors * rb::vector_bytes;
    const uint8_t byte = i < loose ? input[i < head ? i : i + body] : 0;
    if (i < vectors) {
        reinterpret_cast<uint4 *>(output)[i] = reinterpret_cast<const uint4 *>(input + head)[i];
    }
    if (i < loose) {
        output[body + i] = byte;
    }
}

int64_t input_bytes(const rb_case *what) {
    return what->n * static_cast<int64_t>(rb_type_size(what->type));
}

const char *plan(const rb_case *what, rb_plan *plan) {
    const int64_t blocks = rb::divide_up(input_bytes(what), int64_t{block} * rb::vector_bytes);
    plan->bytes_moved = 2 * input_bytes(what);
    plan->launch = {.block = block,
                    .grid = static_cast<int>(std::max<int64_t>(1, blocks)),
                    .items = static_cast<int>(rb::vector_bytes / rb_type_size(what->type))};
    return nullptr;
}

const char *run(const rb_call *call) {
    const rb::Tiles from(static_cast<const uint8_t *>(call->input), input_bytes(call->what),
                         {block, call->plan->launch.grid, rb::vector_bytes});
    return rb::reason(rb::launch_overlapped<copy>(
        call->plan->launch.grid, block, 0, static_cast<cudaStream_t>(call->stream),
        from.body - from.head, from.head, from.vectors, from.loose,
        static_cast<uint8_t *>(call->output)));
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
    .shapes = RB_BIT(RB_SCAN),
    .plan = plan,
    .run = run,
};
