#include "device/device.h"
#include "model/inputs.h"

#include "model/drawing.h"
#include "support/clock.h"
#include "support/digest.h"
#include "support/float_state.h"
#include "support/memory.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Below this many elements, waking the threads costs more than the work. */
enum { WORTH_THREADS = 1 << 16, CACHE_LINE = 64, PAGE = 4096 };

static size_t cache_bytes;
static double timer_start, timer_stop;

/* The value of a "key: value" line in a file under /proc, or "". */
static void read_field(const char *path, const char *key, char *value, size_t size) {
    char line[256];
    *value = '\0';
    FILE *file = fopen(path, "re");
    if (!file) {
        return;
    }
    while (fgets(line, sizeof line, file)) {
        const char *colon = strchr(line, ':');
        if (colon && strncmp(line, key, strlen(key)) == 0) {
            colon += strspn(colon, ": \t");
            snprintf(value, size, "%.*s", (int)strcspn(colon, "\n"), colon);
            break;
        }
    }
    fclose(file);
}

static int64_t memory_bytes(const char *key) {
    char kibibytes[32];
    read_field("/proc/meminfo", key, kibibytes, sizeof kibibytes);
    return strtoll(kibibytes, NULL, 10) * 1024;
}

/* The cache that one core sees. sysconf() gives the sum over a processor's chiplets. */
static size_t last_level_cache(void) {
    size_t largest = 0;
    for (int index = 0; index < 5; index++) {
        char *path = rb_format("/sys/devices/system/cpu/cpu0/cache/index%d/size", index);
        FILE *file = fopen(path, "re");
        char kibibytes[32] = "";
        if (file) {
            const size_t bytes =
                fgets(kibibytes, sizeof kibibytes, file) ? strtoul(kibibytes, NULL, 10) << 10 : 0;
            largest = bytes > largest ? bytes : largest;
            fclose(file);
        }
        free(path);
    }
    return largest ? largest : (size_t)32 << 20;
}

static const char *cpu_describe(int index, rb_device_info *info) {
    if (index != 0) {
        return "the CPU back end has only device 0";
    }
    *info = (rb_device_info){.count = 1,
                             .processors = omp_get_max_threads(),
                             .cache_bytes = (int64_t)last_level_cache(),
                             .memory_bytes = memory_bytes("MemTotal"),
                             .peak_gb_per_s = NAN,
                             .rated_mhz = NAN};
    struct utsname system = {0};
    uname(&system);
    read_field("/proc/cpuinfo", "model name", info->name, sizeof info->name);
    if (!*info->name) {
        snprintf(info->name, sizeof info->name, "%s CPU", system.machine);
    }
    snprintf(info->driver, sizeof info->driver, "Linux %.56s", system.release);
    snprintf(info->toolkit, sizeof info->toolkit, "cc %.60s", __VERSION__);
    return NULL;
}

static const char *cpu_open(int index, const rb_device_info *info) {
    (void)index;
    cache_bytes = (size_t)info->cache_bytes;
    return NULL;
}

static void *cpu_stream(void) {
    return NULL;
}

static void *cpu_allocate(size_t bytes) {
    /* Linux grants more than it has, and kills the process that touches it. */
    const bool large = bytes > (size_t)64 << 20;
    if (large && (int64_t)bytes > memory_bytes("MemAvailable") / 4 * 3) {
        return NULL;
    }
    void *memory = NULL;
    if (posix_memalign(&memory, RB_ALIGNMENT, bytes) != 0) {
        return NULL;
    }
    rb_ask_for_huge_pages(memory, bytes);
    /* Touching the pages makes the next request see that they are taken. */
#pragma omp parallel for if (large)
    for (size_t page = 0; page < bytes; page += PAGE) {
        ((char *)memory)[page] = 0;
    }
    return memory;
}

static void cpu_set(void *to, int byte, size_t bytes) {
    memset(to, byte, bytes);
}

static void cpu_copy(void *to, const void *from, size_t bytes) {
    if (to) {
        memcpy(to, from, bytes);
    }
}

/* A run of equal elements is copied, as the largest inputs are nearly all such runs. */
static inline void generate_repeats(rb_type type, char *to, rb_recipe recipe, int64_t i,
                                    int64_t end) {
    const size_t size = rb_type_size(type);
    recipe.type = type;
    for (int64_t repeats; i < end; i += repeats) {
        repeats = rb_least(rb_recipe_repeats(&recipe, i), end - i);
        rb_store_bits(type, to, i, rb_recipe_bits(&recipe, i));
        if (repeats > 1) {
            rb_repeat(to + (size_t)i * size, (size_t)repeats, size);
        }
    }
}

static inline void generate_batches(rb_type type, char *to, const rb_recipe *recipe, int64_t i,
                                    int64_t end) {
    enum { BATCH = 256 };
    int64_t at[BATCH];
    uint64_t bits[BATCH];
    for (; i < end; i += BATCH) {
        const int count = (int)rb_least(BATCH, end - i);
        for (int k = 0; k < count; k++) {
            at[k] = i + k;
        }
        rb_draw(recipe, at, count, bits);
        for (int k = 0; k < count; k++) {
            rb_store_bits(type, to, i + k, bits[k]);
        }
    }
}

