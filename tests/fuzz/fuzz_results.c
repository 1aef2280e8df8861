/* Whatever the reader accepts can be analysed, and reads back once it is written. */
#include "analyze/gate/formats.h"
#include "analyze/history/history.h"
#include "analyze/rank/best.h"
#include "fuzz.h"
#include "table/read/reader.h"
#include "table/writer.h"

static void analyse(const rb_table *table, FILE *stream) {
    rb_error error;
    rb_comparison comparison;
    const rb_compare_options options = {RB_DEFAULT_THRESHOLD, .normalize = table->count % 2,
                                        .lists_all = true};
    const size_t half = table->count / 2;
    if (rb_compare((rb_rows){table->items, half},
                   (rb_rows){table->items + half, table->count - half}, options, &comparison,
                   &error)) {
        rb_write_comparison_text(stream, &comparison);
        rb_write_comparison_markdown(stream, &comparison);
        rb_write_comparison_json(stream, &comparison);
        rb_write_comparison_junit(stream, &comparison);
    }
    const rb_rows rows = {table->items, table->count};
    rb_history history;
    if (rb_find_history(rows, (rb_history_options){RB_DEFAULT_THRESHOLD}, &history, &error)) {
        rb_write_history_text(stream, &history);
        rb_write_history_json(stream, &history);
    }
    const rb_groups groups = rb_group_rows(rows);
    rb_write_best_text(stream, groups, RB_BEST_DEFAULTS);
    rb_write_best_header(stream, groups, RB_BEST_DEFAULTS);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    rb_table table = {0};
    rb_error error;
    if (rb_table_parse(&table, "input", (const char *)bytes, size, &error) && table.count) {
        char *text = NULL;
        size_t length = 0;
        FILE *stream = open_memstream(&text, &length);
        rb_write_header(stream);
        for (size_t i = 0; i < table.count; i++) {
            rb_write_row(stream, &table.items[i]);
        }
        fflush(stream);
        rb_table again = {0};
        require(rb_table_parse(&again, "output", text, length, &error));
        require(again.count == table.count);
        rb_table_free(&again);
        analyse(&table, stream);
        fclose(stream);
        free(text);
    }
    rb_table_free(&table);
    rb_arena_release(0);
    return 0;
}
