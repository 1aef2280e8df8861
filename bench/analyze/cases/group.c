#include "analyze/cases/group.h"

#include "analyze/cases/timestamp.h"

#include <inttypes.h>
#include <math.h>
#include <reducebench/types.h>

/* Orders "" before all, and 8 before 16. */
static int by_text(const char *a, const char *b) {
    return a == b ? 0 : strverscmp(a, b);
}

int rb_name_order(const char *a, const char *b) {
#define TYPE_NAME(_, constant, name, ...) #name,
#define OP_NAME(_, constant, number, name, ...) #name,
#define MODE_NAMES "chained", "steady", "cold", "hot", "dirty", "host"
    static const char *const names[] = {RB_TYPE_TABLE(TYPE_NAME, ) RB_OP_TABLE(OP_NAME, )
                                            MODE_NAMES};
    for (size_t i = 0; a != b && i < RB_COUNT(names); i++) {
        const bool is_a = *a == *names[i] && strcmp(a, names[i]) == 0;
        const bool is_b = *b == *names[i] && strcmp(b, names[i]) == 0;
        if (is_a || is_b) {
            return is_b - is_a;
        }
    }
    return by_text(a, b);
}

bool rb_row_is_scan(const rb_row *row) {
    return strcmp(rb_ceiling_name(row), "copy-ceiling") == 0;
}

bool rb_row_is_disturbed(const rb_row *row) {
    return row->status == RB_LIMIT && strncmp(row->note, "disturbed", strlen("disturbed")) == 0;
}

double rb_input_bytes(const rb_row *row) {
    static const char *const names[] = {RB_TYPE_TABLE(TYPE_NAME, )};
    for (size_t i = 0; i < RB_COUNT(names); i++) {
        if (strcmp(names[i], row->type) == 0) {
            return (double)row->n * rb_type_info_of((rb_type)i).width / 8;
        }
    }
    return NAN;
}

static int tensor_order(const rb_row *a, const rb_row *b) {
    if (a->shape == b->shape && a->axes == b->axes && a->strides == b->strides) {
        return 0;
    }
    int order = rb_row_is_tensor(a) - rb_row_is_tensor(b);
    if (!order && rb_row_is_tensor(a)) {
        RB_THEN(order, by_text(a->shape, b->shape));
        RB_THEN(order, by_text(a->axes, b->axes));
        RB_THEN(order, by_text(a->strides, b->strides));
    }
    return order;
}

int rb_operands_order(const rb_row *a, const rb_row *b) {
    int order = tensor_order(a, b);
    RB_THEN(order, by_text(a->attrs, b->attrs));
    RB_THEN(order, by_text(a->keys, b->keys));
    return order;
}

unsigned rb_differing_columns(const rb_row *a, const rb_row *b) {
    const bool device = by_text(a->device, b->device) || by_text(a->backend, b->backend);
    return (device ? RB_BY_DEVICE : 0U) | (by_text(a->type, b->type) ? RB_BY_TYPE : 0U) |
           (by_text(a->op, b->op) ? RB_BY_OP : 0U) | (by_text(a->data, b->data) ? RB_BY_DATA : 0U) |
           (by_text(a->segment, b->segment) ? RB_BY_SEGMENT : 0U) |
           (a->offset != b->offset ? RB_BY_OFFSET : 0U) |
           (by_text(a->mode, b->mode) ? RB_BY_MODE : 0U) | (tensor_order(a, b) ? RB_BY_SHAPE : 0U) |
           (by_text(a->keys, b->keys) ? RB_BY_KEYS : 0U) |
           (by_text(a->attrs, b->attrs) ? RB_BY_ATTRS : 0U);
}

int rb_group_order(const rb_row *a, const rb_row *b) {
    int order = by_text(b->backend, a->backend); /* cuda before cpu */
    RB_THEN(order, by_text(a->device, b->device));
    RB_THEN(order, rb_row_is_keyed(a) - rb_row_is_keyed(b));
    RB_THEN(order, a->shape == b->shape && a->strides == b->strides
                       ? 0
                       : rb_row_is_tensor(a) - rb_row_is_tensor(b));
    RB_THEN(order, a->op == b->op ? 0 : rb_row_is_scan(a) - rb_row_is_scan(b));
    RB_THEN(order, by_text(a->segment, b->segment));
    RB_THEN(order, rb_name_order(a->type, b->type));
    RB_THEN(order, rb_name_order(a->op, b->op));
    RB_THEN(order, by_text(a->data, b->data));
    RB_THEN(order, RB_ORDER(a->offset, b->offset));
    RB_THEN(order, rb_name_order(a->mode, b->mode));
    RB_THEN(order, rb_operands_order(a, b));
    return order;
}

