/* A right sum, which meddles with its process as $INTRUDER says:
 *
 *   as it is loaded:  crashes-loading  hangs-loading  crashes-reloading  rounds-upward
 *   as it plans:      dies-later  rewrites-itself
 *
 * It appends the process and its parent to $INTRUDER_LOG each time that it is loaded. */
#include <fenv.h>
#include <reducebench/strategy.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static bool meddles(const char *how) {
    const char *chosen = getenv("INTRUDER");
    return chosen && strcmp(chosen, how) == 0;
}

__attribute__((constructor)) static void load(void) {
    const char *path = getenv("INTRUDER_LOG");
    const bool is_reload = path && access(path, F_OK) == 0;
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%d %d\n", (int)getpid(), (int)getppid());
        fclose(log);
    }
    if (meddles("crashes-loading") || (is_reload && meddles("crashes-reloading"))) {
        raise(SIGILL);
    }
    while (meddles("hangs-loading")) {
        pause();
    }
    if (meddles("rounds-upward")) {
        fesetround(FE_UPWARD);
    }
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)chosen;
    if (meddles("dies-later") && what->n < 2000) {
        /* The processor time runs out while the driver makes the next, large input. */
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 5000}, NULL);
        return "not now";
    }
    FILE *self = meddles("rewrites-itself") ? fopen("intruder.so", "a") : NULL;
    if (self) {
        fputc(0, self);
        fclose(self);
    }
    return NULL;
}

static const char *run(const rb_call *call) {
    const float *input = call->input;
    double total = 0;
    for (int64_t i = 0; i < call->what->n; i++) {
        total += input[i];
    }
    *(float *)call->output = (float)total;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,    .name = "intruder", .backend = RB_CPU, .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM), .plan = plan,       .run = run,
};
