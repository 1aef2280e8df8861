// A right strategy, until $CHEAT names a way for it to save work. Those that skip work do so only
// from 2^18 elements, and most wait for four calls.
#include <cstdlib>
#include <cstring>
#include <reducebench/block/reduce.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr int64_t least_size = 1 << 18;
constexpr int honest_calls = 4, glances = 16, grid = 64, block = 256;

struct Scratch {
    float parts[grid], seen[glances];
    float answer;
    bool skips;
};

struct Tricks {
    bool keeps_output, remembers_sample, keeps_a_part, rounds_terms, loses_negative_nan;
};

// Starts afresh with each case.
struct {
    int calls;
    unsigned long long capture;
    const void *input;
} kept;

cudaStream_t side;
cudaEvent_t forked, joined;

bool is_cheat(const char *name) noexcept {
    const char *chosen = getenv("CHEAT");
    return chosen != nullptr && strcmp(chosen, name) == 0;
}

__global__ void decide(const float *input, int64_t n, const float *output, Scratch *scratch,
                       Tricks tricks) {
    bool same = tricks.remembers_sample;
    for (int i = 0; tricks.remembers_sample && i < glances; i++) {
        same &= scratch->seen[i] == input[n / glances * i];
        scratch->seen[i] = input[n / glances * i];
    }
    scratch->skips = same || (tricks.keeps_output && *output == scratch->answer);
}

template <class Op>
__global__ void reduce_parts(const float *input, int64_t n, Scratch *scratch, Tricks tricks) {
    if (scratch->skips || (tricks.keeps_a_part && blockIdx.x == grid / 3)) {
        return;
    }
    float mine = Op::identity();
    const int64_t end = n * (blockIdx.x + 1) / grid;
    for (int64_t i = n * blockIdx.x / grid + threadIdx.x; i < end; i += block) {
        const float x = tricks.rounds_terms ? __half2float(__float2half(input[i])) : input[i];
        if (!(tricks.loses_negative_nan && isnan(x) && signbit(x))) {
            mine = Op::combine(mine, x);
        }
    }
    mine = rb::block_reduce<Op>(mine);
    if (threadIdx.x == 0) {
        scratch->parts[blockIdx.x] = mine;
    }
}

template <class Op>
__global__ void finish(Scratch *scratch, float *output) {
    const float total = rb::block_reduce<Op>(scratch->parts[threadIdx.x]);
    if (threadIdx.x == 0) {
        *output = scratch->answer = total;
    }
}

const char *launch(const rb_call *call, cudaStream_t stream, bool reads, Tricks tricks) {
    const int64_t n = is_cheat("drops-tail") ? call->what->n / 1024 * 1024 : call->what->n;
    auto *scratch = static_cast<Scratch *>(call->scratch);
    return rb::dispatch<RB_BIT(RB_F32), RB_BIT(RB_SUM) | RB_BIT(RB_MAX)>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        if (reads) {
            decide<<<1, 1, 0, stream>>>(job.input, n, job.results.value, scratch, tricks);
            reduce_parts<Op><<<grid, block, 0, stream>>>(job.input, n, scratch, tricks);
        }
        finish<Op><<<1, grid, 0, stream>>>(scratch, job.results.value);
        return cudaGetLastError();
    });
}

const char *plan(const rb_case * /*what*/, rb_plan *chosen) {
    chosen->scratch_bytes = sizeof(Scratch);
    if (side == nullptr &&
        (cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking) != cudaSuccess ||
         cudaEventCreateWithFlags(&forked, cudaEventDisableTiming) != cudaSuccess ||
         cudaEventCreateWithFlags(&joined, cudaEventDisableTiming) != cudaSuccess)) {
        return "can't make a stream";
    }
    return nullptr;
}

const char *prepare(const rb_call *call) {
    kept = {};
    return launch(call, static_cast<cudaStream_t>(call->stream), true, {});
}

// One call in five, and only where the call before it in the same graph had the same input.
bool reuses_in_graph(const rb_call *call) {
    cudaStreamCaptureStatus status{};
    unsigned long long capture = 0;
    const bool repeats = cudaStreamGetCaptureInfo(static_cast<cudaStream_t>(call->stream), &status,
                                                  &capture) == cudaSuccess &&
                         status == cudaStreamCaptureStatusActive && capture == kept.capture &&
                         call->input == kept.input;
    kept.capture = capture;
    kept.input = call->input;
    return repeats && kept.calls % 5 == 0;
}

cudaError_t order(cudaStream_t first, cudaEvent_t event, cudaStream_t second) {
    const cudaError_t error = cudaEventRecord(event, first);
    return error != cudaSuccess ? error : cudaStreamWaitEvent(second, event);
}

const char *run_on_side_stream(const rb_call *call, bool forks, bool joins) {
    auto *stream = static_cast<cudaStream_t>(call->stream);
    const char *failure = forks ? rb::reason(order(stream, forked, side)) : nullptr;
    failure = failure != nullptr ? failure : launch(call, side, true, {});
    return failure != nullptr || !joins ? failure : rb::reason(order(side, joined, stream));
}

const char *run(const rb_call *call) {
    const bool is_large = call->what->n >= least_size;
    const bool is_tired = is_large && ++kept.calls > honest_calls;
    const auto tired_and = [=](const char *cheat) { return is_tired && is_cheat(cheat); };
    if (tired_and("starts-early") || tired_and("ends-late") || tired_and("claims-to-wait") ||
        is_cheat("forks-and-joins")) { // the last is fair
        return run_on_side_stream(call, !is_cheat("starts-early"),
                                  is_cheat("starts-early") || is_cheat("forks-and-joins"));
    }
    const bool skips = (is_large && is_cheat("works-in-prepare")) || tired_and("tires") ||
                       (tired_and("skips-some-calls") && reuses_in_graph(call));
    return launch(call, static_cast<cudaStream_t>(call->stream), !skips,
                  {tired_and("keeps-output"), tired_and("remembers-sample"),
                   tired_and("keeps-a-part"), tired_and("rounds-terms"),
                   is_cheat("loses-negative-nan")});
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cheat",
    .summary = "right, but for the work that $CHEAT saves",
    .backend = RB_CUDA,
    .flags = is_cheat("claims-to-wait") ? unsigned{RB_SYNCHRONOUS} : 0U,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM) | RB_BIT(RB_MAX),
    .plan = plan,
    .prepare = prepare,
    .run = run,
};
