// Cuts a scan's matrix into tiles. Host code.
//
// If they fit, a tile has whole segments. Then it needs nothing from another tile, and is small.
// Otherwise a segment spans a chain of tiles, each of which needs the total of those before it.
// Such a tile is large, which hides that wait.
//
// If it fits, a tile has the matrix's full width, and is contiguous. Otherwise the matrix is cut
// into strips of columns. Wide strips suit DRAM best, but their tiles are short, so there are more
// totals to publish. Strips are as wide as keeps those under 1% of the input or 1 MiB.
#pragma once

#include <algorithm>
#include <reducebench/device/scan/params.cuh>

namespace rb::onepass::scans {

struct Plan {
    Kind kind;
    Tiling tiling;
    rb_launch launch;
    size_t shared_bytes;
    size_t scratch_bytes;
};

template <class Op>
class Planner {
    using State = typename Op::State;
    static constexpr int64_t element_bytes = sizeof(typename Op::Input);
    static constexpr int64_t state_bytes = sizeof(State);
    static constexpr int64_t node_bytes = sizeof(Node<State>);
    static constexpr bool in_place = prefix_bytes<Op> == 0;
    static constexpr int64_t sector =
        state_bytes >= 4 && sector_bytes % state_bytes == 0 ? sector_bytes / state_bytes : 1;
    static constexpr int64_t wide_strip = (tuning::wide_strip_bytes - 1) / state_bytes + 1;

  public:
    Planner(const Matrix &to_scan, const Gpu &on_gpu, const rb_launch &requested_launch)
        : matrix(to_scan), gpu(on_gpu), requested(requested_launch) {}

    // Returns why it can't, or null.
    const char *plan(Plan &chosen) {
        if (const char *why = check_whole_warps(requested)) {
            return why;
        }
        if (matrix.height <= 0) {
            chosen = {{}, {}, requested, 0, 0};
            return matrix.height == 0 ? nullptr : "the count is negative";
        }
        staged = stages_full_width();
        if (requested.items != 0 && capacity() > int64_t{max_tile_bytes}) {
            return tile_too_large;
        }
        const bool is_full_width = fit_full_width();
        if (matrix.length <=
            height_that_fits(is_full_width ? matrix.width : std::min(matrix.width, wide_strip),
                             capacity())) {
            tile_whole_segments();
        } else {
            tile_chains(is_full_width);
        }
        return fill_plan(chosen);
    }

  private:
    Matrix matrix;
    Gpu gpu;
    rb_launch requested;
    int blocks_per_sm = tuning::blocks;
    bool staged = false;
    int64_t height = 0;
    int64_t columns = 0; // with the halo
    int64_t halo = 0;
    int64_t chain_length = 1;

    static int64_t round_up(int64_t count, int64_t step) { return divide_up(count, step) * step; }

    int threads() const {
        return requested.block != 0 ? requested.block : tuning::threads(blocks_per_sm);
    }
    int64_t item_bytes() const { return element_bytes + (staged ? prefix_bytes<Op> : 0); }
    int64_t width_bytes() const { return matrix.width * element_bytes; }
    int64_t all_bytes() const { return matrix.height * matrix.width * item_bytes(); }
    bool fills_lines() const { return matrix.width * state_bytes % line_bytes == 0; }
    bool has_several_waves() const {
        return all_bytes() > int64_t{gpu.processors} * tuning::waves_from_bytes;
    }

    // Prefetched while the previous kernel ends.
    int64_t prefetch_bytes() const {
        return has_several_waves() ? tuning::waves_prefetch_bytes : tuning::prefetch_bytes;
    }

    // Bytes of shared memory for the tile itself.
    int64_t capacity() const {
        if (requested.items != 0) {
            return int64_t{threads()} * requested.items * item_bytes();
        }
        const int64_t block =
            std::min<int64_t>(tuning::sm_shared_bytes / blocks_per_sm - 1024, gpu.max_shared_bytes);
        const int states = matrix.width == 1 ? threads() / warp_size : threads();
        return block - states * state_bytes - 3 * int64_t{tile_padding};
    }

    // A small input should still reach every multiprocessor, and give each as many tiles.
    int64_t tile_budget(int64_t preferred) const {
        if (requested.items != 0) {
            return capacity();
        }
        const int64_t tiles =
            gpu.processors * (all_bytes() <= gpu.processors * tuning::small_input_bytes
                                  ? tuning::small_input_tiles
                                  : tuning::input_tiles);
        const int64_t even = divide_up(all_bytes(), tiles) + warp_size * item_bytes();
        return std::min(
            {std::max(even, tuning::min_items * threads() * item_bytes()), preferred, capacity()});
    }