/* Flattened, so that each copy of the loop has its type as a constant. */
__attribute__((flatten, noinline)) static void generate_stretch(char *to, const rb_recipe *recipe,
                                                                int64_t first, int64_t end) {
    const rb_data kind = recipe->kind;
    if (kind == RB_ONES || kind == RB_CONSTANT || (kind == RB_SPACED_STEPS && recipe->stride > 1)) {
        RB_WITH_CONSTANT_TYPE(recipe->type, generate_repeats, to, *recipe, first, end);
    } else {
        RB_WITH_CONSTANT_TYPE(recipe->type, generate_batches, to, recipe, first, end);
    }
}

static void cpu_generate(void *to, const rb_recipe *recipe) {
    const int64_t count = recipe->count;
#pragma omp parallel for if (count > WORTH_THREADS)
    for (int64_t first = 0; first < count; first += WORTH_THREADS) {
        rb_reset_thread_floats();
        generate_stretch(to, recipe, first, rb_least(first + WORTH_THREADS, count));
    }
}

static rb_findings inspect_outputs(const rb_inspection *what) {
    uint64_t worst = 0;
    uint64_t digest = 0;
#pragma omp parallel if (what->outputs > WORTH_THREADS) reduction(max : worst) reduction(+ : digest)
    {
        rb_reset_thread_floats();
        rb_findings part = {0};
#pragma omp for nowait
        for (int64_t i = 0; i < what->outputs; i++) {
            rb_inspect_output(what, i, &part);
        }
        worst = part.worst;
        digest = part.output_digest;
    }
    return (rb_findings){.worst = worst, .output_digest = digest};
}

/* The pieces are the same for any number of threads, which a strategy may have changed. */
static uint64_t digest_words(const uint64_t *words, int64_t count) {
    uint64_t digest = 0;
#pragma omp parallel for if (count > WORTH_THREADS) reduction(+ : digest)
    for (int64_t first = 0; first < count; first += WORTH_THREADS) {
        digest += rb_digest((uint64_t)first, words + first,
                            (size_t)rb_least(count - first, WORTH_THREADS) * sizeof *words);
    }
    return digest;
}

/* The bytes are all alike if the zone equals itself moved by one. */
static bool is_intact(const rb_guard *zone) {
    return zone->bytes == 0 || (*zone->start == zone->byte &&
                                memcmp(zone->start, zone->start + 1, (size_t)zone->bytes - 1) == 0);
}

static rb_findings cpu_inspect(const rb_inspection *inspection) {
    rb_findings found = inspect_outputs(inspection);
    found.input_digest = digest_words(inspection->input, inspection->input_words);
    for (int guard = 0; guard < RB_MAX_GUARDS; guard++) {
        found.broken_guards |= (uint64_t)!is_intact(&inspection->guards[guard]) << guard;
    }
    return found;
}

static void cpu_transfer(const rb_transfer *transfer) {
    for (int64_t array = 0; array < transfer->arrays; array++) {
        for (int64_t k = 0; k < transfer->place_count; k++) {
            rb_transfer_item(transfer, array, k);
        }
    }
}

static void cpu_collect(const rb_collection *collection) {
    for (int64_t k = 0; k < collection->count; k++) {
        rb_collect_item(collection, k);
    }
}

static void cpu_rewrite(void *memory, size_t bytes) {
    volatile rb_any64 *words = memory;
#pragma omp parallel for schedule(static) if (bytes > WORTH_THREADS * sizeof(float))
    for (size_t i = 0; i < bytes / sizeof *words; i++) {
        const uint64_t word = words[i];
        words[i] = word;
    }
}

static void cpu_evict(rb_eviction eviction) {
    static volatile unsigned char *filler;
    const size_t bytes = 3 * cache_bytes;
    if (eviction == RB_KEEP_CACHE) {
        return;
    }
    if (!filler) {
        /* Untouched pages all map to one page of zeros, which would evict nothing. */
        filler = memset(rb_allocate(bytes, 1), 1, bytes);
    }
    /* Every thread takes part, since each core has caches of its own. */
#pragma omp parallel for
    for (size_t at = 0; at < bytes; at += CACHE_LINE) {
        if (eviction == RB_EVICT_BY_WRITING) {
            filler[at] = 1;
        } else {
            (void)filler[at];
        }
    }
}

static void cpu_reclaim_cache(const void *memory, size_t bytes) {
    (void)memory;
    (void)bytes;
}

/* Work is done by the time that it is enqueued. */
static void do_nothing(void) {}

static void cpu_start_timer(void) {
    timer_start = rb_seconds();
}

static void cpu_stop_timer(void) {
    timer_stop = rb_seconds();
}

static double cpu_read_timer(void) {
    return (timer_stop - timer_start) * 1e6;
}

static double cpu_clock_mhz(void) {
    return NAN;
}

static void cpu_mark(const char *name) {
    (void)name;
}

const rb_device rb_cpu_device = {
    .describe = cpu_describe,
    .open = cpu_open,
    .stream = cpu_stream,
    .allocate = cpu_allocate,
    .release = free,
    .set = cpu_set,
    .copy = cpu_copy,
    .upload = cpu_copy,
    .download = cpu_copy,
    .generate = cpu_generate,
    .inspect = cpu_inspect,
    .transfer = cpu_transfer,
    .collect = cpu_collect,
    .rewrite = cpu_rewrite,
    .reclaim_cache = cpu_reclaim_cache,
    .evict = cpu_evict,
    .wait = do_nothing,
    .hold = do_nothing,
    .start_timer = cpu_start_timer,
    .stop_timer = cpu_stop_timer,
    .read_timer = cpu_read_timer,
    .host_seconds = rb_seconds,
    .clock_mhz = cpu_clock_mhz,
    .mark = cpu_mark,
};