static int by_input(const void *first, const void *second) {
    const rb_row *a = (*(const rb_input_rows *const *)first)->first;
    const rb_row *b = (*(const rb_input_rows *const *)second)->first;
    int order = by_text(b->backend, a->backend);
    RB_THEN(order, by_text(a->device, b->device));
    RB_THEN(order, rb_name_order(a->mode, b->mode));
    RB_THEN(order, rb_row_is_scan(a) - rb_row_is_scan(b));
    RB_THEN(order, rb_name_order(a->op, b->op));
    RB_THEN(order, rb_name_order(a->type, b->type));
    RB_THEN(order, rb_group_order(a, b));
    RB_THEN(order, RB_ORDER(a->n, b->n));
    return order;
}

int rb_run_order(const rb_row *a, const rb_row *b) {
    int order = by_text(a->run, b->run);
    RB_THEN(order, by_text(a->timestamp, b->timestamp));
    RB_THEN(order, by_text(a->commit, b->commit));
    RB_THEN(order, by_text(a->label, b->label));
    return order;
}

int rb_tuning_level(const rb_row *row) {
    return rb_row_has_own_launch(row) ? *row->params != '\0' : 2;
}

const char *rb_setting_value(const char *settings, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = settings; *at; at += strspn(at, " ")) {
        const size_t span = strcspn(at, " ");
        if (span > length + 1 && at[length] == '=' && strncmp(at, name, length) == 0) {
            return rb_text("%.*s", (int)(span - length - 1), at + length + 1);
        }
        at += span;
    }
    return NULL;
}

int rb_strategy_order(const rb_row *a, const rb_row *b) {
    int order = by_text(a->strategy, b->strategy);
    RB_THEN(order, rb_tuning_level(a) - rb_tuning_level(b));
    if (!order && !rb_row_has_own_launch(a)) {
        RB_THEN(order, by_text(a->block, b->block));
        RB_THEN(order, by_text(a->grid, b->grid));
        RB_THEN(order, by_text(a->items, b->items));
    }
    RB_THEN(order, by_text(a->params, b->params));
    return order;
}

int rb_strategy_name_order(const rb_row *a, const rb_row *b) {
    return by_text(a->strategy, b->strategy);
}

static int order_in_group(const rb_row *a, const rb_row *b) {
    return a->n != b->n ? RB_ORDER(a->n, b->n) : rb_strategy_order(a, b);
}

static int case_order_latest_first(const rb_row *a, const rb_row *b) {
    int order = rb_group_order(a, b);
    RB_THEN(order, order_in_group(a, b));
    RB_THEN(order, rb_timestamp_order(b->timestamp, a->timestamp));
    RB_THEN(order, (b > a) - (b < a));
    return order;
}

int rb_variant_order(const rb_row *a, const rb_row *b) {
    int order = by_text(a->strategy, b->strategy);
    RB_THEN(order, by_text(a->params, b->params));
    return order;
}

static int size_order(const rb_row *a, const rb_row *b) {
    return RB_ORDER(a->n, b->n);
}

static void fill_group(rb_group *group, rb_row_list sorted) {
    for (size_t i = 0; i < sorted.count; i++) {
        const rb_row *row = sorted.items[i];
        const bool repeats = i > 0 && order_in_group(sorted.items[i - 1], row) == 0;
        RB_ADD(repeats ? &group->replaced : &group->rows, row);
        if (!repeats && (row->status == RB_WRONG || row->status == RB_CRASHED)) {
            RB_ADD(&group->faults, row);
        }
    }
    rb_sort_rows(group->faults, rb_variant_order);
    for (rb_row_list rest = group->rows; rest.count > 0;) {
        rb_input_rows *input = rb_arena_allocate(1, sizeof *input);
        *input = (rb_input_rows){group, rb_take_equal_rows(&rest, size_order)};
        for (size_t i = input->rows.count; i-- > 0;) {
            const rb_row *row = input->rows.items[i];
            input->first = *row->shape || !input->first ? row : input->first;
        }
        RB_ADD(&group->inputs, input);
    }
}

