// How a kernel is launched, and the arithmetic of covering work with blocks.
#pragma once

#include <algorithm>
#include <cstdint>

// strategy.h has the same definition, because neither header may need the other.
#ifndef RB_LAUNCH_DEFINED
#define RB_LAUNCH_DEFINED
// A field left at 0 is the call's to choose.
struct rb_launch {
    int32_t block; // threads a block
    int32_t grid;  // blocks
    int32_t items; // elements a thread takes in one step
};
#endif

namespace rb {

inline int64_t divide_up(int64_t count, int64_t each) {
    return count / each + (count % each != 0 ? 1 : 0);
}

// At least one, because an empty grid is an error and an empty input still has a result.
inline int64_t blocks_to_cover(int64_t n, int64_t per_block) {
    return std::max<int64_t>(1, (n + per_block - 1) / per_block);
}

// For a kernel that strides over whatever work is left beyond the largest grid.
inline int32_t grid_for(int64_t work, int64_t per_block) {
    return static_cast<int32_t>(std::min<int64_t>(blocks_to_cover(work, per_block), INT32_MAX));
}

} // namespace rb
