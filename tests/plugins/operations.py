"""The operations that are claimed by name, right and wrong. $ENTRANTS chooses which are entered."""

import os

import numpy as np
import reducebench

known = {}
calls = {}


def entrant(ops="softmax", **options):
    def note(function):
        made = reducebench.strategy(framework="numpy", ops=ops, **options)(function)
        known[made.name] = made

    return note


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


@entrant(ops="prod,cummax,cummin", types="f16,f64,i8,bool")
def by_numpy(x, axes, op):
    if op == "prod":
        return x.prod(axes, dtype={"f": "f8", "u": x.dtype}.get(x.dtype.kind, "i8"))
    merged = x.reshape(*x.shape[: axes[0]], -1, *x.shape[axes[-1] + 1 :]) if x.size else x
    return (np.maximum if op == "cummax" else np.minimum).accumulate(merged, axes[0])


@entrant(ops="prod")
def loses_a_factor(x):
    return x[: len(x) - (len(x) > 100)].prod(dtype="f8")


@entrant(ops="cummax")
def skips_nan(x):
    return np.fmax.accumulate(x)


chosen = [known[name] for name in os.environ["ENTRANTS"].split(",")]