rb_groups rb_group_rows(rb_rows rows) {
    rb_groups groups = {0};
    for (rb_row_list rest = rb_sorted_rows(rows, case_order_latest_first); rest.count > 0;) {
        const rb_row_list same = rb_take_equal_rows(&rest, rb_group_order);
        RB_ADD(&groups, (rb_group){same.items[0], same});
    }
    /* Inputs point to their group, so the list must have stopped growing. */
    RB_EACH_AT(group, groups) {
        const rb_row_list sorted = group->rows;
        group->rows = (rb_row_list){0};
        fill_group(group, sorted);
    }
    return groups;
}

rb_inputs rb_list_inputs(rb_groups groups) {
    rb_inputs inputs = {0};
    RB_EACH_AT(group, groups) {
        RB_EACH(input, group->inputs) {
            RB_ADD(&inputs, input);
        }
    }
    RB_SORT(inputs, by_input);
    return inputs;
}

rb_inputs rb_inputs_in_mode(rb_inputs inputs, const char *mode) {
    rb_inputs kept = {0};
    RB_EACH(input, inputs) {
        if (strcmp(input->first->mode, mode) == 0) {
            RB_ADD(&kept, input);
        }
    }
    return kept;
}

rb_row_list rb_rows_of_groups(rb_groups groups) {
    rb_row_list rows = {0};
    RB_EACH_AT(group, groups) {
        RB_EACH(row, group->rows) {
            RB_ADD(&rows, row);
        }
    }
    return rows;
}

bool rb_groups_are_partial(rb_groups groups) {
    const rb_row_list rows = rb_rows_of_groups(groups);
    bool partial = false;
    RB_EACH(row, rows) {
        partial |= row->partial == RB_YES;
    }
    return partial;
}

unsigned rb_columns_to_name(rb_inputs inputs) {
    unsigned columns = RB_BY_SHAPE;
    for (size_t i = 1; i < inputs.count; i++) {
        columns |= rb_differing_columns(inputs.items[i]->first, inputs.items[0]->first);
    }
    return columns & (RB_BY_TYPE | RB_BY_OP) ? columns | RB_BY_TYPE | RB_BY_OP : columns;
}

const char *rb_group_name(const rb_row *row, unsigned columns) {
    const char *tensor = "";
    if (columns & RB_BY_SHAPE && rb_row_is_tensor(row)) {
        tensor = rb_text("%s over %s %s%s", row->shape, strchr(row->axes, ' ') ? "axes" : "axis",
                         row->axes, rb_wrapped(", strides ", row->strides, ""));
    }
    const char *type = RB_JOIN(": ", columns & RB_BY_DEVICE ? row->device : "",
                               columns & RB_BY_TYPE ? row->type : "");
    return RB_JOIN(
        ", ", RB_JOIN(" of ", RB_JOIN(" ", type, columns & RB_BY_OP ? row->op : ""), tensor),
        columns & RB_BY_KEYS ? rb_wrapped("keys ", row->keys, "") : "",
        columns & RB_BY_ATTRS ? row->attrs : "",
        columns & RB_BY_DATA ? rb_wrapped("", row->data, " data") : "",
        columns & RB_BY_SEGMENT ? rb_wrapped("rows of ", row->segment, "") : "",
        columns & RB_BY_OFFSET && row->offset ? rb_text("offset %" PRId64, row->offset) : "",
        columns & RB_BY_MODE ? row->mode : "");
}

const char *rb_input_name(const rb_row *row, unsigned columns) {
    const bool by_size = !*row->shape || (rb_row_is_keyed(row) && !rb_row_is_tensor(row));
    const unsigned leading = RB_BY_DEVICE | RB_BY_TYPE | RB_BY_OP;
    return RB_JOIN(
        ", ",
        RB_JOIN(" ", rb_group_name(row, columns & leading),
                by_size ? rb_count_text(row->n).text : row->shape),
        rb_wrapped(strchr(row->axes, ' ') ? "axes " : "axis ", by_size ? "" : row->axes, ""),
        rb_wrapped("strides ", row->strides, ""),
        rb_group_name(row, columns & ~(leading | RB_BY_SHAPE)));
}

