#include "cli/suites.h"

static const rb_suite suites[] = {
    {"default", {"*", "f32", "sum", "2^10..2^28:4", "0", "auto,64..1024"}, "cold,steady", 3, 0.025},
    {"quick", {"*", "f32", "sum", "2^10,2^16,2^22", "0", "auto"}, "cold,steady", 2, 0.1},
    /* Only strategies whose rounding repeats, so that a status never changes by chance. */
    {"ci",
     {"onepass,exact,cub,shared-tree,cpu-simd,cpu-exact,read-ceiling,launch-floor", "f32,i32",
      "sum,argmax", "2^14,2^20,2^24", "0", "auto"},
     "steady",
     5,
     0.1},
    {"full", {"*", "all", "all", "2^10..2^28:4", "0", "auto,64..1024"}, "all", 5, 0.1},
};

const rb_suite *rb_find_suite(const char *name) {
    for (size_t i = 0; i < RB_COUNT(suites); i++) {
        if (!name || strcmp(suites[i].name, name) == 0) {
            return &suites[i];
        }
    }
    rb_fail(RB_EXIT_USAGE, "--suite: '%s' is not one of quick, default, ci, full", name);
}
