// Reads the input, and reduces nothing: no result crosses a thread. It also fills a tensor's
// results. With FALLING=1 it starts at the end, which a writer has left in L2. With STREAMING=1 the
// lines that it loads are the first to be evicted, so the writer's stay. LOADS=k gives a
// thread k loads. With WAVES=1 it reads as `onepass` does a long array.
#include <reducebench/adapter/streaming.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/whole/tiles.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/traffic.h>

namespace {

namespace whole = rb::onepass::whole;

struct Checksum {
    unsigned bits = 0;

    __device__ void add(const rb::Vector<uint8_t> &vector, int64_t /*index*/) {
        bits ^= vector.words[0] ^ vector.words[1] ^ vector.words[2] ^ vector.words[3];
    }
    __device__ void add(uint8_t byte, int64_t /*index*/) { bits ^= byte; }
    __device__ void end_step() {}
};

// Memory that starts on a vector. Each block fills a share of it, so that writes mix with reads.
struct Fill {
    uint8_t *start;
    int64_t vectors, share;
    unsigned peeled;

    Fill(void *memory, int64_t bytes, int grid)
        : start(static_cast<uint8_t *>(memory)), vectors(bytes / rb::vector_bytes),
          share(rb::divide_up(vectors, grid)), peeled(bytes % rb::vector_bytes) {}

