"""The calls by key of reducebench.ops, for the driver to check and time."""

import reducebench
from reducebench import ops


@reducebench.strategy(
    name="ops",
    framework="torch",
    ops=["sum", "mean", "max", "histogram"],
    types=["f32", "f64", "f16", "bf16", "i32"],
    deterministic=True,
)
def by_key(x, keys, bins, op):
    if op == "histogram":
        return ops.histogram(x, bins)
    return getattr(ops, f"{op}_by_key")(x, keys, bins)
