#include "process/target.h"

#include "model/names.h"
#include "process/supervisor.h"
#include "support/memory.h"

static void describe(void *context) {
    rb_target *target = context;
    const char *failure = target->device->describe(target->index, &target->info);
    if (failure) {
        rb_fail(RB_EXIT_MACHINE, "%s", failure);
    }
    rb_worker_send(&target->info, sizeof target->info);
}

static void receive_description(void *context, const void *info) {
    ((rb_target *)context)->info = *(const rb_device_info *)info;
}

bool rb_find_target(rb_backend backend, int index, rb_target *target, rb_error *error) {
    *target = (rb_target){.backend = backend,
                          .index = index,
                          .device = backend == RB_CUDA ? &rb_cuda_device : &rb_cpu_device};
    const rb_worker_end end = rb_supervise(
        &(rb_supervision){.work = describe, .receive = receive_description, .context = target});
    *error = end.cause;
    return end.ending == RB_FINISHED;
}

static rb_backend parse_backend(const char *name) {
    const int backend = rb_find_name(rb_backend_names, RB_COUNT(rb_backend_names), name);
    if (backend < 0) {
        rb_fail(RB_EXIT_USAGE, "--backend: '%s' is neither cuda nor cpu", name);
    }
    return (rb_backend)backend;
}

rb_target rb_choose_target(const char *backend, int index) {
    rb_target target;
    rb_error error;
    bool found = rb_find_target(backend ? parse_backend(backend) : RB_CUDA, index, &target, &error);
    if (!found && !backend && index == 0) {
        const rb_error no_gpu = error;
        found = rb_find_target(RB_CPU, 0, &target, &error);
        target.why_no_gpu = rb_keep(rb_format("%s", no_gpu.message));
    }
    if (!found) {
        rb_fail(RB_EXIT_MACHINE, "can't use the %s: %s", target.backend == RB_CUDA ? "GPU" : "CPU",
                error.message);
    }
    return target;
}

void rb_announce_target(const rb_target *target) {
    if (target->why_no_gpu) {
        rb_notice("no GPU (%s), so using the CPU: %s", target->why_no_gpu, target->info.name);
    } else {
        rb_notice("using %s device %d: %s", rb_backend_names[target->backend], target->index,
                  target->info.name);
    }
    if (target->info.other_processes > 0) {
        rb_notice("warning: %d other process(es) are using this GPU, which disturbs timing",
                  target->info.other_processes);
    }
}

rb_stage rb_open_stage(const rb_target *target) {
    const char *failure = target->device->open(target->index, &target->info);
    if (failure) {
        rb_fail(RB_EXIT_MACHINE, "%s", failure);
    }
    return (rb_stage){.device = target->device, .info = &target->info};
}
