#!/usr/bin/env python3
"""Prints seeded random reductions, cases by key or norms, for `reducebench run --cases`."""

import argparse
import math
import random
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")

BYTES = {"f32": 4, "bf16": 2, "f16": 2, "f64": 8, "i32": 4, "u8": 1}
# Those that programs use most come up most.
TYPES = ["f32"] * 4 + ["bf16"] * 2 + ["f16", "f64", "i32", "u8"]
ON_ANY_TYPE = ["sum"] * 4 + ["max", "argmax"]
ON_FLOATS = ["mean", "meanvar", "norm", "logsumexp", "absmax"]
SCANNED = {"f32", "f64", "i32"}
LAYERS = "softmax log-softmax cross-entropy rmsnorm layernorm groupnorm batchnorm".split()
NORMS = [*LAYERS, *(f"{name}-backward" for name in LAYERS), "cross-entropy-fused"]


class Dice:
    """Python promises the same sequence in every version for random() alone."""

    def __init__(self, seed: int) -> None:
        self.fraction = random.Random(seed).random

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.fraction() * len(items))]

    def between(self, least: float, most: float) -> float:
        """Each doubling is as likely as any other."""
        return least * math.pow(most / least, self.fraction())


def extent_near(dice: Dice, size: float) -> int:
    """A power of two, a multiple of 8, an odd number, or any number."""
    near = [2 ** round(math.log2(size)), 8 * round(size / 8), round(size) | 1, round(size)]
    return max(2, dice.pick(near))


def random_shape(dice: Dice, elements: float) -> list[int]:
    """Each extent takes a random part of what the others have left, and a random place."""
    extents: list[int] = []
    for still_to_come in reversed(range(dice.pick([2, 3, 4, 5]))):
        left = elements / math.prod(extents)
        size = left ** (1 - dice.fraction() ** (1 / still_to_come)) if still_to_come else left
        extents.insert(dice.pick(range(len(extents) + 1)), extent_near(dice, size))
    return extents


def random_case(dice: Dice, least_bytes: float, most_bytes: float) -> str:
    element = dice.pick(TYPES)
    operators = ON_ANY_TYPE + (ON_FLOATS if "f" in element else [])
    operator = dice.pick(operators + (["cumsum"] if element in SCANNED else []))
    shape = [0]
    while not least_bytes <= math.prod(shape) * BYTES[element] <= most_bytes:
        shape = random_shape(dice, dice.between(least_bytes, most_bytes) / BYTES[element])
    every = range(len(shape))
    # A reduction keeps at least one axis: whole arrays have suites of their own.
    chosen = (
        1 << dice.pick(every) if operator == "cumsum" else dice.pick(range(1, 2 ** len(shape) - 1))
    )
    axes = " ".join(str(axis) for axis in every if chosen >> axis & 1)
    return f"{operator},{element},{'x'.join(map(str, shape))},{axes}"


def random_case_by_key(dice: Dice, least_bytes: float, most_bytes: float) -> str:
    """Half have single values. Their bins reach twice the keys, within the input's limit."""
    operator = dice.pick(["sum"] * 5 + ["mean", "max", "histogram"])
    counts = operator == "histogram"
    element = "i32" if counts else dice.pick(TYPES[:-1])
    elements = dice.between(least_bytes, most_bytes) / BYTES[element]
    width = extent_near(dice, dice.between(2, min(2048, elements / 8)))
    width = 1 if counts else dice.pick([1, width])
    positions = math.ceil(elements / width)
    bins = extent_near(dice, dice.between(2, min(2 * positions, most_bytes / 16 / width)))
    shape = f"{positions}x{width}" if width > 1 else positions
    keys = dice.pick(["uniform", "uniform", "zipf", "zipf", "hot", "sorted"])
    attributes = "" if counts else dice.pick(["", "key=i64"])
    return f"{operator},{element},{shape},0,{keys}-{bins},{attributes}"


def random_norm(dice: Dice, least_bytes: float, most_bytes: float) -> str:
    """Half of the images are channels-last, and a quarter of the softmaxes along a middle axis."""
    operation = dice.pick(NORMS)
    element = dice.pick(["bf16"] * 4 + ["f32"] * 4 + ["f16", "f64"])
    is_image = operation.startswith(("group", "batch"))
    while True:
        inner = [extent_near(dice, dice.between(16, 2**18))]
        if is_image:
            inner = [
                32 * round(dice.between(1, 64)),
                *[extent_near(dice, dice.between(7, 512))] * 2,
            ]
        elif "softmax" in operation and dice.fraction() < 0.25:
            inner = [extent_near(dice, dice.between(8, 2**14)) for _ in range(2)]
        each = math.prod(inner) * BYTES[element]
        count = round(dice.between(least_bytes, most_bytes) / each)
        if least_bytes <= count * each <= most_bytes:
            break
    axes = "1 2 3" if operation.startswith("group") else "0 2 3" if is_image else "1"
    order = dice.pick(["", "channels-last"]) if is_image else ""
    return f"{operation},{element},{'x'.join(map(str, [count, *inner]))},{axes},{order}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="default 1")
    parser.add_argument("--count", type=int, default=200, help="default 200")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--keyed", action="store_true", help="reductions by key")
    kinds.add_argument("--norms", action="store_true", help="softmax, norms and cross-entropy")
    parser.add_argument(
        "--mib",
        type=float,
        nargs=2,
        default=[64, 512],
        metavar=("LEAST", "MOST"),
        help="the size of an input; default 64 to 512",
    )
    options = parser.parse_args()
    least, most = options.mib
    if not 0.001 <= least <= most / 2 <= 2**20:
        parser.error("--mib: LEAST must be 0.001 or more, and MOST from twice that up to 2097152")
    if options.count < 1:
        parser.error("--count must be 1 or more")
    dice = Dice(options.seed)
    draw = random_case_by_key if options.keyed else random_norm if options.norms else random_case
    columns = ",keys,attrs" if options.keyed else ",strides" if options.norms else ""
    cases = [draw(dice, least * 2**20, most * 2**20) for _ in range(options.count)]
    print("\n".join([f"op,type,shape,axes{columns}", *cases]))


if __name__ == "__main__":
    main()
