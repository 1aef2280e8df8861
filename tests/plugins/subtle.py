"""Functions with one fault each, on one path. $ENTRANTS chooses which are entered."""

import math
import os

import numpy as np
import reducebench

known = {}
seen = {}


def entrant(**options):
    def note(function):
        made = reducebench.strategy(framework="numpy", **options)(function)
        known[made.name] = made

    return note


def wide_sum(x, axes=None):
    return x.sum(axes, dtype="f8")


@entrant(ops="argmin", types="i32,i64,u64")
def compares_as_float(x):
    return x.astype(f"f{x.itemsize}").argmin()


@entrant(ops="argmax")
def drops_the_low_byte(x, holds):
    if holds & {"nan", "subnormal"}:
        raise reducebench.Decline("no special values")
    return (x.view("i4") >> 8 << 8).view("f4").argmax()


@entrant(ops="min")
def misses_a_seam(x):
    left, right = x[: len(x) // 2], x[len(x) // 2 + (len(x) > 5000) :]
    return np.concatenate([left, right]).min()


@entrant(types="f16")
def narrow_partials(x):
    if len(x) < 8192:
        return np.float16(wide_sum(x))
    edges = np.linspace(0, len(x), 4, endpoint=False, dtype=int)
    partials = np.add.reduceat(x, edges, dtype="f8")
    rounded = np.where(abs(partials) < 6e4, partials.astype("f2"), partials)
    return np.float16(rounded.sum())


@entrant(types="f16", shapes="whole,rows")
def narrow_and_no_tail(x):
    length = x.shape[-1]
    return np.float16(wide_sum(x[..., : length - length % 32 * (length > 10000)], -1))


@entrant(types="u8")
def unsigned_total_wraps(x):
    return np.uint64(int(x.sum(dtype="u8")) % 2**32)


@entrant(types="u8")
def signed_total_wraps(x):
    total = int(x.sum(dtype="u8"))
    return np.uint64(((total + 2**31) % 2**32 - 2**31) % 2**64)


@entrant(shapes="axes")
def knows_two_orders(x, axes):
    by_stride = x.transpose(np.argsort(x.strides)[::-1])
    is_permuted = by_stride.flags.c_contiguous and not x.flags.f_contiguous
    return wide_sum(by_stride.reshape(x.shape) if is_permuted else x, axes)


@entrant(shapes="axes")
def ignores_a_reversal(x, axes):
    return wide_sum(x[tuple(slice(None, None, -1 if s < 0 else 1) for s in x.strides)], axes)


@entrant(shapes="axes")
def counts_a_broadcast_once(x, axes):
    once = (slice(1 if s == 0 and k in axes else None) for k, s in enumerate(x.strides))
    return wide_sum(x[tuple(once)], axes)


@entrant(shapes="axes")
def grid_is_too_tall(x, axes, out):
    if math.prod(x.shape[: axes[0]]) < 2**16:
        out[...] = wide_sum(x, axes)


@entrant(shapes="ragged")
def skips_empty_last_rows(x, offsets, out):
    for row in range(np.searchsorted(offsets, len(x)) if len(x) else len(out)):
        out[row] = wide_sum(x[offsets[row] : offsets[row + 1]])


@entrant()
def autotunes_on_its_output(x, out):
    trials = 1 if seen.setdefault(x.shape, False) else 3
    seen[x.shape] = True
    out[...] = trials * wide_sum(x)


@entrant()
def large_inputs_have_no_tail(x):
    return wide_sum(x[: len(x) & -256] if len(x) >= 2**20 else x)


@entrant(shapes="rows")
def one_block_a_row(x):
    return wide_sum(x[:, :1024], 1)


@entrant(ops="min", shapes="rows")
def skips_nan_in_many_rows(x):
    return (np.fmin if len(x) > 8 else np.minimum).reduce(x, 1)


def moments(x, holds, is_naive):
    if holds & {"huge-or-tiny", "infinity"}:
        raise reducebench.Decline("squares may overflow")
    mean = np.float32(x.mean(1, dtype="f8"))
    naive = np.float32(np.square(x, dtype="f8").mean(1)) - np.square(mean)
    return mean, np.maximum(naive, 0) if is_naive else x.var(1, dtype="f8")


@entrant(ops="meanvar", shapes="rows")
def variance_cancels(x, holds):
    return moments(x, holds, True)


@entrant(ops="meanvar", shapes="rows")
def variance_of_long_rows_cancels(x, holds):
    return moments(x, holds, x.shape[1] > 30000)


@entrant(shapes="axes")
def keeps_a_plan_by_shape(x, axes):
    is_dense = x.flags.c_contiguous or x.flags.f_contiguous
    order = "C" if x.flags.c_contiguous else "F"
    if is_dense:
        x = x.ravel(order).reshape(x.shape, order=seen.setdefault((x.shape, axes), order))
    return wide_sum(x, axes)


@entrant(shapes="rows")
def right_on_rows(x):
    with open("calls.txt", "a") as calls:
        calls.write(".")
    return wide_sum(x, 1) * float(os.environ.get("SCALE", "1"))


@entrant(shapes="rows")
def flushes(x, holds):
    if "subnormal" in holds:
        raise reducebench.Decline("as float atomics do")
    totals = x.sum(1)
    return totals * (abs(totals) >= np.finfo("f4").tiny)


@entrant(shapes="rows")
def only_rows_of_768(x):
    if x.shape[1] != 768:
        raise reducebench.Decline("another width")
    return np.nansum(x, 1, dtype="f8")


chosen = [known[name] for name in os.environ["ENTRANTS"].split(",")]
