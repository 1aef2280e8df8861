"""The operations that are claimed by name, right and wrong. $ENTRANTS chooses which are entered."""

import os

import numpy as np
import reducebench

known = {}


def entrant(ops, **options):
    def note(function):
        made = reducebench.strategy(framework="numpy", ops=ops, **options)(function)
        known[made.name] = made

    return note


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
