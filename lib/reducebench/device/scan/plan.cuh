// How a scan's matrix is cut into tiles. A tile is some rows of some columns.
//
// If they fit, it has whole segments. Then it needs nothing from another tile, and is small.
// Otherwise it is a link in a chain, and is large, which hides the wait for the earlier links.
//
// If they fit, it has whole rows, and is one stretch of memory. Otherwise the matrix is cut into
// strips. Wide ones are the kindest to memory, but their links are short and post many nodes, so
// strips are as wide as keeps the nodes under 1% of the input or 1 MiB.
#pragma once

#include <algorithm>
#include <reducebench/device/arrays.cuh>
#include <reducebench/device/scan/layout.cuh>
#include <reducebench/device/scan/tree.cuh>
#include <reducebench/thread/divisor.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass::scans {

constexpr int sector_bytes = 32;
constexpr int hopper_shared_bytes = 228 << 10; // of a multiprocessor; each block costs 1 KiB
constexpr int segment_tile_bytes = 16 << 10;   // of prefixes
constexpr int bytes_per_cycle = 14;            // about what memory gives each multiprocessor
constexpr int fewest_slots = 2;
constexpr int column_slots = 5;
constexpr int most_digit_bits = 7; // with more, too many threads poll each node

// Links of one column have a kernel of their own, in which every stride is a constant.
enum class Kind : uint8_t { segments, links, column_links };

struct Tiling {
    Matrix matrix;
    int64_t band_rows; // a band is the rows of one chain, or of one tile of whole segments
    int64_t scans;     // columns of all bands
    int tile_rows;
    int links;
    int strip_width;
    int halo;                  // columns that a tile repeats from the strip before
    Divisor<uint32_t> columns; // of a tile, with those
    Divisor<uint32_t> strips;  // tiles across the matrix
    Divisor<uint32_t> chains;  // strips of all bands
    Divisor<uint32_t> period;  // rows of a segment within a tile
    Divisor<uint32_t> items;   // rows of a thread
    Divisor<uint32_t> vectors; // that a row of a strip may touch
    int groups;                // threads down a column
    int digit_bits;
    int pitch;                    // bytes from row to row in shared memory
    bool stages_prefixes;         // in shared memory; otherwise each thread stores its own
    int prefixes_at, elements_at; // bytes into shared memory
    unsigned early_tiles;         // which are prefetched, and not held back
    unsigned first_wave;          // tiles; 0 unless there are several waves of links
    int cycles_per_tile;
};

struct Plan {
    Kind kind;
    Tiling tiling;
    rb_launch launch;
    size_t shared_bytes;
    size_t scratch_bytes;
};

// Prefixes overwrite the elements when both have one type, and otherwise go in front of them.
template <class Op>
constexpr int prefix_bytes =
    std::is_same_v<typename Op::Input, typename Op::State> ? 0 : sizeof(typename Op::State);

template <class Op>
class Planner {
    using State = typename Op::State;
    static constexpr int64_t element_bytes = sizeof(typename Op::Input);
    static constexpr int64_t state_bytes = sizeof(State);
    static constexpr int64_t node_bytes = sizeof(Node<State>);
    static constexpr bool in_place = prefix_bytes<Op> == 0;
    static constexpr int64_t sector =
        state_bytes >= 4 && sector_bytes % state_bytes == 0 ? sector_bytes / state_bytes : 1;
    static constexpr int64_t wide_strip = (4 * line_bytes - 1) / state_bytes + 1;

  public:
    Planner(const Matrix &its_matrix, const Gpu &its_gpu, const rb_launch &its_asked)
        : matrix(its_matrix), gpu(its_gpu), asked(its_asked) {}

    // Returns why it can't, or null.
    const char *plan(Plan &chosen) {
        if (const char *why = check_whole_warps(asked)) {
            return why;
        }
        if (matrix.rows <= 0) {
            chosen = {{}, {}, asked, 0, 0};
            return matrix.rows == 0 ? nullptr : "the count is negative";
        }
        staged = stages_whole_rows();
        if (asked.items != 0 && room() > int64_t{max_tile_bytes}) {
            return tile_too_large;
        }
        const bool has_whole_rows = make_room_for_whole_rows();
        if (matrix.length <=
            rows_that_fit(has_whole_rows ? matrix.width : std::min(matrix.width, wide_strip),
                          room())) {
            cut_whole_segments();
        } else {
            cut_chains(has_whole_rows);
        }
        return describe(chosen);
    }

  private:
    Matrix matrix;
    Gpu gpu;
    rb_launch asked;
    int slots = 4; // blocks that share a multiprocessor
    bool staged = false;
    int64_t rows = 0;
    int64_t columns = 0; // with the halo
    int64_t halo = 0;
    int64_t links = 1;

    static int64_t round_up(int64_t count, int64_t step) { return divide_up(count, step) * step; }

