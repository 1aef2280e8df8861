#include "cli/suites.h"

#include "support/paths.h"

#include <strings.h>

static const char usual_modes[] = "chained,cold,steady";

static const rb_suite suites[] = {
    {"default", {"*", "f32", "sum", "2^10..2^28:4", "0", "auto,64..1024"}, usual_modes, 3, 0.018},
    {"quick", {"*", "f32", "sum", "2^10,2^16,2^22", "0", "auto"}, usual_modes, 2, 0.1},
    /* Only strategies whose rounding repeats, so that a status never changes by chance. The
     * largest size is odd, so that whichever path a large input takes has a tail. */
    {"ci",
     {"onepass,exact,cub,shared-tree,cpu-simd,cpu-exact,read-ceiling,launch-floor", "f32,i32",
      "sum,argmax", "2^14,2^20,2^24,19999999", "0", "auto"},
     "steady",
     5,
     0.1,
     .fits_plug_ins = true},
    {"full", {"*", "all", "all", "2^10..2^28:4", "0", "auto,64..1024"}, "all", 5, 0.1},
    {"tensor",
     {"onepass,cub,cub-fixed-rows,cub-not-guaranteed,cublas-*,cudnn,thread-per-column,cpu-simd,*-"
      "ceiling",
      "f32", "sum", NULL, "0", "auto"},
     "chained,steady",
     3,
     0.025,
     "share/reducebench/suites/tensor.csv"},
    {"keyed",
     {"*", "f32", "sum", NULL, "0", "auto"},
     "chained,steady",
     3,
     0.025,
     "share/reducebench/suites/keyed.csv"},
    {"norms",
     {"*", "f32", "softmax", NULL, "0", "auto"},
     "chained,steady",
     3,
     0.025,
     "share/reducebench/suites/norms.csv"},
};

static const rb_suite *find_suite(const char *name) {
    for (size_t i = 0; i < RB_COUNT(suites); i++) {
        if (!name || strcasecmp(suites[i].name, name) == 0) {
            return &suites[i];
        }
    }
    rb_fail(RB_EXIT_USAGE,
            "--suite: '%s' is not one of quick, default, ci, full, tensor, keyed, norms", name);
}

const rb_suite *rb_choose_suite(const char *name, rb_request_texts *given) {
    const rb_suite *suite = find_suite(name);
    if (suite->cases && !given->sizes && !given->shapes && !given->cases && !given->input) {
        const char *const needs[][2] = {{given->segments, "--segments needs --sizes"},
                                        {given->axes, "--axes needs --shapes"},
                                        {given->order, "--order needs --shapes"},
                                        {given->keys, "--keys needs --sizes or --shapes"}};
        for (size_t i = 0; i < RB_COUNT(needs); i++) {
            if (needs[i][0]) {
                rb_fail(RB_EXIT_USAGE, "--suite %s has its own shapes and axes, so %s", name,
                        needs[i][1]);
            }
        }
        given->cases = rb_keep(rb_resource_path(suite->cases));
    }
    return suite;
}
