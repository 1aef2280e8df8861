#include "analyze/cases/setup.h"

#include "table/read/numbers.h"

#include <string.h>

rb_setup_fact rb_setup_of(const rb_row *row, size_t index) {
    const rb_setup_fact facts[RB_SETUP_COUNT] = {{"device", row->device},
                                                 {"driver", row->driver},
                                                 {"toolkit", row->toolkit},
                                                 {"library", row->library},
                                                 {"version", row->version},
                                                 {"build", row->build},
                                                 {"compile_flags", row->compile_flags}};
    return facts[index];
}

/* A spreadsheet turns the version 13.0 into 13 or 13,0. */
bool rb_same_setting(const char *before, const char *after) {
    rb_real first;
    rb_real second;
    return strcmp(before, after) == 0 ||
           (!rb_read_real(before, &first) && !rb_read_real(after, &second) &&
            first.value == second.value && first.value < 1e4 /* not a long seed */);
}
