// Softmax, the norms and cross-entropy against a host reference, on seeded shapes, layouts and
// addresses. Small GPUs are described, so that small inputs reach every regime. It prints only
// failures. Arguments: `small`, for the sanitizers; `plans`, which needs no GPU.
#include "library_support.cuh"

#include <cmath>
#include <map>
#include <random>
#include <reducebench/normalize.cuh>
#include <string>

namespace {

namespace normalizing = rb::onepass::normalizing;
using rb::Tensor;
using rb::normalization::Weights;
using Values = vector<double>;

// NOLINTNEXTLINE(bugprone-random-generator-seed,bugprone-throwing-static-initialization)
std::mt19937_64 generator(26);
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
std::map<std::string, int> regimes;
int failures = 0;
bool only_plans = false;

int64_t below(int64_t limit) {
    return static_cast<int64_t>(generator() % limit);
}

int64_t up_to(int64_t limit) {
    return static_cast<int64_t>(std::pow(limit + 1, static_cast<double>(below(1000)) / 1000));
}

struct Case {
    Tensor in = {}, out = {};
    int64_t groups = 1, n = 1, rows = 1, length = 1, weights = 1;
    int64_t span = 1, origin = 0; // of the input
    rb::Gpu gpu = {};
    bool is_shifted, lacks_weights;

    Case(Weights by, int64_t most) : is_shifted(below(6) == 0), lacks_weights(below(8) == 0) {
        in.rank = by == Weights::channel ? 2 + int(below(3)) : 1 + int(below(3) + (below(8) == 0));
        const int64_t multiple = below(2) == 0 ? 8 : 1;
        const int start = int(below(in.rank));
        for (int k = 0; k < in.rank; k++) {
            const int64_t room = most / n,
                          extent = k == in.rank - 1 && below(2) == 0 ? room : up_to(room);
            n *= in.extents[(start + k) % in.rank] =
                extent < multiple ? extent : extent / multiple * multiple;
        }
        const unsigned all = (1U << in.rank) - 1;
        in.axes = by == Weights::channel ? all - 1 : below(3) == 0 ? all / 2 + 1 : 1 + below(all);
        groups = by == Weights::channel ? std::gcd(in.extents[1], int64_t{1} << below(7)) : 1;
        lay_out();
        for (int k = 0; k < in.rank; k++) {
            (in.has_axis(k) ? length : rows) *= in.extents[k];
        }
        rows *= groups;
        length /= groups;
        weights = by == Weights::channel ? in.extents[1] : by == Weights::row ? rows : length;
        const rb::Gpu gpus[] = {{1, 80, 64 << 10}, {2, 90, 64 << 10}, {132, 90, 227 << 10}};
        gpu = gpus[below(3)];
    }

    void lay_out() {
        vector<int> order(in.rank);
        std::iota(order.rbegin(), order.rend(), 0);
        if (below(3) == 0) {
            std::swap(order[0], order[below(in.rank)]);
        }
        out = in;
        const bool is_view = below(5) == 0;
        int64_t dense = 1, stride = 1;
        for (const int k : order) {
            stride += is_view ? below(2) : 0;
            out.strides[k] = dense;
            in.strides[k] = is_view && below(4) == 0 ? -stride : stride;
            origin += in.strides[k] < 0 ? (in.extents[k] - 1) * stride : 0;
            dense *= in.extents[k];
            span = stride *= in.extents[k];
        }
    }

    struct Element {
        int64_t in, out, row, position, weight;
    };

    vector<Element> elements(Weights by) const {
        vector<Element> all(n);
        for (int64_t i = 0; i < n; i++) {
            Element &e = all[i] = {origin, 0, 0, 0, 0};
            int64_t rest = i, kept = 1, reduced = 1;
            for (int k = in.rank - 1; k >= 0; rest /= in.extents[k--]) {
                const int64_t index = rest % in.extents[k];
                e.in += index * in.strides[k];
                e.out += index * out.strides[k];
                (in.has_axis(k) ? e.position : e.row) += index * (in.has_axis(k) ? reduced : kept);
                (in.has_axis(k) ? reduced : kept) *= in.extents[k];
                e.weight = k == 1 ? index : e.weight;
            }
            e.row = by == Weights::channel ? i / length : e.row;
            e.weight = by == Weights::channel ? e.weight : by == Weights::row ? e.row : e.position;
        }
        return all;
    }

