// The launch shape for a whole array, and the tiles that its blocks read. Host code.
#pragma once

#include <algorithm>
#include <reducebench/block/reduce.cuh>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/device/whole/tuning.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass::whole {

constexpr int max_loads = 4096;
constexpr int max_blocks_per_sm = 32;

// Why Tiles<T> can't take a launch shape, or null. Zeros are left for choose_launch().
template <class T>
const char *check_tiles(const rb_launch &launch) {
    constexpr int width = Vector<T>::width;
    if (launch.block < 0 || launch.block > max_block || launch.grid < 0) {
        return "a block has 1 to 1024 threads, and a grid at least one block";
    }
    if (launch.items < 0 || launch.items % width != 0 || launch.items / width > max_loads) {
        return "items must fill 1 to 4096 whole 16-byte vectors";
    }
    return nullptr;
}

// The same for the kernels of an operator.
template <class Op>
const char *check_launch(const rb_launch &launch) {
    if (input_count<Op> > 1 && (launch.block != 0 || launch.grid != 0 || launch.items != 0)) {
        return "it chooses its own launch shape for several inputs";
    }
    return check_tiles<typename Op::Input>(launch);
}

// Blocks that fill each multiprocessor with 1024 threads, which is enough to keep memory busy.
inline int wave_blocks(int processors, int block) {
    return processors * std::min(max_block / block, max_blocks_per_sm);
}

// The limits within which choose_launch() works, for one kernel. The units are those of tuning.cuh.
struct Policy {
    int largest_block = max_block;
    int long_step_loads = tuning::long_step_loads;
    int64_t waves_from = tuning::waves_from;
    int largest_grid = INT32_MAX;
    int64_t long_steps_from = tuning::long_steps_from;
};

// `warp_grid` is the largest grid whose partial results one warp can combine.
template <class Op>
Policy choose_policy(int64_t n, int processors, int warp_grid) {
    Policy policy;
    const int64_t vectors = n / Vector<typename Op::Input>::width;
    const auto longest_step = [&](int block) {
        return int64_t{processors} * block * tuning::long_step_loads;
    };
    // Finding the index is much of a short input's work, and smaller blocks spread it further.
    if (is_arg_extreme<Op> && vectors <= longest_step(tuning::arg_extreme_block)) {
        const bool needs_larger_block = vectors > tuning::arg_extreme_block * loads_in_flight &&
                                        vectors <= max_block * loads_in_flight;
        policy.largest_block = needs_larger_block ? tuning::min_block : tuning::arg_extreme_block;
    }
    // Up to a few steps, each one's latency shows, so they are as long as they can be. With two, a
    // second block on each multiprocessor loads while the first adds.
    if (vectors > longest_step(policy.largest_block) / 2) {
        policy.long_steps_from = 0;
    }
    if (vectors > longest_step(max_block) && vectors <= 2 * longest_step(max_block) &&
        warp_grid > processors * tuning::two_step_min_percent / 100) {
        policy.largest_block = tuning::two_step_block;
        policy.largest_grid = warp_grid;
    }
    return policy;
}

// Fills in what `launch` leaves at zero.
template <class T>
rb_launch choose_launch(int64_t n, int processors, rb_launch launch, const Policy &policy) {
    constexpr int width = Vector<T>::width;
    const int64_t vectors = std::max<int64_t>(1, n / width);
    const int64_t per_sm = divide_up(vectors, processors);
    const bool has_waves = per_sm > policy.waves_from;
    if (launch.block == 0) {
        // One block needs no grid-wide reduction, which is worth more than spreading a little work.
        // Otherwise each multiprocessor gets one. If it had two and could hold a third, the next
        // call's blocks would be scheduled there early, and end up unevenly spread.
        const int64_t per_block = vectors <= max_block * loads_in_flight ? vectors : per_sm;
        const int largest =
            std::min(has_waves ? tuning::multi_wave_block : max_block, policy.largest_block);
        launch.block = tuning::min_block;
        while (launch.block < largest && launch.block * loads_in_flight < per_block) {
            launch.block *= 2;
        }
    }
    if (launch.items == 0) {
        // Loads and arithmetic overlap only from one step to the next, so there must be several.
        launch.items =
            width * (per_sm > policy.long_steps_from ? policy.long_step_loads : loads_in_flight);
    }
    if (launch.grid == 0) {
        const int64_t tiles = divide_up(vectors, launch.block * (launch.items / width));
        const int wave = wave_blocks(processors, launch.block);
        const int64_t wanted =
            per_sm > tuning::even_grid_from ? divide_up(tiles, processors) * processors : tiles;
        launch.grid =
            static_cast<int>(std::min<int64_t>(wanted, std::min(wave, policy.largest_grid)));
        for (int64_t rounds = divide_up(tiles, wave);
             has_waves && rounds >= 2 && launch.grid <= policy.largest_grid - wave; rounds /= 2) {
            launch.grid += wave;
        }
    }
    return launch;
}

// An array of any length and alignment as tiles of 16-byte vectors, with a few elements peeled off
// each end. In each round, every block of a wave reads one tile. If the grid has several waves,
// each takes half of the rounds that are left, and the last takes the rest: so most of the work
// pays little for starting and ending blocks, and the multiprocessors finish together.
struct Tiling {
    int64_t vectors;
    int head;      // elements before the first vector
    int peeled;    // those, and the ones after the last vector
    int tile;      // vectors
    unsigned wave; // blocks
    unsigned last_wave = 0;
    int64_t rounds = 0;
    int64_t last_tile; // its first vector
    bool prefetches;

    // The grid is one wave, unless it is a multiple of `blocks_in_wave` with work for each wave.
    template <class T>
    Tiling(const T *input, int64_t n, const rb_launch &launch, int blocks_in_wave)
        : tile(launch.block * (launch.items / Vector<T>::width)), wave(launch.grid) {
        constexpr int width = Vector<T>::width;
        // Vectors start on a cache line, so that a warp's load touches four lines and not five.
        // Over many rounds a block's warps drift apart, and then each load is best aligned whole.
        const bool is_long = blocks_in_wave > 0 && n / width > int64_t{tile} * launch.grid;
        const size_t boundary = is_long ? warp_size * vector_bytes : line_bytes;
        const auto to_boundary = (0 - reinterpret_cast<uintptr_t>(input)) % boundary / sizeof(T);
        head = fills_vectors<T> ? static_cast<int>(std::min<int64_t>(n, to_boundary)) : 0;
        vectors = (n - head) / width;
        peeled = static_cast<int>(n - vectors * width);
        if (blocks_in_wave > 0 && launch.grid % blocks_in_wave == 0) {
            const int waves = launch.grid / blocks_in_wave;
            rounds = divide_up(vectors, int64_t{tile} * blocks_in_wave);
            if (waves < 64 && rounds >> (waves - 1) != 0) {
                wave = blocks_in_wave;
                last_wave = waves - 1;
            }
        }
        if (last_wave == 0 && vectors > 0) {
            // Shorter tiles give every block a part of the last round.
            const int64_t tiles = divide_up(vectors, int64_t{tile} * wave) * wave;
            tile = static_cast<int>(
                std::min<int64_t>(tile, divide_up(vectors, tiles * warp_size) * warp_size));
        }
        last_tile = (divide_up(vectors, tile) - 1) * tile;
        const int64_t prefetched = int64_t{std::min(tile, tuning::max_prefetch_vectors)} * wave;
        prefetches = fills_vectors<T> &&
                     std::min(vectors, prefetched) <= tuning::max_prefetch_bytes / vector_bytes;
    }
};

} // namespace rb::onepass::whole
