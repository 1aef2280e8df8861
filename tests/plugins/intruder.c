/* A right sum, which meddles with its process as $INTRUDER says:
 *
 *   as it is loaded:  crashes-loading  hangs-loading  crashes-reloading  rounds-upward
 *   as it plans:      dies-later  rewrites-itself
 *
 * It appends the process and its parent to $INTRUDER_LOG each time that it is loaded. */
#include <fenv.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <reducebench/strategy.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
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

/* The driver asks for huge pages for it, between two calls. A timer would race with that work. */
static void die_at_the_next_large_input(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_madvise, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, MADV_HUGEPAGE, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
          &(struct sock_fprog){sizeof steps / sizeof *steps, steps});
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)chosen;
    if (meddles("dies-later") && what->n < 2000) {
        die_at_the_next_large_input();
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
