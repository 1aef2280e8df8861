"""reducebench.ops without a GPU: axes, shapes, errors, and that its kernels compile."""

import ctypes
import itertools
import random
import re
import sys
import unittest
from unittest import mock

import numpy as np
from harness import ROOT, ProgramTest, main
from shell import BUILD, needs_nvcc

sys.path.insert(0, str(BUILD / "share/reducebench/python"))
from reducebench import ops  # noqa: E402
from reducebench._dtypes import DTYPES  # noqa: E402
from reducebench._worker.dlpack import DeviceBytes  # noqa: E402
from reducebench.ops import _call, _dlpack, _frameworks, _kernels, _layout  # noqa: E402


def random_view(rng):
    """Transposed, sliced, reversed and broadcast."""
    shape = [rng.choice([1, 2, 3, 4]) for _ in range(rng.randrange(6))]
    x = np.arange(np.prod(shape, dtype=int)).reshape(shape) ** 2
    x = np.asarray(x).transpose(rng.sample(range(x.ndim), x.ndim))
    x = x[(*(slice(None, None, rng.choice([1, 1, 1, 2, -1])) for _ in shape), ...)]
    return np.broadcast_to(x, [rng.choice([1, 3]) if n == 1 else n for n in x.shape])


def strides_of(x):
    return [stride // x.itemsize for stride in x.strides]


def as_the_library_sees(x, layout):
    extents, strides, chosen = zip(*layout.axes)
    view = np.lib.stride_tricks.as_strided(x, extents, [s * x.itemsize for s in strides])
    return view, tuple(itertools.compress(itertools.count(), chosen))


class Layouts(unittest.TestCase):
    def test_a_reduction_of_any_view_is_numpys(self):
        rng = random.Random(1)
        for _ in range(2000):
            x, keepdims = random_view(rng), rng.random() < 0.5
            some = rng.sample(range(x.ndim), rng.randint(0, x.ndim))
            some = tuple(number - rng.choice([0, x.ndim]) for number in some)
            axis = rng.choice([None, some, *some[:1]])
            layout = _layout.of_reduction("sum", x.shape, strides_of(x), axis, keepdims)
            view, axes = as_the_library_sees(x, layout)
            expected = x.sum(axis, keepdims=keepdims)
            self.assertEqual(layout.result_shape, expected.shape)
            self.assertEqual(view.sum(axes).ravel().tolist(), expected.ravel().tolist())

    def test_a_scan_of_any_view_is_numpys(self):
        rng = random.Random(2)
        for _ in range(2000):
            x = random_view(rng)
            axis = rng.choice([None, *range(-x.ndim, x.ndim)])
            try:
                layout = _layout.of_scan("cumsum", x.shape, strides_of(x), axis)
            except _layout.NeedsDenseCopy:
                self.assertFalse(x.flags.c_contiguous)
                continue
            view, (along,) = as_the_library_sees(x, layout)
            self.assertEqual(
                view.cumsum(along).reshape(layout.result_shape).tolist(), x.cumsum(axis).tolist()
            )

    def test_a_dense_tensor_may_have_more_axes_than_the_library(self):
        x = np.zeros([2] * 12)
        layout = _layout.of_reduction("sum", x.shape, strides_of(x), 5, False)
        self.assertEqual([axis.extent for axis in layout.axes], [32, 2, 64])


class NoAxes(unittest.TestCase):
    def test_they_are_all_axes_to_pytorch_but_in_any_and_all(self):
        pytorch, other = mock.Mock(is_pytorch=True), _frameworks.AnyDLPack()
        for op, framework, axis, dim, due in (
            ("sum", pytorch, (), None, None),
            ("max", pytorch, None, [], None),
            ("any", pytorch, None, (), ()),
            ("sum", other, (), None, ()),
            ("sum", other, None, (), None),
        ):
            self.assertEqual(_call._either(op, framework, axis, dim), due)


class Errors(unittest.TestCase):
    """All come before any call of CUDA, so memory that is not there will do."""

    def test_each_names_its_cause(self):
        x, shorter, empty = (DeviceBytes(256, size, 0) for size in (10, 9, 0))
        for kind, cause, call in (
            (TypeError, "a list is not a tensor", lambda: ops.sum([1, 2])),
            (ValueError, "ndarray is not in a CUDA device's memory", lambda: ops.sum(np.ones(3))),
            (IndexError, "axis 1 is out of bounds", lambda: ops.sum(x, 1)),
            (ValueError, "axis -2 is out of bounds", lambda: ops.cumsum(x, dim=-2)),
            (ValueError, "names an axis twice", lambda: ops.mean(x, [0, -1])),
            (TypeError, "not 0.0", lambda: ops.sum(x, 0.0)),
            (TypeError, "not True", lambda: ops.sum(x, True)),
            (TypeError, r"not \(0, None\)", lambda: ops.sum(x, (0, None))),
            (TypeError, "argument 'out'", lambda: ops.sum(x, out=x)),
            (TypeError, "not both", lambda: ops.sum(x, 0, dim=0)),
            (TypeError, "along one axis", lambda: ops.cumsum(x, (0,))),
            (ValueError, "argmax of no elements", lambda: ops.argmax(empty)),
            (ValueError, r"shapes: \(10,\) and \(9,\)", lambda: ops.dot(x, shorter)),
            (ValueError, "devices: 0 and 1", lambda: ops.dot(x, DeviceBytes(256, 10, 1))),
        ):
            with self.subTest(cause), self.assertRaisesRegex(kind, cause):
                call()


class Kernels(ProgramTest):
    def test_the_module_has_every_operator_of_the_program(self):
        listed = self.reducebench("compile", "--ops", "?", status=2).stderr
        names = listed.partition("one of ")[2].strip().split(", ")
        table = (ROOT / "bench/include/reducebench/types.h").read_text().split("RB_OP_TABLE")[1]
        reductions = re.findall(r"X\(_, RB_\w+, +\d+, (\w+),", table)
        self.assertEqual(set(names), {*reductions, *_layout.SCANS})
        self.assertEqual([getattr(ops, name).__name__ for name in names], names)

    def test_the_module_has_every_type_of_the_program(self):
        listed = self.reducebench("compile", "--types", "?", status=2).stderr
        self.assertCountEqual(DTYPES, listed.partition("one of all, ")[2].strip().split(", "))
        self.assertCountEqual(DTYPES.values(), _dlpack._CODES)

    @needs_nvcc
    def test_a_kernel_compiles_once_and_says_what_it_gives(self):
        with mock.patch.dict("os.environ", self.environment):
            library = _kernels.load("argmax", "bf16", 90)
            widened = _kernels.load("cumsum", "i32", 90)
        self.assertEqual(_kernels.output_types(widened), ["i64"])
        self.assertEqual(_kernels.output_types(library), ["i64"])
        again = self.reducebench("compile", "--ops=argmax", "--types=bf16", "--capability=90")
        self.assertEqual(again.stdout, f"argmax bf16 {library._name}\n")

        operands, needed = bytes(16), ctypes.byref(ctypes.c_size_t())
        for cause, problem in (
            ("out of range", _kernels.Problem(rank=9)),
            ("CUDA: ", _kernels.Problem(device=-1)),
        ):
            with self.assertRaisesRegex(RuntimeError, cause):
                _kernels.check(
                    library.rb_lib_call(ctypes.byref(problem), operands, None, 0, needed, None)
                )

    def test_compiling_does_not_load_the_driver(self):
        with mock.patch.dict(self.environment, LD_DEBUG="files"):
            self.assertIn("driver.so", self.reducebench("list", "--help").stderr)
            self.assertNotIn("driver.so", self.reducebench("compile", "--help").stderr)


if __name__ == "__main__":
    main()
