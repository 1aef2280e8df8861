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
from reducebench.ops import _call, _dlpack, _frameworks, _kernels, _layout, _operands  # noqa: E402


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
            return _operands.Input(dtype, 4, shape, (stride,) * len(shape), 0)

        x, keys = one("float32", 5, 1), one("int32", 5)
        for kind, cause, op, inputs, axis in (
            (ValueError, r"keys of the shape \(1,\), and not \(5,\)", "sum_by_key", (x, keys), 1),
            (IndexError, "a scalar has none", "sum_by_key", (one("float32"), keys), None),
            (TypeError, "along one axis", "sum_by_key", (x, keys), (0,)),
            (ValueError, "side by side", "sum_by_key", (x, one("int32", 5, stride=-1)), 0),
            (TypeError, "integer keys, and not float32", "histogram", (x,), None),
        ):
            with self.subTest(cause), self.assertRaisesRegex(kind, cause):
                _operands.layout_of(op, inputs, axis, _operands.Attributes(bins=3))


def tensor(*shape, dtype="float32", strides=None, device=0):
    return _operands.Input(dtype, 4, shape, strides or _layout.dense_strides(shape), device)


def norm(op, *inputs, axis=None, **attributes):
    return _operands.layout_of(op, inputs, axis, _operands.Attributes(**attributes))


class Norms(unittest.TestCase):
    def test_an_output_is_dense_and_in_its_inputs_order(self):
        rng = random.Random(5)
        for x in (random_view(rng) for _ in range(2000)):
            due = x.copy("C" if 0 in np.squeeze(x).strides else "K")
            written = _layout.written_strides(x.shape, strides_of(x))
            for extent, ours, numpys in zip(x.shape, written, strides_of(due)):
                self.assertTrue(extent == 1 or ours == numpys, (x.shape, x.strides))

    def test_results_have_the_shapes_of_their_spans(self):
        x, rows, ints = tensor(2, 6, 5), tensor(2, 3), tensor(2, 5, dtype="int64")
        for layout, due in (
            (norm("layernorm", x, None, None, axis=-1), [x.shape, None, None]),
            (norm("rmsnorm", x, tensor(2, 5), axis=(0, 2), statistics=True), [x.shape, (6,)]),
            (norm("batchnorm", x, None, None, statistics=True), [x.shape, (6,), (6,)]),
            (norm("groupnorm_backward", x, x, None, rows, rows, groups=3), [x.shape, (6,), (6,)]),
            (norm("cross_entropy_fused", x, ints), [(2, 5), x.shape]),
            (norm("cross_entropy", tensor(7), tensor(dtype="int64")), [(), None]),
        ):
            self.assertEqual([form and form.shape for form in layout.results], due)

    def test_only_what_lies_wrongly_is_copied(self):
        x, turned, gaps = tensor(4, 6), tensor(4, 6, strides=(1, 4)), tensor(4, 6, strides=(9, 1))
        for op, inputs, due in (
            ("softmax_backward", (turned, x), (1, (1, 4))),
            ("softmax_backward", (gaps, x), (0, (6, 1))),
            ("layernorm", (gaps, None, tensor(6, strides=(2,))), (2, None)),
        ):
            with self.assertRaises(_layout.NeedsDenseCopy) as caught:
                norm(op, *inputs, axis=1)
            self.assertEqual((caught.exception.input, caught.exception.strides), due)
        norm("softmax_backward", gaps, gaps, axis=1)

    def test_a_group_norm_of_many_axes_keeps_its_channels_apart(self):
        layout = norm("groupnorm", tensor(1, 6, *[2] * 8), None, None, groups=3)
        self.assertEqual(layout.axes, [(1, 1536, False), (6, 256, True), (256, 1, True)])

    def test_each_error_names_its_cause(self):
        x, narrow, raw = tensor(4, 6), tensor(4, 6, dtype="float16"), DeviceBytes(256, 10, 0)
        half, elsewhere = tensor(6, dtype="float16"), tensor(4, 6, device=1)
        for kind, cause, call in (
            (TypeError, "float64, and not uint8", lambda: ops.softmax(raw, dim=0)),
            (TypeError, "not both", lambda: ops.softmax(raw, -1, dim=0)),
            (ValueError, "needs an axis", lambda: ops.softmax(raw, ())),
            (TypeError, "eps must be a number, not None", lambda: ops.rmsnorm(raw, eps=None)),
            (TypeError, "groups must be an integer", lambda: ops.groupnorm(raw, 2.0)),
            (ValueError, "eps must be 0 or more", lambda: norm("rmsnorm", x, None, eps=-1.0)),
            (ValueError, "fit in int64", lambda: norm("cross_entropy", x, ignore_index=2**63)),
            (TypeError, "target in int64", lambda: norm("cross_entropy", x, x)),
            (TypeError, "input's type, float32", lambda: norm("rmsnorm", x, half)),
            (TypeError, "accumulator's type, float32", lambda: norm("batchnorm", narrow, half)),
            (
                ValueError,
                r"dy of the shape \(4, 6\)",
                lambda: norm("softmax_backward", x, tensor()),
            ),
            (ValueError, "dy is on device 1", lambda: norm("softmax_backward", x, elsewhere)),
            (TypeError, "tensor for rstd", lambda: norm("rmsnorm_backward", x, x, None, None)),
            (ValueError, "6 channels, and is 0", lambda: norm("groupnorm", x, groups=0)),
            (IndexError, "along axis 1", lambda: norm("batchnorm", tensor(6))),
            (ValueError, "more than one value", lambda: norm("batchnorm", tensor(1, 6))),
            (ValueError, "no rstd of no", lambda: norm("rmsnorm", tensor(0), statistics=True)),
        ):
            with self.subTest(cause), self.assertRaisesRegex(kind, cause):
                call()