static const char *launch_name(const char *before, const char *cell) {
    return rb_wrapped(before, strcmp(cell, "auto") == 0 ? "" : cell, "");
}

const char *rb_settings_name(const rb_row *row) {
    return RB_JOIN(", ", rb_tuning_level(row) ? "" : "auto", launch_name("block ", row->block),
                   launch_name("grid ", row->grid), launch_name("items ", row->items), row->params);
}

static int by_size(const void *n, const void *input) {
    return RB_ORDER(*(const int64_t *)n, (*(const rb_input_rows *const *)input)->first->n);
}

const rb_input_rows *rb_input_of_size(const rb_group *group, int64_t n) {
    const rb_input_rows **input =
        bsearch(&n, group->inputs.items, group->inputs.count, sizeof *input, by_size);
    return input ? *input : NULL;
}

rb_row_list rb_rows_of_size(const rb_group *group, int64_t n) {
    const rb_input_rows *input = rb_input_of_size(group, n);
    return input ? input->rows : (rb_row_list){0};
}

const rb_row *rb_least_tuned_row(rb_row_list rows, const char *strategy) {
    return rb_find_row(rows, &(rb_row){.strategy = strategy}, rb_strategy_name_order);
}

bool rb_variant_has_fault(const rb_group *group, const rb_row *row) {
    return rb_find_row(group->faults, row, rb_variant_order) != NULL;
}

const rb_row *rb_row_with_settings(rb_row_list rows, const rb_row *like) {
    return rb_find_row(rows, like, rb_strategy_order);
}

const rb_row *rb_strategy_row(rb_row_list size, const char *strategy) {
    const rb_row *found = NULL;
    const rb_row_list own =
        rb_equal_rows(size, &(rb_row){.strategy = strategy}, rb_strategy_name_order);
    RB_EACH(row, own) {
        if (found && rb_tuning_level(row) > rb_tuning_level(found)) {
            break;
        }
        /* A variant that can't win must not hide a slower one that can. */
        const int rank = rb_row_may_win(row) + rb_row_has_time(row);
        const int found_rank = rb_row_may_win(found) + rb_row_has_time(found);
        if (!found_rank || rank > found_rank ||
            (rank == found_rank && row->time_us < found->time_us)) {
            found = row;
        }
    }
    return found;
}

static const rb_row *timed_pair(const rb_group *group, const rb_row *row, const char *strategy) {
    const rb_row *latest = rb_strategy_row(rb_rows_of_size(group, row->n), strategy);
    if (latest && strcmp(latest->run, row->run) != 0) {
        const rb_row_list earlier = rb_equal_rows(group->replaced, latest, order_in_group);
        RB_EACH(other, earlier) {
            if (strcmp(other->run, row->run) == 0 && rb_row_has_time(other)) {
                return other;
            }
        }
    }
    return rb_row_has_time(latest) ? latest : NULL;
}

const rb_row *rb_paired_row(const rb_group *group, const rb_row *row, const char *strategy) {
    const rb_row *paired = timed_pair(group, row, strategy);
    return paired && !rb_row_is_disturbed(paired) ? paired : NULL;
}

double rb_speedup(const rb_group *group, const rb_row *row) {
    const rb_row *baseline = rb_paired_row(group, row, rb_baseline_name(row));
    return baseline && rb_row_has_time(row) ? baseline->time_us / row->time_us : NAN;
}

double rb_ceiling_time(const rb_group *group, const rb_row *row) {
    const rb_row *ceiling = timed_pair(group, row, rb_ceiling_name(row));
    return !ceiling ? row->ceiling_us : rb_row_is_disturbed(ceiling) ? NAN : ceiling->time_us;
}

double rb_ceiling_share(const rb_group *group, const rb_row *row) {
    const rb_row *ceiling = timed_pair(group, row, rb_ceiling_name(row));
    const bool counted = ceiling && ceiling->bytes > 0 && row->bytes > 0;
    return rb_ceiling_time(group, row) / row->time_us *
           (counted ? (double)row->bytes / (double)ceiling->bytes : 1);
}

bool rb_ceiling_was_disturbed(const rb_group *group, const rb_row *row) {
    const rb_row *ceiling = timed_pair(group, row, rb_ceiling_name(row));
    return ceiling && rb_row_is_disturbed(ceiling);
}