    void print(const char *name) const {
        printf("%s on %d SMs, axes %x, %ld groups%s:", name, gpu.processors, in.axes, groups,
               is_shifted ? ", shifted" : "");
        for (int k = 0; k < in.rank; k++) {
            printf(" %ld(%ld)", in.extents[k], in.strides[k]);
        }
    }
};

// An operand on the device, perhaps off a vector's boundary, and its values on the host.
template <class T>
struct Operand {
    Values values;
    int64_t shift;
    Array<T> memory;

    Operand(const Case &c, const Values &wanted)
        : values(wanted), shift(c.is_shifted ? below(3) : 0), memory(rounded()) {}

    vector<T> rounded() {
        vector<T> stored(shift + values.size());
        for (size_t i = 0; i < values.size(); i++) {
            stored[shift + i] = rb::Element<T>::narrow(values[i]);
            values[i] = rb::Element<T>::widen(stored[shift + i]);
        }
        return stored;
    }

    T *data() const { return memory.data + shift; }

    // Each value's scale is its own size, and `floor`.
    void expect(const Case &c, const char *name, const char *which, const Values &right,
                double floor) const {
        const vector<T> got = memory.read();
        for (size_t i = 0; i < right.size(); i++) {
            const double value = rb::Element<T>::widen(got[shift + i]);
            const double allowed =
                (sizeof(T) == 2 ? 0x1p-8 : 0) * fabs(right[i]) + 1e-5 * (fabs(right[i]) + floor);
            if (!(fabs(value - right[i]) <= allowed)) {
                c.print(name);
                printf(": %s[%zu] is %g, not %g\n", which, i, value, right[i]);
                failures++;
                return;
            }
        }
    }
};

Values normal(int64_t count, double mean) {
    Values values(count);
    std::normal_distribution<double> draw(mean);
    std::generate(values.begin(), values.end(), [&] { return draw(generator); });
    return values;
}

template <class Op>
void note_regime(const Case &c, normalizing::Aligned aligned) {
    const auto sizes = normalizing::sizes_of<Op>(c.gpu);
    const normalizing::Layout layout(c.in, sizes.emits ? c.out : c.in, sizes.weights,
                                     sizes.has_positions, c.groups);
    const normalizing::Plan plan = normalizing::plan_for(layout, sizes, aligned);
    const auto &p = plan.first.params;
    const int pieces = static_cast<int>(p.pieces.value);
    for (const normalizing::Launch &launch : {plan.first, plan.second}) {
        EXPECT(launch.block % 32 == 0 && launch.block <= (plan.by_columns ? 256 : 512));
        EXPECT(launch.shared_bytes + 1024 <= c.gpu.max_shared_bytes);
    }
    EXPECT(plan.is_split || !sizes.folds || pieces <= c.gpu.max_cluster());
    EXPECT(rb::divide_up(plan.units, p.teams) <= 512); // or constant gradients round too often
    const std::string kernel = plan.by_columns ? "columns, " : "rows, ";
    regimes[kernel + (plan.is_split     ? "split"
                      : pieces > 1      ? "cluster"
                      : p.per_block > 1 ? "teams"
                                        : "block")]++;
    regimes[kernel + "segments"] += p.segments.count > 1;
    regimes["groups of columns"] += p.group.value > 1;
    regimes["rows in turns"] += p.phase == normalizing::Phase::in_turns;
    regimes["rows combined apart"] += plan.combines_apart;
    regimes["rows in registers"] += plan.is_short;
    regimes["passes"] += p.passes > 1;
    regimes["many rows a team"] += p.teams < plan.units;
}

template <class Op>
void run(const Case &c, const Op &op) {
    note_regime<Op>(c, normalizing::alignment_of(op));
    on_garbage(
        [&](void *scratch, size_t &bytes) {
            return normalizing::normalize_on(c.gpu, scratch, bytes, op, c.in, c.out, nullptr);
        },
        false);
}

template <class T>
void check_logits(int64_t most) {
    const Case c(Weights::none, most);
    if (only_plans) {
        note_regime<rb::SoftmaxBackward<T>>(c, normalizing::Aligned(below(3)));
        note_regime<rb::CrossEntropy<T>>(c, normalizing::Aligned(below(3)));
        note_regime<rb::CrossEntropyBackward<T>>(c, normalizing::Aligned(below(3)));
        return;
    }
    const auto elements = c.elements(Weights::none);
    const Operand<T> x(c, normal(c.span, 0)), dy(c, normal(c.span, 0)), out(c, Values(c.n, NAN));
    const Operand<float> row_dy(c, normal(c.rows, 0)), loss(c, Values(c.rows, NAN)),
        lse(c, Values(c.rows, NAN));
    vector<int64_t> targets(c.rows);
    std::generate(targets.begin(), targets.end(),
                  [&] { return below(8) == 0 ? -100 : below(c.length); });
    const Array<int64_t> target(targets);
    Values sums(c.rows), dots(c.rows), totals(c.rows), losses(c.rows);
    for (const auto &e : elements) {
        sums[e.row] += exp(x.values[e.in]);
        dots[e.row] += x.values[e.in] * dy.values[e.in];
        totals[e.row] += dy.values[e.in];
    }
    std::transform(sums.begin(), sums.end(), sums.begin(), [](double sum) { return log(sum); });
    const auto check = [&](const char *name, const auto &op, double floor, auto formula) {
        Values right(c.n);
        for (const auto &e : elements) {
            right[e.out] = formula(x.values[e.in], dy.values[e.in], e);
        }
        run(c, op);
        out.expect(c, name, "output", right, floor);
    };
    const auto gradient = [&](double value, double, const auto &e) {
        const bool is_target = e.position == targets[e.row];
        losses[e.row] = is_target ? sums[e.row] - value : losses[e.row];
        return targets[e.row] < 0 ? 0 : exp(value - sums[e.row]) - is_target;
    };
    const T *logits = x.data() + c.origin, *gradients = dy.data() + c.origin;
    const double spread = 10 * sqrt(static_cast<double>(c.length));
    check("softmax", rb::Softmax<T>{logits, out.data()}, 0,
          [&](double value, double, const auto &e) { return exp(value - sums[e.row]); });
    check("log-softmax", rb::LogSoftmax<T>{logits, out.data()}, 1,
          [&](double value, double, const auto &e) { return value - sums[e.row]; });
    // Any values will do for what a forward pass gave.
    check("softmax-backward", rb::SoftmaxBackward<T>{gradients, logits, out.data()}, spread,
          [&](double y, double g, const auto &e) { return y * (g - dots[e.row]); });
    check("log-softmax-backward", rb::LogSoftmaxBackward<T>{gradients, logits, out.data()}, spread,
          [&](double y, double g, const auto &e) { return g - exp(y) * totals[e.row]; });
    check("cross-entropy-fused",
          rb::CrossEntropyFused<T>{logits, target.data, loss.data(), nullptr, out.data()}, 0.1,
          gradient);
    loss.expect(c, "cross-entropy-fused", "loss", losses, 1);
    CHECK(cudaMemset(loss.data(), 0xff, c.rows * sizeof(float)));
    run(c, rb::CrossEntropy<T>{logits, target.data, loss.data(), lse.data()});
    loss.expect(c, "cross-entropy", "loss", losses, 1);
    lse.expect(c, "cross-entropy", "lse", sums, 1);
    check("cross-entropy-backward",
          rb::CrossEntropyBackward<T>{row_dy.data(), logits, target.data, lse.data(), out.data()},
          0.2, [&](double value, double, const auto &e) {
              return gradient(value, 0, e) * row_dy.values[e.row];
          });
}

template <class T, Weights By, bool Centred>
void check_norm(const char *name, int64_t most) {
    using Forward = rb::normalization::Norm<T, By, Centred>;
    using Backward = rb::normalization::NormBackward<T, By, Centred>;
    using W = rb::normalization::WeightOf<T, By>;
    const Case c(By, most);
    if (only_plans) {
        note_regime<Forward>(c, normalizing::Aligned(below(3)));
        note_regime<Backward>(c, normalizing::Aligned(below(3)));
        return;
    }
    constexpr double eps = 0.25;
    const auto elements = c.elements(By);
    const Operand<T> x(c, normal(c.span, 1)), dy(c, normal(c.span, 0)), out(c, Values(c.n, NAN));
    const Operand<W> weight(c, c.lacks_weights ? Values(c.weights, 1) : normal(c.weights, 0));
    const Operand<W> bias(c,
                          c.lacks_weights || !Centred ? Values(c.weights) : normal(c.weights, 0));
    const Operand<W> dweight(c, Values(c.weights, NAN)), dbias(c, Values(c.weights, NAN));
    const Operand<float> mean(c, Values(c.rows, NAN)), rstd(c, Values(c.rows, NAN));
    const double share = 1 / static_cast<double>(c.length);
    Values means(c.rows), rstds(c.rows), plain(c.rows), along(c.rows);
    Values y(c.n), dx(c.n), dweights(c.weights), dbiases(c.weights);
    for (const auto &e : elements) {
        means[e.row] += Centred ? x.values[e.in] * share : 0;
    }
    for (const auto &e : elements) {
        rstds[e.row] += pow(x.values[e.in] - means[e.row], 2) * share;
    }
    std::transform(rstds.begin(), rstds.end(), rstds.begin(),
                   [](double v) { return 1 / sqrt(v + eps); });
    const auto hat = [&](const auto &e) { return (x.values[e.in] - means[e.row]) * rstds[e.row]; };
    for (const auto &e : elements) {
        const double g = dy.values[e.in], w = weight.values[e.weight];
        y[e.out] = hat(e) * w + bias.values[e.weight];
        plain[e.row] += Centred ? g * w * share : 0;
        along[e.row] += g * w * hat(e) * share;
        dweights[e.weight] += g * hat(e);
        dbiases[e.weight] += g;
    }
    for (const auto &e : elements) {
        const double g = dy.values[e.in] * weight.values[e.weight];
        dx[e.out] = (g - plain[e.row] - hat(e) * along[e.row]) * rstds[e.row];
    }
    const W *weights = c.lacks_weights ? nullptr : weight.data();
    run(c, Forward{x.data() + c.origin, weights, c.lacks_weights ? nullptr : bias.data(),
                   out.data(), mean.data(), rstd.data(), eps, c.groups});
    out.expect(c, name, "y", y, 1);
    rstd.expect(c, name, "rstd", rstds, 0);
    run(c, Backward{dy.data() + c.origin, x.data() + c.origin, weights, mean.data(), rstd.data(),
                    out.data(), dweight.data(), dbias.data(), c.groups});
    out.expect(c, name, "dx", dx, 1);
    const double terms = static_cast<double>(c.n) / static_cast<double>(c.weights);
    dweight.expect(c, name, "dweight", dweights, sqrt(terms));
    if (Centred) {
        mean.expect(c, name, "mean", means, 0.1);
        dbias.expect(c, name, "dbias", dbiases, sqrt(terms));
    }
}

template <class T>
void check_all(int cases, int64_t most) {
    for (int i = 0; i < cases && failures < 30; i++) {
        const int64_t elements = i % 2 == 0 ? most : up_to(most);
        check_logits<T>(elements);
        check_norm<T, Weights::position, false>("rmsnorm", elements);
        check_norm<T, Weights::position, true>("layernorm", elements);
        check_norm<T, Weights::channel, true>("groupnorm", elements);
        check_norm<T, Weights::row, true>("batchnorm", elements);
    }
}

} // namespace

int main(int argc, char **argv) {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    const std::string size = argc > 1 ? argv[1] : "";
    only_plans = size == "plans";
    generator.seed(argc > 2 ? strtoull(argv[2], nullptr, 10) : 26);
    const int cases = only_plans ? 20000 : size == "small" ? 40 : 100;
    const int64_t most = only_plans ? int64_t{1} << 33 : 250000;
    check_all<float>(cases, most);
    check_all<__nv_bfloat16>(cases, most);
    for (const auto &[regime, count] : regimes) {
        if (count == 0) {
            printf("no case has %s\n", regime.c_str());
            failures++;
        }
    }
    EXPECT(regimes.size() == 16);
    return failures == 0 ? 0 : 1;
}
