"""Made-up results for testing `report` and `best`. Nothing here is a measurement.

Usage: synthetic.py default|modes|matrix|full|errors|rows|scans OUT.csv
"""

import csv
import itertools
import math
import random
import statistics
import sys

TYPES = {"i8": 1, "i32": 4, "i64": 8, "f16": 2, "bf16": 2, "f32": 4, "f64": 8}
OPS = ["sum", "asum", "sumsq", "min", "max", "argmin", "argmax"]
SIZES = [2**power for power in range(10, 29, 2)]
BLOCKS = ["auto", "64", "128", "256", "512", "1024"]
MODES = {"cold": 3.1, "steady": 0, "hot": 0, "dirty": 3.4, "host": 9}  # µs added to a call
CACHE_BYTES = 50 * 2**20

# Name: µs for no data, share of the ceiling, ULP at 1 Mi elements, whether it takes a block size.
WHOLE = {
    "onepass": (1.6, 0.99, 1, True),
    "exact": (3.2, 0.97, 0, True),
    "cub": (2.6, 0.975, 1, False),
    "cub-not-guaranteed": (2.9, 0.98, 2, False),
    "cub-gpu-to-gpu": (4.5, 0.86, 0, False),
    "thrust": (21, 0.96, 1, False),
    "cublas-asum": (4.2, 0.72, 1, False),
    "atomic": (2.5, 0.0008, 300, True),
    "shared-tree": (2.7, 0.29, 1, True),
    "warp-shuffle": (3.3, 0.72, 2, True),
    "block-atomic": (1.3, 0.6, 8, True),
    "grid-sync": (3.8, 0.94, 1, True),
    "cluster": (3.0, 0.93, 1, True),
    "compensated": (3.4, 0.95, 0, True),
    "ladder-divergent": (3.9, 0.12, 1, True),
    "ladder-strided": (3.6, 0.21, 1, True),
    "ladder-sequential": (3.4, 0.28, 1, True),
    "ladder-add-on-load": (3.3, 0.52, 1, True),
    "ladder-warp-finish": (3.1, 0.74, 1, True),
    "ladder-unrolled": (3.1, 0.78, 1, True),
    "ladder-cascade": (3.0, 0.95, 1, True),
    "read-ceiling": (1.3, 1, 0, False),
    "launch-floor": (0.8, math.inf, 0, False),
}
MODELS = WHOLE | {
    "thread-per-row": (1.5, 0.9, 1, True),
    "warp-per-row": (1.5, 0.95, 1, True),
    "block-per-row": (1.6, 0.95, 1, True),
    "three-pass": (5, 0.62, 1, True),
    "copy-ceiling": (1.4, 1, 0, False),
}
BEST_ROW_LENGTH = {"thread-per-row": 4, "warp-per-row": 512, "block-per-row": 2**14, "cub": 2**13}


def row(strategy, n, time_us, rounds=None, **cells):
    """One `ok` f32 sum with quiet rounds; `cells` replace or add columns."""
    rounds = rounds or [time_us * factor for factor in (0.999, 1, 1.001)]
    size = n * TYPES[cells.get("type", "f32")] * (2 if cells.get("op") == "cumsum" else 1)
    result = {
        **{"schema": 1, "device": "Made-up GPU", "backend": "cuda", "strategy": strategy},
        **{"type": "f32", "op": "sum", "data": "uniform", "n": n, "segment": "", "offset": 0},
        **{"block": "", "grid": "", "items": "", "mode": "steady", "note": ""},
        "status": "limit" if strategy.endswith(("-ceiling", "-floor")) else "ok",
        "time_us": f"{time_us:.6g}",
        "round_us": " ".join(f"{time:.6g}" for time in rounds),
        "gb_per_s": "" if strategy == "launch-floor" else f"{size / time_us / 1000:.6g}",
        **{"value": "", "index": "", "expected": "", "rel_error": 0, "ulp_error": 0},
        **{"repeatable": "yes", "deterministic": "yes", "bytes": size},
        **{"peak_gb_per_s": 3352, "cache_bytes": CACHE_BYTES, "run": "a1"},
        **{"timestamp": "2026-01-01T00:00:00Z", "commit": "0a1b2c3", "label": ""},
        **{"version": "0.1.0", "driver": "580.1", "toolkit": "CUDA 13.0", "library": ""},
        "command": "reducebench run --suite default",
        **cells,
    }
    if result["status"] not in ("ok", "inaccurate", "limit"):
        result.update(time_us="", round_us="", gb_per_s="", rel_error="", ulp_error="")
    return result