class Kernels(ProgramTest):
    def test_the_module_has_every_operator_of_the_program(self):
        listed = self.reducebench("compile", "--ops", "?", status=2).stderr
        names = listed.partition("one of ")[2].strip().split(", ")
        table = (ROOT / "bench/include/reducebench/types.h").read_text().split("RB_OP_TABLE")[1]
        reductions = re.findall(r"X\(_, RB_\w+, +\d+, (\w+),", table)
        others = *_layout.SCANS, *_layout.BY_KEY, "histogram", *_operands.NORMS
        self.assertEqual(set(names), {*reductions, *others})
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

    @needs_nvcc
    def test_a_norms_kernel_has_the_operands_of_the_table(self):
        for op in "layernorm_backward", "cross_entropy_backward":
            with mock.patch.dict("os.environ", self.environment):
                library, operands = _kernels.load(op, "bf16", 90), _operands.NORMS[op]
            names = f"{operands.inputs} {operands.outputs}".split()
            types = [DTYPES[library.rb_lib_operand_type(k).decode()] for k in range(len(names))]
            self.assertEqual(types, [operands.type(name, "bfloat16") for name in names])
            self.assertEqual(library.rb_lib_input_count(), len(operands.inputs.split()))

    def test_a_norm_of_integers_is_refused(self):
        options = ["--ops=softmax", "--types=i32,f8e4m3", "--capability=90"]
        self.assert_refused("compile", *options, naming="softmax takes only f16, bf16, f32 and f64")

    def test_a_histogram_of_floats_is_refused(self):
        options = ["--ops=histogram", "--capability=90"]
        self.assert_refused("compile", *options, naming="only integers")

    def test_compiling_does_not_load_the_driver(self):
        with mock.patch.dict(self.environment, LD_DEBUG="files"):
            self.assertIn("driver.so", self.reducebench("list", "--help").stderr)
            self.assertNotIn("driver.so", self.reducebench("compile", "--help").stderr)


if __name__ == "__main__":
    main()
