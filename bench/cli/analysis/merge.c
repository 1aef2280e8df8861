#include "analyze/convert/merge.h"
#include "cli/analysis/arguments.h"
#include "table/writer.h"

static const char usage[] =
    "Usage: reducebench merge [OPTIONS] SHARD.csv...\n\n"
    "Joins the files of `run --shard`. If a shard is missing, interrupted, duplicate or from\n"
    "another sweep, names it, writes nothing and exits with 2.";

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
    const rb_files files = rb_read_files(rb_parse_arguments(argc, argv, usage, options, NULL));
    bool is_whole = false;
    if (!rb_check_parts(files, settings, &is_whole)) {
        return RB_EXIT_USAGE;
    }
    rb_output_file file = rb_output_open(output);
    rb_write_header(file.stream);
    RB_EACH_AT(row, files.all) {
        row->partial = is_whole ? row->partial : RB_YES;
        rb_write_row(file.stream, row);
    }
    rb_output_commit(&file);
    return RB_EXIT_OK;
}
