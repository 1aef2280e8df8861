// Reads the input with the loads of `onepass`, and reduces nothing: no result crosses a thread.
#include <reducebench/device/tiles.cuh>
#include <reducebench/dispatch.cuh>

namespace {

struct Checksum {
    unsigned bits = 0;

    __device__ void take(const rb::Vector<uint8_t> &vector, int64_t /*index*/) {
        bits ^= vector.words[0] ^ vector.words[1] ^ vector.words[2] ^ vector.words[3];
    }
    __device__ void take(uint8_t byte, int64_t /*index*/) { bits ^= byte; }
    __device__ void end_step() {}
};

// `sink` is always null, which the compiler can't know, so it keeps the loads.
template <bool Brief>
__global__ void __launch_bounds__(rb::max_block)
    read_all(rb::Tiles<uint8_t> tiles, unsigned *sink) {
    tiles.prefetch();
    rb::follow_stream();
    Checksum seen;
    if constexpr (Brief) {
        tiles.read_once(seen);
    } else {
        tiles.read(seen);
    }
    if (seen.bits == 1 && sink != nullptr) {
        *sink = seen.bits;
    }
}

const char *plan(const rb_case *what, rb_plan *plan) {
    const auto size = static_cast<int>(rb_type_size(what->type));
    plan->bytes_moved = what->n * size;
    // With nothing to collect, a block costs little, and one for each tile balances best.
    // Shorter tiles keep a large input's loads nearer to each other, which DRAM likes.
    rb_launch &shape = plan->launch;
    shape.block = 256;
    shape.items = rb::vector_bytes * (plan->bytes_moved > rb::max_prefetched_bytes ? 2 : 4);
    const int64_t tiles = rb::divide_up(plan->bytes_moved, shape.block * shape.items);
    shape.grid = static_cast<int>(std::clamp<int64_t>(tiles, 1, INT32_MAX));
    shape.items /= size;
    return nullptr;
}

const char *run(const rb_call *call) {
    rb_launch shape = call->plan->launch;
    shape.items *= static_cast<int>(rb_type_size(call->what->type));
    const rb::Tiles tiles(static_cast<const uint8_t *>(call->input), call->plan->bytes_moved,
                          shape);
    auto *stream = static_cast<cudaStream_t>(call->stream);
    return rb::reason(tiles.is_one_step(shape)
                          ? rb::launch_overlapped<read_all<true>>(shape.grid, shape.block, 0,
                                                                  stream, tiles, nullptr)
                          : rb::launch_overlapped<read_all<false>>(shape.grid, shape.block, 0,
                                                                   stream, tiles, nullptr));
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "read-ceiling",
    .summary = "the fastest pure read of the input",
    .backend = RB_CUDA,
    .flags = RB_YARDSTICK,
    .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP,
    .shapes = RB_BIT(RB_WHOLE) | RB_ALL_ROWS,
    .plan = plan,
    .run = run,
};