    __device__ void write(bool streaming) const {
        const int64_t first = blockIdx.x * share;
        for (int64_t i = first + threadIdx.x; i < first + share && i < vectors; i += blockDim.x) {
            uint4 *to = reinterpret_cast<uint4 *>(start) + i;
            if (streaming) {
                rb::store_streaming(to, uint4{});
            } else {
                *to = {};
            }
        }
        if (blockIdx.x == 0 && threadIdx.x < peeled) {
            start[vectors * rb::vector_bytes + threadIdx.x] = 0;
        }
    }
};

// `sink` is always null, which the compiler can't know, so it keeps the loads.
template <bool OneStep, class... Fills>
__global__ void __launch_bounds__(rb::max_block)
    read_all(rb::Tiles<uint8_t> tiles, unsigned *sink, Fills... fills) {
    tiles.prefetch();
    rb::grid_dependency_sync();
    Checksum checksum;
    if constexpr (OneStep) {
        tiles.read_once(checksum);
    } else {
        tiles.read(checksum);
    }
    if (checksum.bits == 1 && sink != nullptr) {
        *sink = checksum.bits;
    }
    (fills.write(false), ...);
}

template <class... Fills>
__global__ void __launch_bounds__(rb::max_block, 1)
    read_in_waves(rb::Tiles<uint8_t> tiles, unsigned *sink, Fills... fills) {
    tiles.prefetch<rb::Order::descending>();
    rb::grid_dependency_sync();
    Checksum checksum;
    tiles.read<whole::tuning::long_step_loads, rb::Order::descending>(checksum);
    if (checksum.bits == 1 && sink != nullptr) {
        *sink = checksum.bits;
    }
    (fills.write(true), ...);
}

bool has_parameter(const rb_case *what, const char *name) {
    return rb_parameter(what->parameters, name) > 0;
}

// A block for each tile, of up to `loads_in_flight` vectors a thread.
template <class... Fills>
__global__ void __launch_bounds__(rb::max_block)
    read_tile(rb::Tiles<uint8_t> tiles, bool descending, bool streaming, unsigned *sink,
              Fills... fills) {
    rb::grid_dependency_sync();
    const int64_t first =
        int64_t{descending ? gridDim.x - 1 - blockIdx.x : blockIdx.x} * tiles.tile;
    const auto left = static_cast<int>(min(tiles.vectors - first, int64_t{tiles.tile}));
    const uint4 *from = reinterpret_cast<const uint4 *>(tiles.body) + first;
    uint4 loaded[rb::loads_in_flight] = {};
#pragma unroll
    for (int k = 0; k < rb::loads_in_flight; k++) {
        const auto i = static_cast<int>(k * blockDim.x + threadIdx.x);
        if (i < left) {
            loaded[k] = streaming ? rb::load_streaming(from + i) : from[i];
        }
    }
    const auto thread = static_cast<int>(threadIdx.x);
    unsigned bits =
        first == 0 && thread < tiles.peeled ? tiles.body[tiles.peeled_offset(thread)] : 0;
    for (const uint4 &vector : loaded) {
        bits ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
    }
    if (bits == 1 && sink != nullptr) {
        *sink = bits;
    }
    (fills.write(true), ...);
}

const char *plan(const rb_case *what, rb_plan *plan) {
    const auto size = static_cast<int>(rb_type_size(what->type));
    const rb_traffic bytes = rb_traffic_of(what);
    plan->bytes_moved = bytes.input + bytes.values + bytes.second;
    // With no results to combine, a block costs little, and one for each tile balances best.
    // Shorter tiles keep a large input's loads nearer to each other, which suits DRAM.
    rb_launch &launch = plan->launch;
    launch.block = 256;
    const int usual_loads = bytes.input > whole::tuning::max_prefetch_bytes ? 2 : 4;
    const auto loads = static_cast<int>(rb_parameter(what->parameters, "LOADS"));
    if (loads == usual_loads) {
        return "another way has as many loads";
    }
    launch.items = rb::vector_bytes * (loads > 0 ? loads : usual_loads);
    const int64_t tiles = rb::divide_up(bytes.input, launch.block * launch.items);
    // Few keys may have many bins, which need blocks of their own to fill them.
    const int64_t filling =
        std::min<int64_t>(rb::divide_up(bytes.values, launch.block * launch.items),
                          whole::wave_blocks(what->processors, launch.block));
    launch.grid = static_cast<int>(std::clamp<int64_t>(std::max(tiles, filling), 1, INT32_MAX));
    if (has_parameter(what, "WAVES")) {
        launch = whole::choose_launch<uint8_t>(bytes.input, what->processors, {}, {});
    }
    launch.items /= size;
    return nullptr;
}

template <class... Fills>
cudaError_t launch_kernel(const rb_call *call, const rb::Tiles<uint8_t> &tiles, rb_launch launch,
                          Fills... fills) {
    auto *stream = static_cast<cudaStream_t>(call->stream);
    if (has_parameter(call->what, "WAVES")) {
        return rb::launch_overlapped<read_in_waves<Fills...>>(launch.grid, launch.block, 0, stream,
                                                              tiles, nullptr, fills...);
    }
    if (*call->what->parameters != '\0') {
        return rb::launch_overlapped<read_tile<Fills...>>(
            launch.grid, launch.block, 0, stream, tiles, has_parameter(call->what, "FALLING"),
            has_parameter(call->what, "STREAMING"), nullptr, fills...);
    }
    return tiles.is_one_step(launch)
               ? rb::launch_overlapped<read_all<true, Fills...>>(launch.grid, launch.block, 0,
                                                                 stream, tiles, nullptr, fills...)
               : rb::launch_overlapped<read_all<false, Fills...>>(launch.grid, launch.block, 0,
                                                                  stream, tiles, nullptr, fills...);
}

const char *run(const rb_call *call) {
    const rb_traffic bytes = rb_traffic_of(call->what);
    rb_launch launch = call->plan->launch;
    launch.items *= static_cast<int>(rb_type_size(call->what->type));
    const int wave = has_parameter(call->what, "WAVES")
                         ? whole::wave_blocks(call->what->processors, launch.block)
                         : 0;
    const rb::Tiles tiles(static_cast<const uint8_t *>(call->input), bytes.input, launch, wave);
    if (bytes.values == 0) {
        return rb::reason(launch_kernel(call, tiles, launch));
    }
    return rb::reason(
        launch_kernel(call, tiles, launch, Fill(call->output, bytes.values, launch.grid),
                      Fill(call->outputs[call->output_count - 1], bytes.second, launch.grid)));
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
    .shapes = RB_ALL_REDUCTIONS | RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
};
