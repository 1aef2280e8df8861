/* Two versions of CCCL in one process, each with its own code. That needs nvcc but no GPU.
 * cli/test_cccl.py has the folders that --cccl takes. */
#include "compile/builtins.h"
#include "compile/cache.h"
#include "ops/table.h"
#include "process/supervisor.h"
#include "registry/instances.h"
#include "support/paths.h"
#include "support/unit.h"

#include <stdio.h>

static const rb_problem f32_sum = {.recipe.type = RB_F32, .operation = &rb_operation_sum};

/* It has only a version. A strategy that needs a later one takes nothing else from it. */
static const char *made_up_cccl(int patch) {
    const char *folder = rb_keep(rb_format("%s/made-up-%d", rb_cache_folder(), patch));
    static const char *const parts[] = {"cub", "thrust", "cuda", "nv"};
    for (size_t i = 0; i < RB_COUNT(parts); i++) {
        rb_make_folder(rb_keep(rb_format("%s/%s", folder, parts[i])));
    }
    FILE *file = fopen(rb_keep(rb_format("%s/cub/version.cuh", folder)), "we");
    assert_non_null(file);
    fprintf(file,
            "#define CUB_VERSION 20990%d\n#define CUB_MAJOR_VERSION 2\n"
            "#define CUB_MINOR_VERSION 99\n#define CUB_SUBMINOR_VERSION %d\n",
            patch, patch);
    fclose(file);
    return folder;
}

static void require_own_versions(void *context) {
    const rb_registry *registry = context;
    for (const rb_entry *entry = registry->items; entry < registry->items + registry->count;
         entry++) {
        if (!entry->chosen) {
            continue;
        }
        rb_load_instances(entry);
        const rb_strategy *loaded = rb_strategy_for(entry, &f32_sum);
        const char *version = strchr(entry->strategy.name, '@') + 1;
        const char *declined = loaded->plan(&(rb_case){.type = RB_F32}, &(rb_plan){0});
        if (!strstr(loaded->library(), version) || !strstr(declined, version)) {
            rb_fail(RB_EXIT_FINDING, "%s is %s, and says: %s", entry->strategy.name,
                    loaded->library(), declined);
        }
    }
}

TEST(each_version_has_its_own_code) {
    rb_registry registry = rb_builtin_registry();
    rb_register_cccl(&registry,
                     &(rb_strings){(const char *[]){made_up_cccl(1), made_up_cccl(2)}, 2});
    assert_int_equal(rb_choose_strategies(&registry, RB_CUDA, "cub-not-guaranteed@2.99.*"), 2);
    for (rb_entry *entry = registry.items; entry < registry.items + registry.count; entry++) {
        if (entry->chosen) {
            rb_need_instance(entry, &f32_sum);
        }
    }
    rb_compile_instances(
        &registry, &(rb_target){.backend = RB_CUDA,
                                .info.compute_capability = rb_cores[RB_CUDA].architectures[0]});
    const rb_worker_end end = rb_supervise(
        &(rb_supervision){.work = require_own_versions, .context = &registry, .timeout_s = 600});
    assert_string_equal(end.cause.message, "");
    assert_int_equal(end.ending, RB_FINISHED);
    assert_int_equal(rb_choose_strategies(&registry, RB_CUDA, "cub-not-guaranteed"), 3);
    rb_registry_free(&registry);
}

TEST(only_cub_and_thrust_have_versions) {
    for (const rb_builtin *builtin = rb_builtins; builtin->strategy; builtin++) {
        const char *family = builtin->strategy->name;
        family = rb_keep(rb_format("%.*s", (int)strcspn(family, "-"), family));
        assert_int_equal(builtin->calls_cccl,
                         strcmp(family, "cub") == 0 || strcmp(family, "thrust") == 0);
    }
}

int main(void) {
    const struct CMUnitTest anywhere[] = {cmocka_unit_test(only_cub_and_thrust_have_versions)};
    const struct CMUnitTest with_nvcc[] = {cmocka_unit_test(each_version_has_its_own_code)};
    return cmocka_run_group_tests(anywhere, NULL, NULL) ||
           (*rb_cores[RB_CUDA].compiler && cmocka_run_group_tests(with_nvcc, NULL, NULL));
}
