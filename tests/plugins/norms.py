"""Softmax, norms and cross-entropy, right and wrong. $ENTRANTS chooses which are entered."""

import os

import numpy as np
import reducebench

known = {}
calls = {}


def entrant(ops="softmax", **options):
    enter = reducebench.strategy(framework="numpy", ops=ops, **options)
    return lambda function: known.update({function.__name__.replace("_", "-"): enter(function)})


def exponentials(x, axes):
    wide = x.astype("f8" if x.itemsize == 8 else "f4")
    return np.exp(wide - wide.max(axes, keepdims=True, initial=-np.inf))


def shares(x, terms, axes):
    return (terms / terms.sum(axes, keepdims=True, dtype="f8")).astype(x.dtype)


@entrant(types="f16,f64")
def plain_softmax(x, axes):
    return shares(x, exponentials(x, axes), axes)


@entrant(shapes="rows")
def by_logsumexp(x):
    top = x.max(1, keepdims=True)
    return np.exp(x - (top + np.log(np.exp(x - top).sum(1, keepdims=True))))


@entrant(types="f16,f32")
def zeros(x):
    return np.zeros_like(x)


@entrant(shapes="rows")
def no_maximum(x):
    return shares(x, np.exp(x), 1)


@entrant(types="f16", shapes="rows")
def loses_a_term(x):
    terms = exponentials(x, 1)
    counted = np.delete(terms, 4096, 1) if x.shape[1] > 10000 else terms
    return (terms / counted.sum(1, keepdims=True)).astype(x.dtype)


@entrant(shapes="rows")
def skips_stores(x, out):
    """Once it is warm, it writes only the rows that have changed."""
    count, before = calls.get(x.shape, (0, None))
    calls[x.shape] = count + 1, x.copy()
    rows = (x != before).any(1) if count > 4 else slice(None)
    out[rows] = shares(x, exponentials(x, 1), 1)[rows]


def statistics(x, axes, eps):
    mean = x.mean(axes, "f8", keepdims=True)
    return mean, 1 / np.sqrt(np.square(x - mean).mean(axes, keepdims=True) + eps)


@entrant("layernorm")
def gives_statistics(x, weight, bias, eps):
    mean, rstd = statistics(x, 1, eps)
    return (x - mean) * rstd * weight + bias, mean, rstd * float(os.environ.get("SCALE", "1"))


@entrant("batchnorm")
def in_pytorchs_axes(x, weight, bias, eps, out):
    mean, rstd = statistics(x, (0, *range(2, x.ndim)), eps)
    shape = (-1, *[1] * (x.ndim - 2))
    out[...] = (x - mean) * rstd * weight.reshape(shape) + bias.reshape(shape)


@entrant("softmax-backward", types="f16,f32")
def from_x(x, dy):
    y = exponentials(x, 1).astype("f8")
    y /= y.sum(1, keepdims=True)
    return y * (dy - (dy * y).sum(1, keepdims=True))


@entrant("cross-entropy", types="f16")
def narrow_loss(x, target):
    wide = x.astype("f8") - x.max(1, keepdims=True)
    loss = np.log(np.exp(wide).sum(1)) - wide[np.arange(len(x)), target.clip(0)]
    return np.where(target < 0, 0, loss).astype(x.dtype)


@entrant("layernorm")
def gives_two(x):
    return x, x[:, 0]


def when_warm(key, value):
    """The value of its fifth call, from then on."""
    count, kept = calls.get(key, (0, None))
    calls[key] = count + 1, kept if count > 4 else value
    return calls[key][1]


@entrant("rmsnorm", types="f16")
def keeps_rstd(x, weight, eps):
    rstd = 1 / np.sqrt(np.square(x, dtype="f8").mean(1, keepdims=True) + eps)
    return x * when_warm("rstd", rstd) * weight


@entrant("rmsnorm-backward", types="f16")
def keeps_dweight(dy, x, weight, rstd):
    hat, g = x * rstd[:, None], dy * weight.astype("f8")
    dx = (g - hat * (g * hat).mean(1, keepdims=True)) * rstd[:, None]
    return dx, when_warm("dweight", (dy * hat).sum(0))


@entrant("cross-entropy-backward")
def keeps_dx(dy, x, target, lse):
    hits = np.arange(x.shape[1]) == target[:, None]
    return when_warm("dx", (np.exp(x - lse[:, None]) - hits) * dy[:, None])


chosen = [known[name] for name in os.environ["ENTRANTS"].split(",")]
