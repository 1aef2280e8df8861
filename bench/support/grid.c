#include "support/grid.h"

#include "support/text.h"

#include <string.h>

void rb_grid_add(rb_grid *grid, rb_strings cells) {
    for (size_t i = 0; i < cells.count; i++) {
        if (cells.items[i]) {
            RB_ADD(grid, rb_text("%s", cells.items[i]));
        }
    }
}

void rb_write_grid_text(FILE *stream, const rb_grid *grid) {
    const size_t columns = strlen(grid->kinds);
    size_t *widths = rb_arena_allocate(columns, sizeof *widths);
    for (size_t i = 0; i < grid->count; i++) {
        const size_t width = rb_character_count(grid->items[i]);
        widths[i % columns] = width > widths[i % columns] ? width : widths[i % columns];
    }
    /* Spaces are owed until a cell follows them, so that no line ends in any. */
    for (size_t i = 0, owed = 0; i < grid->count; i++) {
        const char *cell = grid->items[i];
        const size_t column = i % columns, spare = widths[column] - rb_character_count(cell);
        const bool to_the_right = grid->kinds[column] == 'n';
        owed = (column ? owed : 0) + 2 + (to_the_right ? spare : 0);
        if (*cell) {
            fprintf(stream, "%*s", (int)owed, "");
            rb_write_plain(stream, cell);
            owed = 0;
        }
        owed += to_the_right ? 0 : spare;
        fputs(column + 1 == columns ? "\n" : "", stream);
    }
}

static void write_markdown_line(FILE *stream, const char **cells, const char *kinds,
                                bool is_heading) {
    for (size_t i = 0; kinds[i]; i++) {
        fputs("| ", stream);
        if (*cells[i]) {
            (kinds[i] == 't' && !is_heading ? rb_write_markdown : rb_write_plain)(stream, cells[i]);
            fputc(' ', stream);
        }
    }
    fputs("|\n", stream);
}

void rb_write_grid_markdown(FILE *stream, const rb_grid *grid) {
    write_markdown_line(stream, grid->items, grid->kinds, true);
    for (const char *kind = grid->kinds; *kind; kind++) {
        fputs(*kind == 'n' ? "|--:" : "|---", stream);
    }
    fputs("|\n", stream);
    const size_t columns = strlen(grid->kinds);
    for (size_t start = columns; start < grid->count; start += columns) {
        write_markdown_line(stream, grid->items + start, grid->kinds, false);
    }
}
