#include "sweep/library.h"

#include "support/float_state.h"
#include "sweep/hash.h"
#include "sweep/registry.h"
#include "sweep/supervisor.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

static const char strategy_symbol[] = "rb_plugin_strategy";
static const char operator_symbol[] = "rb_plugin_operator";

rb_library *rb_find_library(const char *path, const char *origin, const uint64_t *sources) {
    rb_library *library = rb_keep(rb_allocate(1, sizeof *library));
    /* A name without a slash would be looked for among the system's libraries. */
    library->path = rb_keep(rb_format("%s%s", strchr(path, '/') ? "" : "./", path));
    library->origin = origin;
    if (!rb_hash_file(&library->hash, path)) {
        rb_fail(RB_EXIT_USAGE, "can't read %s: %s", path, strerror(errno));
    }
    /* The letter keeps a spreadsheet from taking it for a number. */
    library->build = rb_keep(rb_format("b%016" PRIx64, sources ? *sources : library->hash));
    library->compile_flags = "";
    return library;
}

static void *open_library(const rb_library *library, bool keeps_floats) {
    uint64_t hash = 0;
    if (!rb_hash_file(&hash, library->path) || hash != library->hash) {
        rb_fail(RB_EXIT_USAGE, "%s has changed or gone since the run began", library->path);
    }
    rb_worker_enter("", 0);
    rb_use_strategy_floats();
    void *handle = dlopen(library->path, RTLD_NOW | RTLD_LOCAL);
    if (!keeps_floats) {
        rb_reset_thread_floats();
    }
    rb_use_driver_floats();
    rb_worker_leave();
    if (!handle) {
        rb_fail(RB_EXIT_USAGE, "can't load %s, which must be a .c, .cu or .so file: %s",
                library->origin, dlerror());
    }
    return handle;
}

void rb_load_hooks(const rb_library *library, rb_strategy *strategy, bool keeps_floats) {
    const rb_strategy loaded = rb_checked_strategy(
        dlsym(open_library(library, keeps_floats), strategy_symbol), library->origin);
    strategy->plan = loaded.plan;
    strategy->prepare = loaded.prepare;
    strategy->run = loaded.run;
    strategy->library = loaded.library;
}

const rb_operator *rb_load_operator(const rb_library *library) {
    return dlsym(open_library(library, false), operator_symbol);
}

/* A descriptor's pointers mean nothing in another process, so its text travels beside it. */
typedef struct description {
    bool is_operator;
    rb_descriptor descriptor;
    char name[64], summary[1024], element_fields[256], value_fields[256];
} description;

_Static_assert(sizeof(description) <= RB_MAX_MESSAGE, "a description is one message");

typedef struct reader {
    const rb_library *library;
    description *answer;
} reader;

#define COPY_TEXT(to, from) snprintf(to, sizeof(to), "%s", (from) ? (from) : "")

static void describe(void *context) {
    const reader *self = context;
    description *answer = self->answer;
    void *handle = open_library(self->library, false);
    const rb_strategy *strategy = dlsym(handle, strategy_symbol);
    const rb_operator *user_op = dlsym(handle, operator_symbol);
    if (strategy) {
        rb_strategy *copy = &answer->descriptor.strategy;
        *copy = rb_checked_strategy(strategy, self->library->origin);
        COPY_TEXT(answer->name, copy->name);
        COPY_TEXT(answer->summary, copy->summary);
        copy->plan = NULL;
        copy->prepare = copy->run = NULL;
        copy->library = NULL;
    } else if (user_op) {
        answer->is_operator = true;
        answer->descriptor.user_op.element_size = user_op->element_size;
        answer->descriptor.user_op.value_size = user_op->value_size;
        COPY_TEXT(answer->name, user_op->name);
        COPY_TEXT(answer->element_fields, user_op->element_fields);
        COPY_TEXT(answer->value_fields, user_op->value_fields);
    } else {
        rb_fail(RB_EXIT_USAGE, "%s defines neither RB_STRATEGY nor RB_OPERATOR",
                self->library->origin);
    }
    rb_worker_send(answer, sizeof *answer);
}

static void receive_description(void *context, const void *message) {
    *((reader *)context)->answer = *(const description *)message;
}

rb_descriptor rb_read_descriptor(const rb_library *library, double timeout_s) {
    description *answer = rb_keep(rb_allocate(1, sizeof *answer));
    reader self = {library, answer};
    const rb_worker_end end = rb_supervise(&(rb_supervision){.work = describe,
                                                             .receive = receive_description,
                                                             .context = &self,
                                                             .timeout_s = timeout_s});
    if (end.gave_cause) {
        rb_fail(end.status, "%s", end.cause.message);
    }
    if (end.ending != RB_FINISHED) {
        rb_fail(RB_EXIT_FINDING, "%s failed as it was loaded, when its constructors run: %s",
                library->origin, end.cause.message);
    }
    rb_descriptor descriptor = answer->descriptor;
    if (answer->is_operator) {
        descriptor.user_op.name = answer->name;
        descriptor.user_op.element_fields = answer->element_fields;
        descriptor.user_op.value_fields = answer->value_fields;
    } else {
        descriptor.strategy.name = answer->name;
        descriptor.strategy.summary = answer->summary;
    }
    return descriptor;
}
