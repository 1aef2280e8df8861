// The launch shapes of kernels that read through Tiles.
#pragma once

#include <reducebench/device/whole/tiles.cuh>

namespace rb {

constexpr int max_loads = 4096;

// Why Tiles<T> can't take a launch shape, or null. Zeros are left for choose_shape().
template <class T>
const char *check_shape(const rb_launch &shape) {
    constexpr int width = Vector<T>::width;
    if (shape.block < 0 || shape.block > max_block || shape.grid < 0) {
        return "a block has 1 to 1024 threads, and a grid at least one block";
    }
    if (shape.items < 0 || shape.items % width != 0 || shape.items / width > max_loads) {
        return "items must fill 1 to 4096 whole 16-byte vectors";
    }
    return nullptr;
}

// Blocks that fill each multiprocessor with 1024 threads, which is enough to keep memory busy.
inline int wave_blocks(int processors, int block) {
    return processors * std::min(max_block / block, 32);
}

// What one kernel does best with.
struct Tuning {
    int largest_block;
    int loads;          // in flight for each thread, on a large input
    int64_t waves_from; // vectors a multiprocessor
    int largest_grid = INT32_MAX;
    int64_t long_steps_from = 24 * 1024; // vectors a multiprocessor, for `loads`
};

// Fills in what `shape` leaves at zero.
template <class T>
rb_launch choose_shape(int64_t n, int processors, rb_launch shape, const Tuning &tuning) {
    constexpr int width = Vector<T>::width;
    const int64_t vectors = std::max<int64_t>(1, n / width);
    const int64_t each = divide_up(vectors, processors);
    const bool has_waves = each > tuning.waves_from;
    if (shape.block == 0) {
        // One block has nothing to collect, which is worth more than spreading a little work.
        // Otherwise each multiprocessor gets one. If it had two and room for a third, the next
        // call's blocks would take those places early, and end up unevenly spread.
        const int64_t share = vectors <= max_block * loads_in_flight ? vectors : each;
        const int largest = std::min(has_waves ? 512 : max_block, tuning.largest_block);
        shape.block = 256;
        while (shape.block < largest && shape.block * loads_in_flight < share) {
            shape.block *= 2;
        }
    }
    if (shape.items == 0) {
        // Loads and arithmetic overlap only from one step to the next, so there must be several.
        shape.items = width * (each > tuning.long_steps_from ? tuning.loads : loads_in_flight);
    }
    if (shape.grid == 0) {
        const int64_t tiles = divide_up(vectors, shape.block * (shape.items / width));
        const int wave = wave_blocks(processors, shape.block);
        const int64_t spread = each > 1024 ? divide_up(tiles, processors) * processors : tiles;
        shape.grid =
            static_cast<int>(std::min<int64_t>(spread, std::min(wave, tuning.largest_grid)));
        for (int64_t rounds = divide_up(tiles, wave);
             has_waves && rounds >= 2 && shape.grid <= tuning.largest_grid - wave; rounds /= 2) {
            shape.grid += wave;
        }
    }
    return shape;
}

} // namespace rb
