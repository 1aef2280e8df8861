/* Prints the members for a seed: every right method, and each fault that the operation can have,
 * with a path and a method that are drawn. */
#include "faults.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

#define NAME(constant, name, ...) name,
#define METHOD_NAME(constant, name) name,
#define MASK(constant, name, mask) mask,

static const char *const fault_names[] = {FAULTS(NAME)}, *const path_names[] = {PATHS(NAME)};
static const char *const method_names[] = {METHODS(METHOD_NAME)};
static const unsigned needs[] = {FAULTS(MASK)}, offers[] = {PATHS(MASK)};

static void print(member one) {
    printf("%d,%s,%s,%s,\n", (int)(1000 * one.fault + 10 * one.path + one.method),
           fault_names[one.fault], path_names[one.path], method_names[one.method]);
}

int main(int argc, char **argv) {
    enum { MOST_DRAWS = 100 };
    uint64_t random = rb_random_at(argc > 1 ? strtoull(argv[1], NULL, 10) : 1, TYPE);
    for (const char *letter = OPERATION; *letter; letter++) {
        random = rb_random_at(random, (uint64_t)*letter);
    }
    for (method how = 0; how < METHOD_COUNT; how++) {
        print((member){NONE, EVERYWHERE, how});
    }
    for (fault wrong = NONE + 1; wrong < FAULT_COUNT; wrong++) {
        for (int draw = 0; draw < MOST_DRAWS; draw++) {
            const member one = {wrong, (path)(rb_random_next(&random) % PATH_COUNT),
                                (method)(rb_random_next(&random) % METHOD_COUNT)};
            if ((needs[wrong] & ~(traits_of(one.method) | offers[one.path])) == 0) {
                print(one);
                break;
            }
        }
    }
    return 0;
}
