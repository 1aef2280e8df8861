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

    def test_a_sum_by_key_of_any_view_is_numpys(self):
        rng, copies = random.Random(3), 0
        for x in filter(np.ndim, (random_view(rng) for _ in range(2000))):
            axis = rng.randrange(-x.ndim, x.ndim)
            keys = np.array([rng.randrange(3) for _ in range(x.shape[axis])])
            expected = np.stack([x.compress(keys == key, axis).sum(axis) for key in range(3)], axis)
            try:
                layout = _layout.by_key("sum", x.shape, strides_of(x), axis, keys.shape, 3)
            except _layout.NeedsDenseCopy:
                self.assertFalse(x.flags.c_contiguous or x.ndim < 3)
                copies += 1
                continue
            view, _ = as_the_library_sees(x, layout)
            got = np.stack([view[:, keys == key].sum(1) for key in range(3)], 1)
            self.assertEqual(got.reshape(layout.result_shape).tolist(), expected.tolist())
        self.assertGreater(copies, 0)

    def test_a_histogram_takes_keys_that_fill_their_memory(self):
        rng = random.Random(4)
        for x in (random_view(rng) for _ in range(2000)):
            try:
                layout = _layout.of_histogram(x.shape, strides_of(x), 3)
            except _layout.NeedsDenseCopy:
                self.assertFalse(x.flags.c_contiguous or x.flags.f_contiguous)
                continue
            self.assertCountEqual(as_the_library_sees(x, layout)[0].flat, x.flat)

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
            (TypeError, "keys of int32 or int64, and not uint8", lambda: ops.sum_by_key(x, x, 3)),
            (TypeError, "a list is not a tensor", lambda: ops.sum_by_key(x, [1], 3)),
            (TypeError, "bins must be an integer, not None", lambda: ops.histogram(x, None)),
            (TypeError, "bins must be an integer, not True", lambda: ops.histogram(x, True)),
            (ValueError, "and is -1", lambda: ops.histogram(x, np.int8(-1))),
            (ValueError, "and is 2147483648", lambda: ops.max_by_key(x, x, 2**31)),
        ):
            with self.subTest(cause), self.assertRaisesRegex(kind, cause):
                call()

    def test_keys_must_suit_their_tensor(self):
        def one(dtype, *shape, stride=1):
            return _call._Input(dtype, 4, shape, (stride,) * len(shape), 0)

        x, keys = one("float32", 5, 1), one("int32", 5)
        for kind, cause, op, inputs, axis in (
            (ValueError, r"keys of the shape \(1,\), and not \(5,\)", "sum_by_key", (x, keys), 1),
            (IndexError, "a scalar has none", "sum_by_key", (one("float32"), keys), None),
            (TypeError, "along one axis", "sum_by_key", (x, keys), (0,)),
            (ValueError, "side by side", "sum_by_key", (x, one("int32", 5, stride=-1)), 0),
            (TypeError, "integer keys, and not float32", "histogram", (x,), None),
        ):
            with self.subTest(cause), self.assertRaisesRegex(kind, cause):
                _call._layout_of(op, inputs, axis, False, 3)


class Kernels(ProgramTest):
    def test_the_module_has_every_operator_of_the_program(self):
        listed = self.reducebench("compile", "--ops", "?", status=2).stderr
        names = listed.partition("one of ")[2].strip().split(", ")
        table = (ROOT / "bench/include/reducebench/types.h").read_text().split("RB_OP_TABLE")[1]
        reductions = re.findall(r"X\(_, RB_\w+, +\d+, (\w+),", table)
        self.assertEqual(set(names), {*reductions, *_layout.SCANS, *_layout.BY_KEY, "histogram"})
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

    @needs_nvcc
    def test_a_sum_by_key_widens_as_a_sum_does(self):
        with mock.patch.dict("os.environ", self.environment):
            for op, type_name in ("sum_by_key", "i32"), ("histogram", "u8"):
                self.assertEqual(_kernels.output_types(_kernels.load(op, type_name, 90)), ["i64"])

    def test_a_histogram_of_floats_is_refused(self):
        options = ["--ops=histogram", "--capability=90"]
        self.assert_refused("compile", *options, naming="only integers")

    def test_compiling_does_not_load_the_driver(self):
        with mock.patch.dict(self.environment, LD_DEBUG="files"):
            self.assertIn("driver.so", self.reducebench("list", "--help").stderr)
            self.assertNotIn("driver.so", self.reducebench("compile", "--help").stderr)


if __name__ == "__main__":
    main()
