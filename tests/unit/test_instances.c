/* An instance that the core lacks is compiled, loaded and planned. That needs nvcc but no GPU.
 * project/test_first_use.py has the rest, on the CPU. */
#include "compile/builtins.h"
#include "ops/table.h"
#include "process/supervisor.h"
#include "registry/instances.h"
#include "support/unit.h"

#include <reducebench/instances.h>
#include <stdlib.h>

static const rb_problem f64_min = {.recipe.type = RB_F64, .operation = &rb_operation_min};

static bool is_built(const rb_strategy *strategy, rb_op op) {
    const rb_case what = {.type = RB_F64, .op = op, .n = 1000, .outputs = 1, .processors = 1};
    const char *declined = strategy->plan(&what, &(rb_plan){0});
    if (declined && strcmp(declined, RB_NOT_BUILT) != 0) {
        rb_fail(RB_EXIT_FINDING, "%s", declined);
    }
    return !declined;
}

static void load_and_plan(void *context) {
    const rb_entry *entry = context;
    rb_load_instances(entry);
    const rb_strategy *loaded = rb_strategy_for(entry, &f64_min);
    if (!is_built(loaded, RB_MIN) || (entry->instances.count && is_built(loaded, RB_ARGMIN))) {
        rb_fail(RB_EXIT_FINDING, "the library must have just the instance that was asked for");
    }
}

TEST(a_strategy_gets_what_its_core_lacks) {
    const bool has_cuda = *rb_cores[RB_CUDA].compiler;
    const rb_target target = {.backend = has_cuda ? RB_CUDA : RB_CPU,
                              .info.compute_capability = rb_cores[RB_CUDA].architectures[0]};
    rb_registry registry = rb_builtin_registry();
    rb_entry *entry = registry.items;
    while (strcmp(entry->strategy.name, has_cuda ? "shared-tree" : "cpu-serial") != 0) {
        entry++;
    }
    const bool is_in_core = rb_cores[target.backend].has_instance(entry->source, RB_F64, RB_MIN);
    assert_int_equal(is_built(&entry->strategy, RB_MIN), is_in_core);

    rb_need_instance(entry, &f64_min);
    assert_int_equal(entry->instances.count, !is_in_core);
    setenv("NVCC_APPEND_FLAGS", "-include=a-header-for-plug-ins-only.h", 1);
    rb_compile_instances(&registry, &target);
    const rb_worker_end end =
        rb_supervise(&(rb_supervision){.work = load_and_plan, .context = entry, .timeout_s = 600});
    assert_string_equal(end.cause.message, "");
    assert_int_equal(end.ending, RB_FINISHED);
    rb_registry_free(&registry);
}

TEST(the_default_suite_needs_no_compiler) {
    rb_registry registry = rb_builtin_registry();
    for (rb_entry *entry = registry.items; entry < registry.items + registry.count; entry++) {
        /* A list of instances may leave it out on purpose. */
        const bool is_listed = rb_cores[entry->strategy.backend].has_instance("", RB_F32, RB_SUM);
        if (is_listed && !(entry->strategy.flags & RB_ONLY_WHEN_NAMED)) {
            rb_need_instance(entry, &(rb_problem){.recipe.type = RB_F32,
                                                  .operation = rb_reduction_with(RB_SUM)});
            assert_string_equal(entry->instances.count ? entry->source : "", "");
        }
    }
    rb_registry_free(&registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_strategy_gets_what_its_core_lacks),
                                       cmocka_unit_test(the_default_suite_needs_no_compiler)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
