#include "registry/loading.h"

#include "compile/hash.h"
#include "ops/declared.h"
#include "ops/declared_formula.h"
#include "ops/table.h"
#include "process/supervisor.h"
#include "registry/descriptor.h"
#include "registry/python.h"
#include "support/float_state.h"
#include "support/memory.h"
#include "support/output_file.h"
#include "support/paths.h"
#include "table/row.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Any may be NULL. */
typedef struct exports {
    const rb_strategy *const *strategies;
    const rb_strategy *strategy;
    const rb_operator *user_op;
} exports;

static bool is_describing; /* in the process of rb_read_declarations() */
static struct {
    const rb_library **items;
    size_t count;
} opened;

static void require_unchanged(const rb_library *library) {
    for (size_t i = 0; i < library->parts.count; i++) {
        const rb_library_part *part = &library->parts.items[i];
        uint64_t hash = 0;
        if (!rb_hash_file(&hash, part->path) || hash != part->hash) {
            rb_worker_enter("", 0); /* it is no case's fault */
            rb_fail(RB_EXIT_USAGE, "%s has changed or gone since the run began", part->path);
        }
    }
}

void rb_require_unchanged(void) {
    for (size_t i = 0; i < opened.count; i++) {
        require_unchanged(opened.items[i]);
    }
}

static exports exports_of(const rb_library *library) {
    if (rb_is_python(library->path)) {
        return (exports){rb_import_python(library->origin, is_describing)};
    }
    void *handle = dlopen(library->path, RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        rb_fail(RB_EXIT_USAGE, "can't load %s, which must be a .c, .cu, .py or .so file: %s",
                library->origin, dlerror());
    }
    return (exports){(const rb_strategy *const *)dlsym(handle, "rb_plugin_strategies"),
                     dlsym(handle, "rb_plugin_strategy"), dlsym(handle, "rb_plugin_operator")};
}

static exports open_library(const rb_library *library, bool keeps_floats) {
    RB_APPEND(&opened, library);
    require_unchanged(library);
    rb_worker_enter("", 0);
    rb_use_strategy_floats();
    const exports found = exports_of(library);
    if (!keeps_floats) {
        rb_reset_thread_floats();
    }
    rb_use_driver_floats();
    require_unchanged(library);
    rb_worker_leave();
    return found;
}

/* NULL past the last. */
static const rb_strategy *strategy_at(exports found, size_t place) {
    if (found.strategies) {
        return found.strategies[place];
    }
    return place == 0 ? found.strategy : NULL;
}

static void take_hooks(rb_strategy *to, const rb_strategy *from) {
    to->plan = from->plan;
    to->prepare = from->prepare;
    to->run = from->run;
    to->library = from->library;
    to->open = from->open;
    to->close = from->close;
    to->accept = from->accept;
}

void rb_load_hooks(const rb_library *library, rb_strategy *strategy, bool keeps_floats) {
    const exports found = open_library(library, keeps_floats);
    for (size_t place = 0; strategy_at(found, place); place++) {
        const rb_strategy loaded = rb_checked_strategy(strategy_at(found, place), library->origin);
        if (rb_is_version_of(strategy->name, loaded.name)) {
            take_hooks(strategy, &loaded);
            strategy->flags = loaded.flags; /* which may depend on the version of its library */
            return;
        }
    }
    rb_fail(RB_EXIT_USAGE, "%s no longer defines '%s'", library->origin, strategy->name);
}

const rb_operator *rb_load_operator(const rb_library *library) {
    return open_library(library, false).user_op;
}

typedef enum kind { STRATEGY, OPERATOR, FORMULA, PART, TEXT } kind;

typedef struct formula_news {
    kind kind;
    rb_declaration declaration;
} formula_news;

