#include "cases/own_cases.h"

#include "model/names.h"
#include "model/sizes.h"
#include "ops/table.h"

/* With more pairs of an operation and a type than this, only some are run. */
enum { MOST_PAIRS = 16, ROW_LENGTH = 256, BINS = 4096 };

static const rb_segment ragged = {"ragged-256", "ragged-256", ROW_LENGTH, true};

/* The forms of shape in which some plug-in takes that operation and type. */
static uint32_t forms_for(const rb_request *request, size_t operation_place, size_t type_place) {
    const rb_operation *operation = &request->operations.items[operation_place];
    uint32_t forms = 0;
    for (size_t i = 0; i < request->registry.count; i++) {
        const rb_strategy *strategy = &request->registry.items[i].strategy;
        if (rb_entry_is_plug_in(&request->registry.items[i]) &&
            (strategy->types & RB_BIT(request->types.items[type_place])) &&
            rb_claims(strategy, operation)) {
            forms |= strategy->shapes & rb_forms_of(operation);
        }
    }
    return forms;
}

/* What the plug-ins take between them. */
static rb_strategy all_plug_ins(const rb_registry *registry) {
    rb_strategy all = {0};
    for (const rb_entry *entry = registry->items; entry < registry->items + registry->count;
         entry++) {
        if (rb_entry_is_plug_in(entry)) {
            all.types |= entry->strategy.types;
            all.shapes |= entry->strategy.shapes;
        }
    }
    return all;
}

/* After the suite's own, here and below. */
static void add_types(rb_request *request, const rb_strategy *own) {
    rb_numbers types = {0};
    for (size_t i = 0; i < request->types.count; i++) {
        RB_APPEND(&types, request->types.items[i]);
    }
    for (int type = 0; type < RB_TYPE_COUNT; type++) {
        if (own->types & RB_BIT(type)) {
            rb_append_unique(&types, type);
        }
    }
    rb_keep(types.items);
    request->types = types;
}

static bool has_operation(const rb_request *request, const char *name) {
    bool found = false;
    for (size_t i = 0; i < request->operations.count; i++) {
        found |= strcmp(request->operations.items[i].name, name) == 0;
    }
    return found;
}

static void add_operations(rb_request *request) {
    const rb_request listed = *request;
    request->operations.items = NULL;
    request->operations.count = 0;
    for (size_t i = 0; i < listed.operations.count; i++) {
        RB_APPEND(&request->operations, listed.operations.items[i]);
    }
    for (const rb_operation *const *operation = rb_operations; *operation; operation++) {
        for (size_t i = 0; i < request->registry.count; i++) {
            const rb_entry *entry = &request->registry.items[i];
            if (rb_entry_is_plug_in(entry) && rb_claims(&entry->strategy, *operation) &&
                !has_operation(request, (*operation)->name)) {
                RB_APPEND(&request->operations, **operation);
            }
        }
    }
    rb_keep(request->operations.items);
}

/* A case of each form at each of the suite's sizes. An odd size has rows of an odd length. */
static void add_shapes(rb_listed_shapes *listed, rb_listed_shapes sizes, rb_listed_shape line,
                       uint32_t forms) {
    for (size_t i = 0; i < sizes.count; i++) {
        const rb_tensor flat = sizes.items[i].tensor;
        const int64_t n = rb_tensor_elements(&flat), length = ROW_LENGTH + n % 2;
        const int64_t extents[] = {n / length, length};
        const rb_tensor matrix = rb_dense_tensor(2, extents, false);
        const struct {
            uint32_t forms, axes;
            const rb_tensor *tensor;
            const rb_segment *segment;
            rb_key_source keys;
        } kinds[] = {{RB_BIT(RB_WHOLE) | RB_BIT(RB_SCAN), 1, &flat},
                     {RB_BIT(RB_ROWS) | RB_BIT(RB_ROW_SCAN), 2, &matrix},
                     {RB_BIT(RB_AXES) | RB_BIT(RB_AXIS_SCAN), 1, &matrix},
                     {RB_BIT(RB_RAGGED) | RB_BIT(RB_RAGGED_SCAN), 1, &flat, &ragged},
                     {RB_BIT(RB_KEYED), 1, &flat, NULL, {RB_ZIPF_KEYS, BINS}}};
        for (size_t k = 0; k < RB_COUNT(kinds); k++) {
            if (forms & kinds[k].forms) {
                line.tensor = *kinds[k].tensor;
                line.tensor.axes = kinds[k].axes;
                line.segment = kinds[k].segment;
                line.keys = kinds[k].keys;
                RB_APPEND(listed, line);
            }
        }
    }
}

/* The first few operations and types are those that the suite or the command line chose, and all
 * their pairs are run. Of many others, a pair is run only if its operation or type has none yet. */
static void list_own_shapes(rb_request *request, size_t first_operations, size_t first_types) {
    const size_t types = request->types.count, pairs = request->operations.count * types;
    size_t taken = 0;
    for (size_t i = 0; i < pairs; i++) {
        taken += forms_for(request, i / types, i % types) != 0;
    }
    rb_listed_shapes listed = {0};
    uint64_t run_operations = 0, run_types = 0;
    for (size_t i = 0; i < pairs; i++) {
        const size_t operation = i / types, type = i % types;
        const uint32_t forms = forms_for(request, operation, type);
        const bool is_chosen = operation < first_operations && type < first_types;
        const bool is_new = !(run_operations >> operation & run_types >> type & 1);
        if (forms && (taken <= MOST_PAIRS || is_chosen || is_new)) {
            const rb_listed_shape line = {.operation_name =
                                              request->operations.items[operation].name,
                                          .type = (rb_type)request->types.items[type]};
            add_shapes(&listed, request->shapes, line, forms);
            run_operations |= UINT64_C(1) << operation;
            run_types |= UINT64_C(1) << type;
        }
    }
    rb_keep(listed.items);
    request->shapes = listed;
}

void rb_fit_axes_to_plug_ins(rb_request *request) {
    const rb_request_texts *given = &request->given;
    const rb_strategy own = all_plug_ins(&request->registry);
    if (!own.shapes || request->registry.operators.count > 0) {
        return;
    }
    if (!given->strategies) {
        for (size_t i = 0; i < request->registry.count; i++) {
            rb_entry *entry = &request->registry.items[i];
            entry->chosen &= rb_entry_is_plug_in(entry) || (entry->strategy.flags & RB_YARDSTICK);
        }
        rb_choose_strategies(&request->registry, request->target.backend, "*-ceiling");
    }
    const size_t operations = request->operations.count, types = request->types.count;
    if (!given->types && !given->cases && !given->input) {
        add_types(request, &own);
    }
    if (!given->ops && !given->cases) {
        add_operations(request);
    }
    if (!rb_shapes_are_given(given) && !given->segments && !given->axes) {
        list_own_shapes(request, operations, types);
    }
}