    int threads() const {
        return asked.block != 0 ? asked.block
               : slots >= 4     ? 256
               : slots == 3     ? 384
                                : max_block / slots;
    }
    int64_t item_bytes() const { return element_bytes + (staged ? prefix_bytes<Op> : 0); }
    int64_t row_bytes() const { return matrix.width * element_bytes; }
    int64_t all_bytes() const { return matrix.rows * matrix.width * item_bytes(); }
    bool fills_lines() const { return matrix.width * state_bytes % line_bytes == 0; }
    bool takes_waves() const { return all_bytes() > int64_t{gpu.processors} * (216 << 10); }

    // Prefetched while the previous kernel ends. Among waves, more would undo their staggering.
    int64_t early_bytes() const { return takes_waves() ? 4 << 20 : 16 << 20; }

    // Bytes of shared memory for the tile itself.
    int64_t room() const {
        if (asked.items != 0) {
            return int64_t{threads()} * asked.items * item_bytes();
        }
        const int64_t block =
            std::min<int64_t>(hopper_shared_bytes / slots - 1024, gpu.max_shared_bytes);
        const int states = matrix.width == 1 ? threads() / warp_size : threads();
        return block - states * state_bytes - 3 * int64_t{tile_padding};
    }

    // A small input should still reach every multiprocessor, and give each as many tiles.
    int64_t share(int64_t preferred) const {
        if (asked.items != 0) {
            return room();
        }
        const int64_t tiles =
            gpu.processors * (all_bytes() <= gpu.processors * (108 << 10) ? 2 : 4);
        const int64_t even = divide_up(all_bytes(), tiles) + warp_size * item_bytes();
        return std::min({std::max(even, 7 * threads() * item_bytes()), preferred, room()});
    }

    // The height of links whose nodes are just within bounds.
    int64_t shortest_link() const {
        const int64_t budget = std::max<int64_t>(matrix.rows * row_bytes() / 100, 1 << 20);
        const int64_t scans = divide_up(matrix.rows, matrix.length) * matrix.width;
        return divide_up(matrix.length,
                         1 + (budget - int64_t{ticket_bytes}) / (scans * node_bytes));
    }

    // Rows of a strip keep their offsets within a vector, and no vector holds parts of two.
    int64_t pitch(int64_t count) const {
        const int64_t bytes = count * element_bytes;
        return count == matrix.width ? bytes
                                     : bytes + vector_bytes + (row_bytes() - bytes) % vector_bytes;
    }

    int64_t rows_that_fit(int64_t count, int64_t bytes) const {
        return bytes / (staged && !in_place ? matrix.width * item_bytes() : pitch(count));
    }

    int64_t columns_that_fit(int64_t bytes) const {
        if ((staged && !in_place) || rows <= rows_that_fit(matrix.width, bytes)) {
            return matrix.width;
        }
        const int64_t most = bytes / rows;
        const int64_t widest_pitch = most - ((most - row_bytes()) & (vector_bytes - 1));
        return std::max<int64_t>(1, (widest_pitch - vector_bytes) / element_bytes);
    }

    // Staging lets warps store whole lines. But prefixes of another type take room from the
    // elements, and more tiles post more nodes.
    bool stages_whole_rows() const {
        if (matrix.width == 1) {
            return true;
        }
        const int64_t height = room() / (matrix.width * (element_bytes + state_bytes));
        const bool has_few_nodes =
            matrix.width < warp_size && height * element_bytes > 110 * node_bytes;
        return !fills_lines() && (in_place || matrix.length <= height || has_few_nodes);
    }

    // A few strips cost more than fewer blocks do, unless the strips have whole lines.
    bool make_room_for_whole_rows() {
        if (matrix.length <= rows_that_fit(matrix.width, room())) {
            return true;
        }
        if (matrix.width == 1) {
            slots = takes_waves() ? column_slots : slots;
            return true;
        }
        for (const int fewest = fills_lines() ? 4 : fewest_slots; slots >= fewest; slots--) {
            if (matrix.width <= std::min(threads(), 288) &&
                shortest_link() <= rows_that_fit(matrix.width, room())) {
                return true;
            }
        }
        // Strips of bytes are so tall that a vector's padding would leave them no width.
        slots = element_bytes == 1 ? 3 : 4;
        return false;
    }

    // Strips are of one width. If rows start within a sector, a halo lets each tile write whole
    // sectors all the same, which is worth its arithmetic for all but the shortest segments.
    void narrow_to(int64_t most) {
        columns = std::min(most, matrix.width);
        if (columns == matrix.width) {
            return;
        }
        halo = matrix.width % sector != 0 && most >= 3 * sector && matrix.length > 5 ? sector : 0;
        staged = in_place && halo != 0;
        const bool has_lines = matrix.width % warp_size == 0 && most >= warp_size;
        const int64_t step = has_lines ? warp_size : most >= 2 * sector ? sector : 1;
        columns = round_up(divide_up(covered(), divide_up(covered(), (most - halo) / step * step)),
                           step) +
                  halo;
    }

    int64_t covered() const { return matrix.width + std::max<int64_t>(halo - 1, 0); }