void rb_take_declaration(const rb_declaration *declaration, rb_declared_formula *formula) {
    const rb_library *library = opened.items[opened.count - 1];
    rb_check_name(declaration->name, library->origin);
    const rb_operation *operation = rb_declare(declaration, library, library->origin);
    /* Several plug-ins may bring the same one, and the first has the reference. */
    if (operation->declared->library != library) {
        return;
    }
    operation->declared->formula = formula;
    if (!is_describing) {
        return;
    }
    if (!rb_takes_rows_apart(operation)) {
        rb_fail(RB_EXIT_USAGE,
                "%s: '%s' gives other results on several rows than on each alone. A row must not "
                "depend on others, and an output for each column must be a sum over the rows",
                library->origin, operation->name);
    }
    const formula_news news = {FORMULA, *declaration};
    rb_worker_send(&news, sizeof news);
}

void rb_load_formulas(void) {
    for (const rb_operation *const *operation = rb_operations; *operation; operation++) {
        const rb_declared *declared = (*operation)->declared;
        if (declared && !declared->formula) {
            open_library(declared->library, false);
        }
    }
}

typedef struct addition {
    kind kind;
    char text[RB_MAX_MESSAGE - sizeof(kind)];
} addition;

/* A descriptor's pointers mean nothing in another process, so its text travels beside it. */
typedef struct description {
    kind kind;
    rb_strategy strategy;
    rb_operator user_op;
    char name[64], summary[512], parameters[512], operations[1024];
    char element_fields[128], value_fields[128], result_fields[128];
} description;

_Static_assert(sizeof(description) <= RB_MAX_MESSAGE, "a description is one message");

typedef struct reader {
    rb_library *library;
    struct timespec start;
    rb_declarations declared;
} reader;

#define COPY_TEXT(to, from) snprintf(to, sizeof(to), "%s", (from) ? (from) : "")

static void send_strategy(const rb_strategy *strategy, const char *origin) {
    description sent = {.strategy = rb_checked_strategy(strategy, origin)};
    COPY_TEXT(sent.name, sent.strategy.name);
    COPY_TEXT(sent.summary, sent.strategy.summary);
    COPY_TEXT(sent.operations, sent.strategy.operations);
    if (COPY_TEXT(sent.parameters, sent.strategy.parameters) >= (int)sizeof sent.parameters) {
        rb_fail(RB_EXIT_USAGE, "%s: the parameters of '%s' are longer than %zu characters", origin,
                sent.name, sizeof sent.parameters - 1);
    }
    take_hooks(&sent.strategy, &(rb_strategy){0});
    rb_worker_send(&sent, sizeof sent);
}

static void send_operator(const rb_operator *user_op, const char *origin) {
    if (user_op->size < sizeof *user_op) {
        rb_fail(RB_EXIT_USAGE, "%s: give an operator as source, with this program's headers",
                origin);
    }
    description sent = {.kind = OPERATOR,
                        .user_op = {.element_size = user_op->element_size,
                                    .value_size = user_op->value_size,
                                    .result_size = user_op->result_size,
                                    .needs = user_op->needs}};
    COPY_TEXT(sent.name, user_op->name);
    COPY_TEXT(sent.element_fields, user_op->element_fields);
    COPY_TEXT(sent.value_fields, user_op->value_fields);
    COPY_TEXT(sent.result_fields, user_op->result_fields);
    rb_worker_send(&sent, sizeof sent);
}

void rb_add_to_build(const char *text, bool is_file) {
    addition sent = {is_file ? PART : TEXT};
    COPY_TEXT(sent.text, is_file ? rb_absolute_path(text) : text);
    rb_worker_send(&sent, sizeof sent);
}

static int list_loaded(struct dl_phdr_info *library, size_t size, void *paths) {
    (void)size;
    RB_APPEND((rb_strings *)paths, library->dlpi_name);
    return 0;
}

