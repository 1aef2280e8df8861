"""NumPy, as the writer of test inputs and as a second opinion on their answers."""

import sys

try:
    import numpy as np
except ImportError:
    sys.exit(f"these tests need NumPy, which {sys.executable} lacks")

DTYPES = {"i8": "i1", "i32": "i4", "i64": "i8", "f16": "f2", "f32": "f4", "f64": "f8"}
DTYPES |= {"u8": "u1", "u16": "u2", "i16": "i2", "u32": "u4", "u64": "u8", "bool": "b1"}
OPS = ["sum", "asum", "sumsq", "min", "max", "argmin", "argmax"]


def save(test, array, dtype=None, name="input.npy"):
    np.save(test.folder / name, np.asarray(array, dtype=dtype))
    return name


def limits(dtype):
    return (0, 1) if np.dtype(dtype).kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def total_type(dtype):
    """NumPy's own choice, but that 32-bit integers keep their type and float16 widens."""
    dtype = np.dtype(dtype)
    if dtype.itemsize >= 4:
        return dtype.newbyteorder("=")
    return np.dtype("f4") if dtype.kind == "f" else np.zeros(1, dtype).sum().dtype


def sample(dtype, count, seed=1):
    """Integers over the whole range, or eighths whose sums and squares can't round."""
    random = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return (random.integers(-40, 41, count) / 8).astype(dtype)
    return random.integers(*limits(dtype), count, dtype=dtype, endpoint=True)


def reduce(op, array):
    """The result as a NumPy scalar of the result's type, and the index or an empty string."""
    array = array.ravel()
    if op in ("sum", "asum", "sumsq"):
        wide = array.astype(total_type(array.dtype))
        terms = {"sum": wide, "asum": np.abs(wide), "sumsq": wide * wide}[op]
        return terms.sum(dtype=wide.dtype), ""
    largest = op.endswith("max")
    if array.size:
        index = int(array.argmax() if largest else array.argmin())
        value = array[index]
    elif array.dtype.kind == "f":
        index, value = -1, array.dtype.type(-np.inf if largest else np.inf)
    else:
        lowest, highest = limits(array.dtype)
        index, value = -1, array.dtype.type(lowest if largest else highest)
    return value, index if op.startswith("arg") else ""


def reduce_axes(op, array, axes):
    """All the results in C order: a list of the values, and of the indices if there are any."""
    last = range(-len(axes), 0)
    moved = np.moveaxis(array, axes, last)
    rows = moved.reshape(*moved.shape[: -len(axes)], -1)
    if op == "cumsum":
        totals = rows.cumsum(-1, dtype=total_type(array.dtype)).reshape(moved.shape)
        return [np.moveaxis(totals, last, axes).ravel()]
    values, indices = zip(*(reduce(op, row) for row in rows.reshape(-1, rows.shape[-1])))
    return [np.array(values), *([np.array(indices, "i8")] if op.startswith("arg") else [])]


def assert_as_numpy(test, rows, array, ops=OPS, **cells):
    for op in ops:
        value, index = reduce(op, array)
        test.assert_answer(rows, value.item(), index, op=op, **cells)