    void cut_whole_segments() {
        rows = matrix.length;
        const int64_t bytes =
            share(segment_tile_bytes / std::max(element_bytes, state_bytes) * item_bytes());
        int64_t most = columns_that_fit(room());
        if (most < matrix.width) {
            // A column for each thread, unless that leaves multiprocessors without a tile.
            const int64_t least =
                std::clamp<int64_t>(columns_that_fit(share(room())), warp_size, threads());
            most = std::min(most, std::max(columns_that_fit(bytes), least));
        }
        narrow_to(most);
        if (columns == matrix.width) {
            const int64_t wanted = std::min(divide_up(rows_that_fit(columns, bytes * 7 / 8), rows),
                                            divide_up(matrix.rows, rows));
            rows *= std::clamp<int64_t>(wanted, 1, rows_that_fit(columns, room()) / rows);
        }
    }

    void cut_chains(bool has_whole_rows) {
        const int64_t bytes = share(room());
        const int64_t strip =
            std::max<int64_t>(warp_size, std::min(wide_strip, bytes / (128 * element_bytes)));
        const int64_t widest =
            std::min<int64_t>({matrix.width, has_whole_rows ? matrix.width : strip, threads()});
        const int64_t tallest = std::max(rows_that_fit(widest, room()),
                                         rows_that_fit(std::min<int64_t>(widest, 8), room()));
        rows = std::max(rows_that_fit(widest, bytes), shortest_link());
        rows = std::max<int64_t>(1, std::min(rows, tallest));
        // Links are of one height, which keeps the alignment of a narrow matrix.
        const int64_t step = rows >= 1024 && matrix.width < warp_size ? warp_size : 1;
        links = divide_up(matrix.length, rows / step * step);
        rows = std::min(round_up(divide_up(matrix.length, links), step), matrix.length);
        links = divide_up(matrix.length, rows);
        narrow_to(std::min(widest, columns_that_fit(room())));
    }

    // A column's threads fetch two nodes each at a time. A short chain has one digit.
    int digit_bits(int groups) const {
        const int most = links <= 288 ? 9 : most_digit_bits;
        int bits = 3;
        while (1 << bits < 2 * groups && bits < most) {
            bits++;
        }
        return bits;
    }

    const char *describe(Plan &chosen) const {
        using Small = Divisor<uint32_t>;
        Tiling &tiling = chosen.tiling;
        tiling.matrix = matrix;
        tiling.band_rows = links > 1 ? matrix.length : rows;
        const int64_t bands = divide_up(matrix.rows, tiling.band_rows);
        const int64_t strips = divide_up(covered(), columns - halo);
        if (bands * strips >= INT32_MAX / links) {
            return "needs more tiles than a grid has blocks";
        }
        tiling.scans = bands * matrix.width;
        tiling.tile_rows = static_cast<int>(rows);
        tiling.links = static_cast<int>(links);
        tiling.strip_width = static_cast<int>(columns - halo);
        tiling.halo = static_cast<int>(halo);
        tiling.columns = Small(columns);
        tiling.strips = Small(strips);
        tiling.chains = Small(bands * strips);
        tiling.period = Small(std::min(matrix.length, rows));
        // An odd count puts the lanes of a warp in different banks.
        const int64_t items = divide_up(rows, std::max<int64_t>(1, threads() / columns)) | 1;
        tiling.items = Small(items);
        tiling.vectors = Small(divide_up(columns * element_bytes - 1, vector_bytes) + 1);
        tiling.groups = static_cast<int>(divide_up(rows, items));
        tiling.digit_bits = digit_bits(tiling.groups);
        tiling.pitch = static_cast<int>(pitch(columns));
        tiling.stages_prefixes = staged;
        const bool joins = tiling.groups > 1 || links > 1;
        const int states =
            joins ? ColumnScan<Op>::states_for(static_cast<int>(columns), tiling.groups) : 0;
        const int64_t prefixes = staged ? rows * columns * prefix_bytes<Op> : 0;
        tiling.prefixes_at = static_cast<int>(round_up(states * state_bytes, vector_bytes));
        tiling.elements_at =
            static_cast<int>(round_up(tiling.prefixes_at + prefixes, tile_padding));
        const int64_t tile_bytes = rows * columns * element_bytes;
        tiling.early_tiles = static_cast<unsigned>(early_bytes() / tile_bytes);
        tiling.first_wave =
            links > 1 && takes_waves() && asked.items == 0 ? slots * gpu.processors : 0;
        tiling.cycles_per_tile = static_cast<int>(tile_bytes / (bytes_per_cycle * gpu.processors));

        chosen.kind = links == 1          ? Kind::segments
                      : matrix.width == 1 ? Kind::column_links
                                          : Kind::links;
        const int64_t busy =
            std::min<int64_t>(threads(), round_up(tiling.groups * columns, warp_size));
        chosen.launch = {asked.block != 0 ? asked.block : static_cast<int32_t>(busy),
                         static_cast<int32_t>(bands * strips * links),
                         asked.items != 0 ? asked.items : static_cast<int32_t>(items)};
        chosen.shared_bytes = tiling.elements_at + rows * tiling.pitch + tile_padding;
        chosen.scratch_bytes =
            links > 1 ? ticket_bytes + (links - 1) * tiling.scans * node_bytes : 0;
        return chosen.shared_bytes <= gpu.max_shared_bytes ? nullptr : tile_too_large;
    }
};

} // namespace rb::onepass::scans