/* The system's libraries are the machine's, and a Python package goes by its own list of hashes. */
static void add_loaded_libraries(const rb_library *library, rb_strings before) {
    rb_strings after = {0};
    dl_iterate_phdr(list_loaded, &after);
    for (size_t i = 0; i < after.count; i++) {
        const char *path = after.items[i];
        const bool is_systems = fnmatch("/lib/*", path, 0) == 0 ||
                                fnmatch("/lib64/*", path, 0) == 0 ||
                                fnmatch("/usr/lib*", path, 0) == 0;
        if (!rb_is_listed(before, path) && strcmp(path, library->path) != 0 && !is_systems &&
            !(rb_is_python(library->path) && strstr(path, "-packages/"))) {
            rb_add_to_build(path, true);
        }
    }
    free((void *)after.items);
}

static void describe(void *context) {
    const rb_library *library = ((const reader *)context)->library;
    is_describing = true;
    rb_strings loaded = {0};
    dl_iterate_phdr(list_loaded, &loaded);
    const exports found = open_library(library, false);
    add_loaded_libraries(library, loaded);
    free((void *)loaded.items);
    if (strategy_at(found, 0)) {
        for (size_t place = 0; strategy_at(found, place); place++) {
            send_strategy(strategy_at(found, place), library->origin);
        }
    } else if (found.user_op) {
        send_operator(found.user_op, library->origin);
    } else if (!rb_is_python(library->path)) {
        rb_fail(RB_EXIT_USAGE, "%s defines neither RB_STRATEGY nor RB_OPERATOR", library->origin);
    }
}

static void receive_part(const reader *self, const char *path) {
    rb_library_part part = {rb_keep(rb_format("%s", path))};
    struct stat file;
    if (stat(path, &file) != 0 || !rb_hash_file(&part.hash, path)) {
        return; /* a temporary file */
    }
    uint64_t named = part.hash;
    rb_hash_text(&named, rb_file_name(path));
    rb_add_identity(self->library, named);
    rb_protect_input(path);
    /* What the plug-in writes as it loads, it may write again in each worker. */
    if (file.st_ctim.tv_sec != self->start.tv_sec ? file.st_ctim.tv_sec < self->start.tv_sec
                                                  : file.st_ctim.tv_nsec < self->start.tv_nsec) {
        RB_APPEND(&self->library->parts, part);
    }
}

static void receive_description(void *context, const void *message) {
    const addition *added = message;
    if (added->kind == PART) {
        receive_part(context, added->text);
        return;
    }
    if (added->kind == TEXT) {
        uint64_t hash = 0;
        rb_hash_text(&hash, added->text);
        rb_add_identity(((reader *)context)->library, hash);
        return;
    }
    if (added->kind == FORMULA) {
        const rb_library *library = ((reader *)context)->library;
        rb_declare(&((const formula_news *)message)->declaration, library, library->origin);
        return;
    }
    rb_declarations *declared = &((reader *)context)->declared;
    description *kept = rb_keep(rb_allocate(1, sizeof *kept));
    *kept = *(const description *)message;
    if (kept->kind == OPERATOR) {
        declared->user_op = kept->user_op;
        declared->user_op.name = kept->name;
        declared->user_op.element_fields = kept->element_fields;
        declared->user_op.value_fields = kept->value_fields;
        declared->user_op.result_fields = kept->result_fields;
    } else {
        kept->strategy.name = kept->name;
        kept->strategy.summary = kept->summary;
        kept->strategy.operations = kept->operations;
        kept->strategy.parameters = kept->parameters;
        RB_APPEND(&declared->strategies, kept->strategy);
    }
}

rb_declarations rb_read_declarations(rb_library *library, double timeout_s) {
    reader self = {library};
    clock_gettime(CLOCK_REALTIME_COARSE, &self.start); /* the clock of files' times */
    const rb_worker_end end = rb_supervise(&(rb_supervision){.work = describe,
                                                             .receive = receive_description,
                                                             .context = &self,
                                                             .timeout_s = timeout_s});
    rb_keep(self.declared.strategies.items);
    if (end.gave_cause) {
        rb_fail(end.status, "%s", end.cause.message);
    }
    if (end.ending != RB_FINISHED) {
        rb_fail(RB_EXIT_FINDING, "%s failed as it was loaded, when its constructors run: %s",
                library->origin, end.cause.message);
    }
    return self.declared;
}
