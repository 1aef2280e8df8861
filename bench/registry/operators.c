#include "registry/operators.h"

#include "check/laws.h"
#include "model/names.h"
#include "process/supervisor.h"
#include "registry/descriptor.h"

#include <stdio.h>

/* Lays the fields out as a C compiler would, and checks that against the type's real size. */
static rb_layout parse_layout(const char *fields, size_t size, const char *origin) {
    rb_layout layout = {0};
    int64_t alignment = 1;
    char *words = rb_keep(rb_format("%s", fields ? fields : ""));
    char *rest = NULL;
    for (char *word = strtok_r(words, " ,", &rest); word; word = strtok_r(NULL, " ,", &rest)) {
        const int type = rb_find_name(rb_type_names, RB_TYPE_COUNT, word);
        if (type < 0 || layout.fields == RB_MAX_FIELDS) {
            rb_fail(RB_EXIT_USAGE, "%s: \"%s\" is not a list of up to %d types such as \"i64 f32\"",
                    origin, fields, RB_MAX_FIELDS);
        }
        const int64_t bytes = (int64_t)rb_type_size((rb_type)type);
        layout.size = (layout.size + bytes - 1) / bytes * bytes;
        layout.type[layout.fields] = (rb_type)type;
        layout.offset[layout.fields++] = (int32_t)layout.size;
        layout.size += bytes;
        alignment = bytes > alignment ? bytes : alignment;
    }
    layout.size = (layout.size + alignment - 1) / alignment * alignment;
    if ((size_t)layout.size != size) {
        rb_fail(RB_EXIT_USAGE, "%s: the fields \"%s\" make %d bytes, but their type has %zu",
                origin, fields ? fields : "", (int)layout.size, size);
    }
    return layout;
}

/* What only its own code can tell. */
typedef struct traits {
    rb_op meaning;
    bool commutative, has_reference;
} traits;

static void test_laws(void *context) {
    rb_user_op *user = context;
    user->hooks = rb_load_operator(user->library);
    rb_worker_enter("", 0);
    const rb_laws laws = rb_test_laws(user);
    if (laws.broken) {
        fputs(laws.broken, stderr);
        rb_fail(RB_EXIT_FINDING, "no two orders of work would agree on its answer");
    }
    const rb_oracle *oracle = user->hooks->oracle;
    const traits found = {oracle->meaning, laws.commutative, oracle->reference != NULL};
    rb_worker_send(&found, sizeof found);
}

static void receive_laws(void *context, const void *message) {
    rb_user_op *user = context;
    const traits *found = message;
    user->meaning = found->meaning;
    user->commutative = found->commutative;
    user->has_reference = found->has_reference;
}

static void require_fitting_meaning(const rb_user_op *user) {
    const rb_op op = user->meaning;
    if ((unsigned)op >= RB_OP_END || rb_op_kind_of(op) == RB_KIND_ARG_EXTREME) {
        rb_fail(RB_EXIT_USAGE, "%s: RB_MEANS takes a built-in operator that gives no index",
                user->source);
    }
    const rb_op_info info = rb_op_info_of(op);
    const int inputs = user->hooks->needs & RB_TAKES_PAIRS ? 2 : 1;
    if (user->element.fields != info.inputs || inputs != info.inputs) {
        rb_fail(RB_EXIT_USAGE, "%s: to mean %s, it must read %s", user->source, rb_op_names[op],
                info.inputs > 1 ? "pairs, as RB_OPERATOR_OF_PAIRS does" : "one array of scalars");
    }
    const rb_type type = rb_result_type(user->element.type[0], op);
    if (user->result.fields != info.outputs || user->result.type[0] != type ||
        user->result.type[info.outputs - 1] != type) {
        rb_fail(RB_EXIT_USAGE, "%s: to mean %s of %s, its result must be %s%s, not \"%s\"",
                user->source, rb_op_names[op], rb_type_names[user->element.type[0]],
                info.outputs > 1 ? "two of " : "", rb_type_names[type], user->hooks->result_fields);
    }
}

bool rb_has_operator(const rb_registry *registry, const char *name) {
    for (size_t i = 0; i < registry->operators.count; i++) {
        if (strcmp(registry->operators.items[i]->hooks->name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Users' operators had the names of the later built-in ones first, and may still take them over. */
static bool is_taken(const rb_registry *registry, const char *name) {
    const char *suffix = strrchr(name, '-');
    return rb_find_name(rb_op_names, RB_USER_OP, name) >= 0 || strcmp(name, "cumsum") == 0 ||
           (suffix && strcmp(suffix, "-scan") == 0) || rb_has_operator(registry, name);
}

void rb_register_operator(rb_registry *registry, const rb_operator *declared,
                          const rb_library *library, double timeout_s) {
    const char *path = library->origin;
    rb_operator *hooks = rb_keep(rb_allocate(1, sizeof *hooks));
    *hooks = *declared;
    rb_check_name(hooks->name, path);
    if (is_taken(registry, hooks->name)) {
        rb_fail(RB_EXIT_USAGE, "%s: the operator name '%s' is taken, or ends in -scan", path,
                hooks->name);
    }
    rb_user_op *user = rb_keep(rb_allocate(1, sizeof *user));
    *user = (rb_user_op){.hooks = hooks,
                         .library = library,
                         .source = path,
                         .element = parse_layout(hooks->element_fields, hooks->element_size, path),
                         .value = parse_layout(hooks->value_fields, hooks->value_size, path),
                         .result = parse_layout(hooks->result_fields, hooks->result_size, path)};
    for (int64_t field = 1; field < user->element.fields; field++) {
        if (user->element.type[field] != user->element.type[0]) {
            rb_fail(RB_EXIT_USAGE, "%s: an element's fields must all be of one type", path);
        }
    }
    const rb_worker_end end = rb_supervise(&(rb_supervision){
        .work = test_laws, .receive = receive_laws, .context = user, .timeout_s = timeout_s});
    if (end.ending != RB_FINISHED) {
        rb_fail(RB_EXIT_FINDING, "%s: refused '%s': %s", path, hooks->name, end.cause.message);
    }
    if (user->meaning != RB_USER_OP) {
        require_fitting_meaning(user);
    }
    RB_APPEND(&registry->operators, user);
}
