// The launch shapes of kernels that read through Tiles.
#pragma once

#include <reducebench/tiles.cuh>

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

// As many blocks as a GPU can hold.
inline int full_wave(int processors, int block) {
    return processors * std::min(2048 / block, 32);
}

// Fills in what `shape` leaves at zero. Past `waves_from` vectors a multiprocessor, the grid has
// several waves.
template <class T>
rb_launch choose_shape(int64_t n, int processors, rb_launch shape, int64_t waves_from = 1 << 17) {
    constexpr int width = Vector<T>::width;
    const int64_t vectors = std::max<int64_t>(1, n / width);
    const int64_t each = divide_up(vectors, processors);
    if (shape.block == 0) {
        // One block has nothing to collect, which is worth more than spreading a little work.
        const bool is_one_large_block = vectors > 1024 && vectors <= 4096;
        shape.block = is_one_large_block ? (vectors <= 2048 ? 512 : 1024)
                      : each <= 1024     ? 256
                                         : 512;
    }
    if (shape.items == 0) {
        shape.items = width * loads_in_flight;
    }
    if (shape.grid == 0) {
        const int64_t tiles = divide_up(vectors, shape.block * (shape.items / width));
        const int wave = full_wave(processors, shape.block);
        // Half a wave keeps memory busy, and leaves room for the next call to start.
        shape.grid = static_cast<int>(std::min<int64_t>(tiles, std::max(1, wave / 2)));
        if (each > waves_from) {
            shape.grid = wave;
            for (int64_t rounds = divide_up(tiles, wave); rounds >= 2; rounds /= 2) {
                shape.grid += wave;
            }
        }
    }
    return shape;
}

} // namespace rb
