"""NumPy, as the writer of test inputs and as a second opinion on their answers."""

import sys

try:
    import numpy as np
except ImportError:
    sys.exit(f"these tests need NumPy, which {sys.executable} lacks")

DTYPES = {"i8": "i1", "i32": "i4", "i64": "i8", "f16": "f2", "f32": "f4", "f64": "f8"}
OPS = ["sum", "asum", "sumsq", "min", "max", "argmin", "argmax"]


def save(test, array, dtype=None, name="input.npy"):
    np.save(test.folder / name, np.asarray(array, dtype=dtype))
    return name


def sample(dtype, count, seed=1):
    """Integers over the whole range, or eighths whose sums and squares can't round."""
    random = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return (random.integers(-40, 41, count) / 8).astype(dtype)
    limits = np.iinfo(dtype)
    return random.integers(limits.min, limits.max, count, dtype=dtype, endpoint=True)


def reduce(op, array):
    """The result as a NumPy scalar of the result's type, and the index or an empty string."""
    array = array.ravel()
    if op in ("sum", "asum", "sumsq"):
        wide = array.astype({"b": "i8", "e": "f4"}.get(array.dtype.char, array.dtype.char))
        terms = {"sum": wide, "asum": np.abs(wide), "sumsq": wide * wide}[op]
        return terms.sum(dtype=wide.dtype), ""
    largest = op.endswith("max")
    if array.size:
        index = int(array.argmax() if largest else array.argmin())
        value = array[index]
    elif array.dtype.kind == "f":
        index, value = -1, array.dtype.type(-np.inf if largest else np.inf)
    else:
        limits = np.iinfo(array.dtype)
        index, value = -1, array.dtype.type(limits.min if largest else limits.max)
    return value, index if op.startswith("arg") else ""


def assert_as_numpy(test, rows, array, ops=OPS, **cells):
    for op in ops:
        value, index = reduce(op, array)
        test.assert_answer(rows, value.item(), index, op=op, **cells)
