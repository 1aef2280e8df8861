#include "cli/provenance.h"

#include "model/names.h"
#include "support/quote.h"
#include "support/version.h"
#include "table/columns.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

/* How many words this option takes up, if it is one that differs between the shards of a sweep.
 * A long option may be abbreviated. */
static int words_left_out(const char *word) {
    static const char *const options[] = {"--output", "--shard", "--device"};
    if (strncmp(word, "-o", 2) == 0) {
        return word[2] ? 1 : 2;
    }
    const size_t length = strcspn(word, "=");
    for (size_t i = 0; i < RB_COUNT(options) && length > 2; i++) {
        if (strncmp(word, options[i], length) == 0) {
            return word[length] ? 1 : 2;
        }
    }
    return 0;
}

static const char *command_text(int argc, char **argv) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    fputs("reducebench", stream);
    for (int i = 0; i < argc;) {
        const bool is_label = i > 0 && strcmp(argv[i - 1], "--label") == 0;
        const int left_out = is_label ? 0 : words_left_out(argv[i]);
        if (!left_out) {
            rb_write_shell_word(stream, argv[i]);
        }
        i += left_out ? left_out : 1;
    }
    fclose(stream);
    return rb_keep(text);
}

rb_row rb_provenance(const rb_sweep *sweep, int argc, char **argv, const char *commit,
                     const char *label) {
    const rb_target *target = &sweep->request->target;
    struct timespec now;
    struct tm utc;
    char second[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(second, sizeof second, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    const uint64_t unique =
        rb_random_at((uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec, (uint64_t)getpid());

    rb_row row = rb_empty_row();
    row.schema = RB_SCHEMA;
    row.device = target->info.name;
    row.backend = rb_backend_names[target->backend];
    row.peak_gb_per_s = target->info.peak_gb_per_s;
    row.cache_bytes = target->info.cache_bytes;
    row.driver = target->info.driver;
    row.toolkit = target->info.toolkit;
    row.run = rb_keep(rb_format("r%012" PRIx64, unique >> 16));
    row.timestamp = rb_keep(rb_format("%s.%03ldZ", second, now.tv_nsec / 1000000));
    row.commit = commit ? commit : rb_commit;
    row.label = label ? label : "";
    row.seed = (int64_t)sweep->request->given.seed;
    row.shard =
        sweep->is_sharded ? rb_keep(rb_format("%d of %d", sweep->shard, sweep->shards)) : "";
    row.version = rb_version;
    row.command = command_text(argc, argv);
    return row;
}
