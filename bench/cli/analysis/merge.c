#include "analyze/convert/merge.h"
#include "cli/analysis/arguments.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "support/output_file.h"
#include "table/writer.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: reducebench merge [OPTIONS] SHARD.csv...\n\n"
    "Joins the files of `run --shard`. If a shard is missing, interrupted, duplicate or from\n"
    "another sweep, names it, writes nothing and exits with 2.";

static rb_part *read_parts(rb_strings files, rb_table *table) {
    rb_part *parts = rb_allocate(files.count, sizeof *parts);
    for (size_t i = 0; i < files.count; i++) {
        const size_t before = table->count;
        rb_read_rows(table, files.items[i]);
        parts[i] = (rb_part){files.items[i], NULL, table->count - before};
    }
    /* The rows move while the table grows. */
    for (size_t i = 0, first = 0; i < files.count; first += parts[i++].count) {
        parts[i].rows = parts[i].count ? &table->items[first] : NULL;
    }
    return parts;
}

rb_exit rb_merge_command(int argc, char **argv) {
    rb_merge_options settings = {0};
    const char *output = "-";
    const rb_option options[] = {
        {"allow-missing", NULL, "name missing or interrupted shards, but join the rest as partial",
         .flag = &settings.allow_missing},
        {"allow-other-device", NULL, "join shards from different models of device",
         .flag = &settings.allow_other_device},
        RB_OUTPUT_OPTION(output),
        {0}};
    const rb_strings files = rb_parse_options(argc, argv, usage, options);
    if (files.count == 0) {
        rb_fail(RB_EXIT_USAGE, "merge needs the results files of the shards");
    }

    rb_table table = {0};
    rb_part *parts = read_parts(files, &table);
    bool is_whole = false;
    const bool sound = rb_check_parts(parts, files.count, settings, &is_whole);
    if (sound) {
        rb_output_file file = rb_output_open(output);
        rb_write_header(file.stream);
        for (size_t i = 0; i < table.count; i++) {
            table.items[i].partial = is_whole ? table.items[i].partial : RB_YES;
            rb_write_row(file.stream, &table.items[i]);
        }
        rb_output_commit(&file);
    }
    free(parts);
    rb_table_free(&table);
    free(files.items);
    return sound ? RB_EXIT_OK : RB_EXIT_USAGE;
}