    // The height of chained tiles whose nodes just fit in the scratch.
    int64_t min_chained_height() const {
        const int64_t budget =
            std::max<int64_t>(matrix.height * width_bytes() * tuning::max_scratch_percent / 100,
                              tuning::free_scratch_bytes);
        const int64_t total_columns = divide_up(matrix.height, matrix.length) * matrix.width;
        return divide_up(matrix.length,
                         1 + (budget - int64_t{ticket_bytes}) / (total_columns * node_bytes));
    }

    // Each y of a strip keeps its offset within a vector, and no vector holds parts of two.
    int64_t pitch(int64_t count) const {
        const int64_t bytes = count * element_bytes;
        return count == matrix.width
                   ? bytes
                   : bytes + vector_bytes + (width_bytes() - bytes) % vector_bytes;
    }

    int64_t height_that_fits(int64_t count, int64_t bytes) const {
        return bytes / (staged && !in_place ? matrix.width * item_bytes() : pitch(count));
    }

    int64_t columns_that_fit(int64_t bytes) const {
        if ((staged && !in_place) || height <= height_that_fits(matrix.width, bytes)) {
            return matrix.width;
        }
        const int64_t most = bytes / height;
        const int64_t widest_pitch = most - ((most - width_bytes()) & (vector_bytes - 1));
        return std::max<int64_t>(1, (widest_pitch - vector_bytes) / element_bytes);
    }

    // Staging lets warps store whole lines. But prefixes of another type take shared memory from
    // the elements, and more tiles publish more nodes.
    bool stages_full_width() const {
        if (matrix.width == 1) {
            return true;
        }
        const int64_t fitting = capacity() / (matrix.width * (element_bytes + state_bytes));
        const bool has_few_nodes =
            matrix.width < warp_size &&
            fitting * element_bytes > tuning::staged_bytes_per_node_byte * node_bytes;
        return !fills_lines() && (in_place || matrix.length <= fitting || has_few_nodes);
    }

    // A few strips cost more than fewer blocks do, unless the strips have whole lines.
    bool fit_full_width() {
        if (matrix.length <= height_that_fits(matrix.width, capacity())) {
            return true;
        }
        if (matrix.width == 1) {
            blocks_per_sm = has_several_waves() ? tuning::column_blocks : blocks_per_sm;
            return true;
        }
        for (const int fewest = fills_lines() ? tuning::blocks : tuning::fewest_blocks;
             blocks_per_sm >= fewest; blocks_per_sm--) {
            if (matrix.width <= std::min(threads(), tuning::max_full_width) &&
                min_chained_height() <= height_that_fits(matrix.width, capacity())) {
                return true;
            }
        }
        blocks_per_sm = element_bytes == 1 ? tuning::byte_strip_blocks : tuning::blocks;
        return false;
    }

    // Strips are of one width. If the matrix's is no multiple of a sector, a halo lets each tile
    // write whole sectors all the same, which is worth its arithmetic for all but the shortest
    // segments.
    void choose_strip_width(int64_t most) {
        columns = std::min(most, matrix.width);
        if (columns == matrix.width) {
            return;
        }
        halo = matrix.width % sector != 0 && most >= tuning::min_halo_sectors * sector &&
                       matrix.length >= tuning::min_halo_length
                   ? sector
                   : 0;
        staged = in_place && halo != 0;
        const bool has_lines = matrix.width % warp_size == 0 && most >= warp_size;
        const int64_t step = has_lines ? warp_size : most >= 2 * sector ? sector : 1;
        columns = round_up(divide_up(covered_width(),
                                     divide_up(covered_width(), (most - halo) / step * step)),
                           step) +
                  halo;
    }

    int64_t covered_width() const { return matrix.width + std::max<int64_t>(halo - 1, 0); }

    void tile_whole_segments() {
        height = matrix.length;
        const int64_t bytes = tile_budget(tuning::segment_tile_bytes /
                                          std::max(element_bytes, state_bytes) * item_bytes());
        int64_t most = columns_that_fit(capacity());
        if (most < matrix.width) {
            // A column for each thread, unless that leaves multiprocessors without a tile.
            const int64_t least = std::clamp<int64_t>(columns_that_fit(tile_budget(capacity())),
                                                      warp_size, threads());
            most = std::min(most, std::max(columns_that_fit(bytes), least));
        }
        choose_strip_width(most);
        if (columns == matrix.width) {
            const int64_t wanted = std::min(
                divide_up(height_that_fits(columns, bytes * tuning::segment_fill_eighths / 8),
                          height),
                divide_up(matrix.height, height));
            height *=
                std::clamp<int64_t>(wanted, 1, height_that_fits(columns, capacity()) / height);
        }
    }

