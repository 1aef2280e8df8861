#include "analyze/cases/group.h"

#include "analyze/cases/timestamp.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <reducebench/types.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THEN(comparison) order = order ? order : (comparison)

/* Orders "" before all, and 8 before 16. */
static int by_text(const char *a, const char *b) {
    return a == b || strcmp(a, b) == 0 ? 0 : strverscmp(a, b);
}

static int by_number(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

int rb_name_order(const char *a, const char *b) {
#define TYPE_NAME(_, constant, name, ...) #name,
#define OP_NAME(_, constant, number, name, ...) #name,
#define MODE_NAMES "chained", "steady", "cold", "hot", "dirty", "host"
    static const char *const names[] = {RB_TYPE_TABLE(TYPE_NAME, ) RB_OP_TABLE(OP_NAME, )
                                            MODE_NAMES};
    const int order = by_text(a, b);
    for (size_t i = 0; order && i < RB_COUNT(names); i++) {
        if (*a == *names[i] && strcmp(a, names[i]) == 0) {
            return -1;
        }
        if (*b == *names[i] && strcmp(b, names[i]) == 0) {
            return 1;
        }
    }
    return order;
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

int rb_tensor_order(const rb_row *a, const rb_row *b) {
    int order = rb_row_is_tensor(a) - rb_row_is_tensor(b);
    if (!order && rb_row_is_tensor(a)) {
        THEN(by_text(a->shape, b->shape));
        THEN(by_text(a->axes, b->axes));
        THEN(by_text(a->strides, b->strides));
    }
    return order;
}

unsigned rb_differing_columns(const rb_row *a, const rb_row *b) {
    const bool device = strcmp(a->device, b->device) != 0 || strcmp(a->backend, b->backend) != 0;
    return (device ? RB_BY_DEVICE : 0U) | (strcmp(a->type, b->type) != 0 ? RB_BY_TYPE : 0U) |
           (strcmp(a->op, b->op) != 0 ? RB_BY_OP : 0U) |
           (strcmp(a->data, b->data) != 0 ? RB_BY_DATA : 0U) |
           (strcmp(a->segment, b->segment) != 0 ? RB_BY_SEGMENT : 0U) |
           (a->offset != b->offset ? RB_BY_OFFSET : 0U) |
           (strcmp(a->mode, b->mode) != 0 ? RB_BY_MODE : 0U) |
           (rb_tensor_order(a, b) != 0 ? RB_BY_SHAPE : 0U);
}

int rb_group_order(const rb_row *a, const rb_row *b) {
    int order = by_text(b->backend, a->backend); /* cuda before cpu */
    THEN(by_text(a->device, b->device));
    THEN(a->shape == b->shape && a->strides == b->strides
             ? 0
             : rb_row_is_tensor(a) - rb_row_is_tensor(b));
    THEN(a->op == b->op ? 0 : rb_row_is_scan(a) - rb_row_is_scan(b));
    THEN(by_text(a->segment, b->segment));
    THEN(rb_name_order(a->type, b->type));
    THEN(rb_name_order(a->op, b->op));
    THEN(by_text(a->data, b->data));
    THEN(by_number(a->offset, b->offset));
    THEN(rb_name_order(a->mode, b->mode));
    THEN(rb_tensor_order(a, b));
    return order;
}

int rb_input_order(const rb_row *a, const rb_row *b) {
    int order = by_text(b->backend, a->backend);
    THEN(by_text(a->device, b->device));
    THEN(rb_name_order(a->mode, b->mode));
    THEN(rb_row_is_scan(a) - rb_row_is_scan(b));
    THEN(rb_name_order(a->op, b->op));
    THEN(rb_name_order(a->type, b->type));
    THEN(rb_group_order(a, b));
    THEN(by_number(a->n, b->n));
    return order;
}

int rb_run_order(const rb_row *a, const rb_row *b) {
    int order = by_text(a->run, b->run);
    THEN(by_text(a->timestamp, b->timestamp));
    THEN(by_text(a->commit, b->commit));
    THEN(by_text(a->label, b->label));
    return order;
}

int rb_tuning_level(const rb_row *row) {
    return rb_row_has_own_launch(row) ? *row->params != '\0' : 2;
}

rb_short_text rb_parameter_value(const rb_row *row, const char *name) {
    rb_short_text value = {""};
    const size_t length = strlen(name);
    for (const char *at = row->params; *at; at += strspn(at, " ")) {
        const size_t span = strcspn(at, " ");
        if (span > length && at[length] == '=' && strncmp(at, name, length) == 0) {
            snprintf(value.text, sizeof value.text, "%.*s", (int)(span - length - 1),
                     at + length + 1);
        }
        at += span;
    }
    return value;
}

int rb_strategy_order(const rb_row *a, const rb_row *b) {
    int order = by_text(a->strategy, b->strategy);
    THEN(rb_tuning_level(a) - rb_tuning_level(b));
    if (!order && !rb_row_has_own_launch(a)) {
        THEN(by_text(a->block, b->block));
        THEN(by_text(a->grid, b->grid));
        THEN(by_text(a->items, b->items));
    }
    THEN(by_text(a->params, b->params));
    return order;
}

static int strategy_name_order(const rb_row *a, const rb_row *b) {
    return by_text(a->strategy, b->strategy);
}

static int order_in_group(const rb_row *a, const rb_row *b) {
    return a->n != b->n ? by_number(a->n, b->n) : rb_strategy_order(a, b);
}

static int case_order_latest_first(const rb_row *a, const rb_row *b) {
    int order = rb_group_order(a, b);
    THEN(order_in_group(a, b));
    THEN(rb_timestamp_order(b->timestamp, a->timestamp));
    THEN((b > a) - (b < a));
    return order;
}

static int variant_order(const rb_row *a, const rb_row *b) {
    int order = by_text(a->strategy, b->strategy);
    THEN(by_text(a->params, b->params));
    return order;
}

static void index_group(rb_group *group) {
    const rb_row_list rows = group->rows;
    for (size_t i = 0; i < rows.count; i++) {
        if (i == 0 || rows.items[i]->n != rows.items[i - 1]->n) {
            RB_APPEND(&group->sizes, (rb_row_list){rows.items + i, 0});
        }
        group->sizes.items[group->sizes.count - 1].count++;
        if (rows.items[i]->status == RB_WRONG || rows.items[i]->status == RB_CRASHED) {
            RB_APPEND(&group->faults, rows.items[i]);
        }
    }
    rb_sort_rows(group->faults, variant_order);
}

rb_groups rb_group_rows(const rb_row *rows, size_t count) {
    const rb_row **sorted = rb_sorted_rows(rows, count, case_order_latest_first).items;
    rb_groups groups = {0};
    for (size_t i = 0; i < count; i++) {
        const bool starts = i == 0 || rb_group_order(sorted[i - 1], sorted[i]) != 0;
        if (starts) {
            RB_APPEND(&groups, (rb_group){.first = sorted[i]});
        }
        rb_group *group = &groups.items[groups.count - 1];
        const bool repeats = !starts && order_in_group(sorted[i - 1], sorted[i]) == 0;
        rb_row_list *list = repeats ? &group->replaced : &group->rows;
        RB_APPEND(list, sorted[i]);
    }
    free(sorted);
    for (size_t i = 0; i < groups.count; i++) {
        index_group(&groups.items[i]);
    }
    return groups;
}

void rb_groups_free(rb_groups *groups) {
    for (size_t i = 0; i < groups->count; i++) {
        free(groups->items[i].rows.items);
        free(groups->items[i].replaced.items);
        free(groups->items[i].faults.items);
        free(groups->items[i].sizes.items);
    }
    free(groups->items);
    *groups = (rb_groups){0};
}

static void extend(char **name, const char *separator, const char *before, const char *value,
                   const char *after) {
    if (*value) {
        char *longer =
            rb_format("%s%s%s%s%s", *name, **name ? separator : "", before, value, after);
        free(*name);
        *name = longer;
    }
}

char *rb_group_name(const rb_row *row, unsigned columns) {
    char offset[24] = "";
    if (row->offset != 0) {
        snprintf(offset, sizeof offset, "%" PRId64, row->offset);
    }
    char *name = rb_format("%s", columns & RB_BY_DEVICE ? row->device : "");
    extend(&name, ": ", "", columns & RB_BY_TYPE ? row->type : "", "");
    extend(&name, " ", "", columns & RB_BY_OP ? row->op : "", "");
    if (columns & RB_BY_SHAPE && rb_row_is_tensor(row)) {
        extend(&name, " of ", "", row->shape, strchr(row->axes, ' ') ? " over axes" : " over axis");
        extend(&name, " ", "", row->axes, "");
        extend(&name, ", ", "strides ", row->strides, "");
    }
    extend(&name, ", ", "", columns & RB_BY_DATA ? row->data : "", " data");
    extend(&name, ", ", "rows of ", columns & RB_BY_SEGMENT ? row->segment : "", "");
    extend(&name, ", ", "offset ", columns & RB_BY_OFFSET ? offset : "", "");
    extend(&name, ", ", "", columns & RB_BY_MODE ? row->mode : "", "");
    return name;
}

char *rb_input_name(const rb_row *row, unsigned columns) {
    const unsigned leading = RB_BY_DEVICE | RB_BY_TYPE | RB_BY_OP;
    char *name = rb_group_name(row, columns & leading);
    char *rest = rb_group_name(row, columns & ~(leading | RB_BY_SHAPE));
    extend(&name, " ", "", *row->shape ? row->shape : rb_count_text(row->n).text, "");
    extend(&name, ", ", strchr(row->axes, ' ') ? "axes " : "axis ", row->axes, "");
    extend(&name, ", ", "strides ", row->strides, "");
    extend(&name, ", ", "", rest, "");
    free(rest);
    return name;
}

char *rb_settings_name(const rb_row *row) {
    const char *const settings[][2] = {
        {"block ", row->block}, {"grid ", row->grid}, {"items ", row->items}, {"", row->params}};
    char *name = rb_format("%s", rb_tuning_level(row) ? "" : "auto");
    for (size_t i = 0; i < RB_COUNT(settings); i++) {
        const char *value = settings[i][1];
        extend(&name, ", ", settings[i][0], strcmp(value, "auto") == 0 ? "" : value, "");
    }
    return name;
}

static int size_order(const void *n, const void *size) {
    return by_number(*(const int64_t *)n, ((const rb_row_list *)size)->items[0]->n);
}

rb_row_list rb_rows_of_size(const rb_group *group, int64_t n) {
    const rb_row_list *size =
        bsearch(&n, group->sizes.items, group->sizes.count, sizeof *size, size_order);
    return size ? *size : (rb_row_list){0};
}

const rb_row *rb_least_tuned_row(rb_row_list rows, const char *strategy) {
    return rb_find_row(rows, &(rb_row){.strategy = strategy}, strategy_name_order);
}

bool rb_variant_has_fault(const rb_group *group, const rb_row *row) {
    return rb_find_row(group->faults, row, variant_order) != NULL;
}

const rb_row *rb_row_with_settings(rb_row_list rows, const rb_row *like) {
    return rb_find_row(rows, like, rb_strategy_order);
}

const rb_row *rb_strategy_row(rb_row_list size, const char *strategy) {
    const rb_row *found = NULL;
    const rb_row_list own =
        rb_equal_rows(size, &(rb_row){.strategy = strategy}, strategy_name_order);
    for (size_t i = 0; i < own.count; i++) {
        const rb_row *row = own.items[i];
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
        for (size_t i = 0; i < earlier.count; i++) {
            if (strcmp(earlier.items[i]->run, row->run) == 0 && rb_row_has_time(earlier.items[i])) {
                return earlier.items[i];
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