def tensor(strategy, shape, axes, time_us, **cells):
    n = math.prod(map(int, shape.split("x")))
    return row(strategy, n, time_us, shape=shape, axes=axes, **cells)


def model_time(strategy, n, axes):
    latency, share, _, _ = MODELS[strategy]
    size = n * TYPES[axes["type"]] * (2 if axes["op"] == "cumsum" else 1)
    if axes["block"].isdigit():
        share /= 1 + 0.04 * math.log2(int(axes["block"]) / 400) ** 2
    if axes["segment"] and strategy in BEST_ROW_LENGTH:
        length = int(axes["segment"].removeprefix("ragged-"))
        share /= 1 + (math.log2(length / BEST_ROW_LENGTH[strategy]) / 5) ** 4
    cached = axes["mode"] == "hot" and size < CACHE_BYTES
    return latency + MODES[axes["mode"]] + size / (3.18e6 * share * (1.8 if cached else 1))


def sweep(strategies=WHOLE, sizes=SIZES, seed=1, slowdown=None, cells=None, **axes):
    """Every combination of the axes, which are lists named after their columns."""
    generator = random.Random(seed)
    usual = {"type": ["f32"], "op": ["sum"], "data": ["uniform"], "segment": [""]}
    axes = {**usual, "mode": ["cold", "steady"], "block": ["auto"], **axes}
    for values, n, strategy in itertools.product(
        itertools.product(*axes.values()), sizes, strategies
    ):
        case = dict(zip(axes, values))
        _, _, ulp, takes_block = MODELS[strategy]
        if not takes_block:
            if case["block"] != "auto":
                continue
            case["block"] = ""
        time = model_time(strategy, n, case) * (slowdown or {}).get(strategy, 1)
        noise = 0.002 + (0.1 / time if case["mode"] != "steady" else 0)
        rounds = [time * math.exp(generator.gauss(0, noise)) for _ in range(5)]
        if "f" in case["type"] and "sum" in case["op"]:
            growth = (n / 2**20) ** (2 if strategy == "atomic" else 0.15)
            error = round(ulp * growth * (1 if case["data"] == "uniform" else 20))
            case.update(ulp_error=error, rel_error=f"{error * 2**-23:.3g}")
            if error > 10**4:
                case.update(status="inaccurate", note="rounding is past the tolerance")
        if "atomic" in strategy:
            case.update(repeatable="no", deterministic="no")
        if strategy == "cublas-asum" and case["op"] not in ("sum", "asum"):
            case.update(status="skipped", note="adds absolute values only")
        library = {"cub": "CUB 3.0.1", "thrust": "Thrust 3.0.1"}.get(strategy, "")
        time = statistics.median(rounds)
        yield row(strategy, n, time, rounds, library=library, **case, **(cells or {}))


def write(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        optional = ["battery", "build", "ceiling_us", "shape", "axes", "params"]
        optional += ["plugin", "scratch_bytes", "keys", "attrs"]
        writer = csv.DictWriter(file, [*row("", 1, 1), *optional])
        writer.writeheader()
        writer.writerows(rows)
    return path


FEW = ["onepass", "exact", "cub", "thrust", "read-ceiling", "launch-floor"]
ROWS = ["onepass", *BEST_ROW_LENGTH, "read-ceiling"]
LENGTHS = [*(str(4**power) for power in range(1, 11)), "ragged-8", "ragged-256", "ragged-8192"]
SUITES = {
    "default": lambda: sweep(block=BLOCKS),
    "modes": lambda: sweep(FEW, mode=MODES),
    "matrix": lambda: sweep(FEW, type=TYPES, op=OPS),
    "full": lambda: sweep(type=TYPES, op=OPS, block=BLOCKS, mode=MODES),
    "errors": lambda: sweep([*FEW, "atomic"], data=["uniform", "normal", "wide"]),
    "rows": lambda: sweep(ROWS, [2**26], segment=LENGTHS),
    "scans": lambda: sweep(["onepass", "cub", "three-pass", "copy-ceiling"], op=["cumsum"]),
}

if __name__ == "__main__":
    write(sys.argv[2], SUITES[sys.argv[1]]())