    void tile_chains(bool is_full_width) {
        const int64_t bytes = tile_budget(capacity());
        const int64_t strip = std::max<int64_t>(
            warp_size, std::min(wide_strip, bytes / (tuning::min_strip_height * element_bytes)));
        const int64_t widest =
            std::min<int64_t>({matrix.width, is_full_width ? matrix.width : strip, threads()});
        const int64_t tallest =
            std::max(height_that_fits(widest, capacity()),
                     height_that_fits(std::min<int64_t>(widest, tuning::narrow_strip), capacity()));
        height = std::max(height_that_fits(widest, bytes), min_chained_height());
        height = std::max<int64_t>(1, std::min(height, tallest));
        // Chained tiles are of one height, which keeps the alignment of a narrow matrix.
        const int64_t step =
            height >= tuning::aligned_height_from && matrix.width < warp_size ? warp_size : 1;
        chain_length = divide_up(matrix.length, height / step * step);
        height = std::min(round_up(divide_up(matrix.length, chain_length), step), matrix.length);
        chain_length = divide_up(matrix.length, height);
        choose_strip_width(std::min(widest, columns_that_fit(capacity())));
    }

    // A column's threads fetch two nodes each at a time. A short chain has one digit.
    int digit_bits(int groups) const {
        const int most = chain_length <= tuning::short_chain ? tuning::short_chain_digit_bits
                                                             : tuning::max_digit_bits;
        int bits = tuning::min_digit_bits;
        while (1 << bits < 2 * groups && bits < most) {
            bits++;
        }
        return bits;
    }

    const char *fill_plan(Plan &chosen) const {
        using Small = Divisor<uint32_t>;
        Tiling &tiling = chosen.tiling;
        tiling.matrix = matrix;
        tiling.band_height = chain_length > 1 ? matrix.length : height;
        const int64_t bands = divide_up(matrix.height, tiling.band_height);
        const int64_t strips = divide_up(covered_width(), columns - halo);
        if (bands * strips >= INT32_MAX / chain_length) {
            return "needs more tiles than a grid has blocks";
        }
        tiling.total_columns = bands * matrix.width;
        tiling.tile_height = static_cast<int>(height);
        tiling.chain_length = static_cast<int>(chain_length);
        tiling.strip_width = static_cast<int>(columns - halo);
        tiling.halo = static_cast<int>(halo);
        tiling.columns = Small(columns);
        tiling.strips = Small(strips);
        tiling.chains = Small(bands * strips);
        tiling.segment_height = Small(std::min(matrix.length, height));
        // An odd count puts the lanes of a warp in different banks.
        const int64_t items = divide_up(height, std::max<int64_t>(1, threads() / columns)) | 1;
        tiling.items = Small(items);
        tiling.vectors = Small(divide_up(columns * element_bytes - 1, vector_bytes) + 1);
        tiling.groups = static_cast<int>(divide_up(height, items));
        tiling.digit_bits = digit_bits(tiling.groups);
        tiling.pitch = static_cast<int>(pitch(columns));
        tiling.stages_prefixes = staged;
        const bool scans_across = tiling.groups > 1 || chain_length > 1;
        const int states =
            scans_across ? ColumnScan<Op>::states_for(static_cast<int>(columns), tiling.groups) : 0;
        const int64_t prefixes = staged ? height * columns * prefix_bytes<Op> : 0;
        tiling.prefixes_offset = static_cast<int>(round_up(states * state_bytes, vector_bytes));
        tiling.elements_offset =
            static_cast<int>(round_up(tiling.prefixes_offset + prefixes, tile_padding));
        const int64_t tile_bytes = height * columns * element_bytes;
        tiling.prefetch_tiles = static_cast<unsigned>(prefetch_bytes() / tile_bytes);
        tiling.first_wave = chain_length > 1 && has_several_waves() && requested.items == 0
                                ? blocks_per_sm * gpu.processors
                                : 0;
        tiling.cycles_per_tile =
            static_cast<int>(tile_bytes / (tuning::bytes_per_cycle * gpu.processors));

        chosen.kind = chain_length == 1   ? Kind::segments
                      : matrix.width == 1 ? Kind::chained_column
                                          : Kind::chained;
        const int64_t active_threads =
            std::min<int64_t>(threads(), round_up(tiling.groups * columns, warp_size));
        chosen.launch = {requested.block != 0 ? requested.block
                                              : static_cast<int32_t>(active_threads),
                         static_cast<int32_t>(bands * strips * chain_length),
                         requested.items != 0 ? requested.items : static_cast<int32_t>(items)};
        chosen.shared_bytes = tiling.elements_offset + height * tiling.pitch + tile_padding;
        chosen.scratch_bytes =
            chain_length > 1 ? ticket_bytes + (chain_length - 1) * tiling.total_columns * node_bytes
                             : 0;
        return chosen.shared_bytes <= gpu.max_shared_bytes ? nullptr : tile_too_large;
    }
};

} // namespace rb::onepass::scans
