#include "analyze/convert/merge.h"

#include "analyze/cases/case.h"
#include "analyze/cases/group.h"

enum { MOST_SHARDS = 1000000, MOST_NAMED = 40 };

typedef struct owner {
    const rb_file *part;
    const rb_row *row; /* the shard's first */
    size_t least_rounds;
    bool partial;
} owner;

typedef struct sweep {
    owner first;
    long total;
    owner *shards; /* from 1 to `total` */
    size_t most_rounds;
    bool shares_a_shard; /* some input is not alone in its shard */
    rb_merge_options options;
} sweep;

static bool read_shard(const char *text, long *index, long *total) {
    char *end = NULL;
    *index = strtol(text, &end, 10);
    if (strncmp(end, " of ", 4) != 0) {
        return false;
    }
    *total = strtol(end + 4, &end, 10);
    return !*end && *index >= 1 && *index <= *total && *total <= MOST_SHARDS;
}

static bool agrees(const sweep *whole, const rb_file *part, const char *what, const char *own,
                   const char *expected) {
    if (strcmp(own, expected) == 0) {
        return true;
    }
    rb_notice("mismatched: %s has the %s '%s', but %s has '%s'", part->path, what, own,
              whole->first.part->path, expected);
    return false;
}

static bool belongs(const sweep *whole, const rb_file *part, const rb_row *row, long total) {
    const rb_row *first = whole->first.row;
    if (total != whole->total) {
        return agrees(whole, part, "shard", row->shard, first->shard);
    }
    if (row->seed != first->seed) {
        rb_notice("mismatched: %s has another seed than %s", part->path, whole->first.part->path);
        return false;
    }
    return agrees(whole, part, "command", row->command, first->command) &&
           agrees(whole, part, "commit", row->commit, first->commit) &&
           agrees(whole, part, "version", row->version, first->version) &&
           (whole->options.allow_other_device ||
            agrees(whole, part, "device", row->device, first->device));
}

/* A row with a note may have fewer rounds by design, as when one call outlasts the budget. */
static void count_rounds(sweep *whole, owner *shard, const rb_row *row) {
    if (rb_status_is_timed(row->status) && !*row->note) {
        const size_t rounds = row->round_us.count;
        shard->least_rounds = rounds < shard->least_rounds ? rounds : shard->least_rounds;
        whole->most_rounds = rounds > whole->most_rounds ? rounds : whole->most_rounds;
    }
}

static bool same_input(const rb_row *a, const rb_row *b) {
    return a->n == b->n && rb_alike_but_for(RB_BY_MODE, a, b);
}

static bool claim(sweep *whole, const rb_file *part, const rb_row *row) {
    long index = 0;
    long total = 0;
    if (!read_shard(row->shard, &index, &total)) {
        rb_notice("mismatched: %s is not from `run --shard`: its shard is '%s'", part->path,
                  row->shard);
        return false;
    }
    if (!whole->shards) {
        whole->first = (owner){part, row};
        whole->total = total;
        whole->shards = rb_arena_allocate((size_t)total + 1, sizeof *whole->shards);
    }
    if (!belongs(whole, part, row, total)) {
        return false;
    }
    owner *known = &whole->shards[index];
    if (!known->part) {
        *known = (owner){part, row, SIZE_MAX};
    } else if (known->part != part || strcmp(known->row->run, row->run) != 0 ||
               rb_case_order(known->row, row) == 0) {
        rb_notice("duplicate: shard %s is in %s and again in %s", row->shard, known->part->path,
                  part->path);
        return false;
    }
    whole->shares_a_shard |= !same_input(known->row, row);
    known->partial |= row->partial == RB_YES;
    count_rounds(whole, known, row);
    return true;
}

/* Files without the column `partial` can only show it by cases that have fewer rounds. */
static bool all_finished(const sweep *whole) {
    bool finished = true;
    for (const owner *shard = whole->shards + 1; shard <= whole->shards + whole->total; shard++) {
        if (shard->partial) {
            rb_notice("interrupted: shard %s in %s is partial", shard->row->shard,
                      shard->part->path);
            finished = false;
        } else if (shard->part && shard->least_rounds < whole->most_rounds) {
            rb_notice("interrupted: shard %s in %s has cases with %zu of the %zu rounds",
                      shard->row->shard, shard->part->path, shard->least_rounds,
                      whole->most_rounds);
            finished = false;
        }
    }
    return finished;
}

/* Every shard is dealt one input before any gets a second, so only the last can be without. */
static size_t spare_shards(const sweep *whole) {
    long last = whole->total;
    while (!whole->shares_a_shard && last > 0 && !whole->shards[last].part) {
        last--;
    }
    return (size_t)(whole->total - last);
}

/* A shard without cases has no row to say which it is, so such files can only be counted. */
static bool is_complete(const sweep *whole, size_t empty_parts) {
    rb_strings numbers = {0};
    size_t absent = 0;
    for (long index = 1; index <= whole->total; index++) {
        if (!whole->shards[index].part && absent++ <= MOST_NAMED) {
            RB_ADD(&numbers, absent > MOST_NAMED ? "..." : rb_text("%ld", index));
        }
    }
    const char *list = rb_join(", ", numbers);
    if (absent > empty_parts && empty_parts) {
        rb_notice("missing: %zu of the shards %s of %ld (files without rows stand for the rest)",
                  absent - empty_parts, list, whole->total);
    } else if (absent > empty_parts) {
        rb_notice("missing: shard%s %s of %ld", absent > 1 ? "s" : "", list, whole->total);
    }
    return absent == empty_parts;
}

static bool is_named_earlier(const rb_file *parts, size_t index) {
    for (size_t i = 0; i < index; i++) {
        if (strcmp(parts[i].path, parts[index].path) == 0) {
            rb_notice("duplicate: %s is given twice", parts[i].path);
            return true;
        }
    }
    return false;
}

bool rb_check_parts(rb_files parts, rb_merge_options options, bool *is_whole) {
    sweep whole = {.options = options};
    *is_whole = true;
    bool sound = true;
    for (size_t i = 0; i < parts.count; i++) {
        bool fits = !is_named_earlier(parts.items, i);
        for (size_t row = 0; fits && row < parts.items[i].rows.count; row++) {
            fits = claim(&whole, &parts.items[i], &parts.items[i].rows.items[row]);
        }
        sound &= fits;
    }
    if (whole.shards) {
        const size_t spare = spare_shards(&whole);
        size_t empty_parts = 0;
        RB_EACH_AT(part, parts) {
            if (part->rows.count == 0 && ++empty_parts > spare) {
                rb_notice("interrupted: %s has no rows", part->path);
                *is_whole = false;
            }
        }
        *is_whole &= is_complete(&whole, empty_parts < spare ? empty_parts : spare);
        *is_whole &= all_finished(&whole);
    } else if (sound) {
        rb_notice("none of the files has any rows");
        sound = false;
    }
    return sound && (*is_whole || options.allow_missing);
}
