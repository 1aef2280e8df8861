#include "verify/plug_ins.h"

#include "cases/problems.h"
#include "compile/cache.h"
#include "compile/hash.h"
#include "model/names.h"
#include "model/sizes.h"
#include "support/paths.h"
#include "verify/verify.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const char *appended(const char *list, const char *name) {
    return list ? rb_keep(rb_format("%s,%s", list, name)) : name;
}

/* Those of `verify --suite quick` with these --types and --ops. */
static rb_request battery_request(rb_request request) {
    rb_numbers types = {0};
    for (size_t i = 0; i < request.operations.count; i++) {
        const rb_numbers own = rb_operation_types(&request, &request.operations.items[i]);
        for (size_t k = 0; k < own.count; k++) {
            rb_append_unique(&types, own.items[k]);
        }
    }
    request.types = (rb_numbers){rb_keep(types.items), types.count};
    rb_request_texts *given = &request.given;
    given->sizes = given->shapes = given->axes = given->cases = given->input = NULL;
    given->tensor = given->order = given->keys = NULL;
    request.attributes = given->attributes = (rb_strings){0};
    given->segments = given->offsets = given->types = given->ops = NULL;
    request.file = NULL;
    for (size_t i = 0; i < request.types.count; i++) {
        given->types = appended(given->types, rb_type_names[request.types.items[i]]);
    }
    for (size_t i = 0; i < request.operations.count; i++) {
        given->ops = appended(given->ops, request.operations.items[i].name);
    }
    /* Alone, it is every one. */
    given->ops = given->ops && strcmp(given->ops, "all") == 0 ? "all,all" : given->ops;
    return request;
}

static bool is_in_name(int character) {
    return isalnum(character) || character == '_';
}

static bool has_word(const char *bytes, size_t size, const char *word, size_t length) {
    const char *end = bytes + size;
    for (const char *at = bytes; (at = memmem(at, (size_t)(end - at), word, length)); at++) {
        if ((at == bytes || !is_in_name((uint8_t)at[-1])) &&
            (at + length == end || !is_in_name((uint8_t)at[length]))) {
            return true;
        }
    }
    return false;
}

/* A variable that one of the plug-in's files names may choose what it does. The shell's own `_`
 * differs from one command to the next, and a file past this size is a vendor's library. The
 * hashes are added, as neither files nor variables come in a fixed order. */
static uint64_t hash_environment(const char *path) {
    enum { LARGEST_FILE = 16 << 20 };
    uint64_t sum = 0;
    char *bytes = rb_allocate(LARGEST_FILE, 1);
    FILE *file = fopen(path, "rbe");
    const size_t size = file ? fread(bytes, 1, LARGEST_FILE, file) : 0;
    for (char **variable = environ; *variable && size < LARGEST_FILE; variable++) {
        const size_t length = strcspn(*variable, "=");
        if (length > 1 && has_word(bytes, size, *variable, length)) {
            uint64_t hash = 0;
            rb_hash_text(&hash, *variable);
            sum += hash;
        }
    }
    if (file) {
        fclose(file);
    }
    free(bytes);
    return sum;
}

/* Everything that decides what the battery tries, and what the strategy does with it. */
static const char *path_of_pass(const rb_request *request, const rb_entry *entry) {
    static uint64_t program;
    if (!program) {
        rb_hash_file(&program, rb_driver_path());
    }
    const rb_request_texts *given = &request->given;
    const rb_device_info *device = &request->target.info;
    const char *const parts[] = {
        entry->library->build,
        entry->strategy.name,
        entry->strategy.parameters,
        device->name,
        device->driver,
        given->types,
        given->ops,
        given->blocks,
        given->grids,
        given->items,
        rb_keep(rb_format("%d %" PRIu64, device->processors, given->seed))};
    uint64_t hash = program;
    for (size_t i = 0; i < RB_COUNT(parts); i++) {
        rb_hash_text(&hash, parts[i] ? parts[i] : "");
    }
    for (size_t i = 0; i < request->operations.count; i++) {
        const rb_declared *declared = request->operations.items[i].declared;
        rb_hash_text(&hash, declared ? declared->library->build : "");
    }
    for (size_t i = 0; i < entry->library->parts.count; i++) {
        hash += hash_environment(entry->library->parts.items[i].path);
    }
    return rb_keep(rb_format("%s/passes/%016" PRIx64, rb_cache_folder(), hash));
}

/* The cache puts bytes of its own after an entry's text. */
static const char end_of_text[] = "\f";

static void recall_pass(const char *path, rb_entry *entry, FILE *report) {
    if (rb_cache_has(path)) {
        char *text = rb_read_text(path);
        fprintf(report, "%.*s%8s as this build did in an earlier run\n",
                (int)strcspn(text, end_of_text), text, "");
        free(text);
        entry->battery = "passed";
    }
}

static bool awaits_battery(const rb_entry *entry) {
    return entry->chosen && rb_entry_is_plug_in(entry) && !rb_entry_failure(entry) &&
           !entry->battery;
}

bool rb_plug_ins_pass_battery(const rb_request *request, FILE *report) {
    const rb_request own = battery_request(*request);
    rb_entry *const entries = request->registry.items;
    const char **paths =
        (const char **)rb_keep(rb_allocate(request->registry.count, sizeof *paths));
    bool is_due = false;
    for (size_t i = 0; i < request->registry.count; i++) {
        if (awaits_battery(&entries[i])) {
            paths[i] = path_of_pass(&own, &entries[i]);
            recall_pass(paths[i], &entries[i], report);
        }
        is_due |= awaits_battery(&entries[i]);
    }
    if (is_due) {
        rb_notice("verifying the plug-ins, once for each build; --no-verify leaves that out");
    }
    rb_verification verification = {
        .request = &own, .quick = true, .plugins_only = true, .report = report};
    size_t failed = rb_verify(&verification, NULL, NULL).failed;
    bool has_untried = false;
    for (size_t i = 0; i < request->registry.count; i++) {
        if (paths[i] && entries[i].pass_report) {
            rb_cache_put(paths[i], rb_keep(rb_format("%s%s", entries[i].pass_report, end_of_text)));
        }
        has_untried |= awaits_battery(&entries[i]);
    }
    /* A kernel for a few shapes of its own gets the battery's values on those. */
    if (has_untried && rb_shapes_are_given(&request->given)) {
        verification.request = request;
        failed += rb_verify(&verification, NULL, NULL).failed;
    }
    return failed == 0;
}
