"""Softmax, the norms and cross-entropy of reducebench.ops give what PyTorch does in f64."""

import itertools
import subprocess
import sys
import unittest

import numpy as np
from frameworks import as_unknown, framework
from harness import PREFIX, PROGRAM, main_on_gpu
from sharing import slow

sys.path.insert(0, str(PREFIX / "share/reducebench/python"))
from reducebench import ops  # noqa: E402
from reducebench.ops._operands import NORMS  # noqa: E402

EPS = 0.01  # large enough to show if it is lost


def setUpModule():
    """Side by side, which is quicker than one at each first use."""
    command = [PROGRAM, "compile", f"--ops={','.join(NORMS)}", "--types=f32,bf16"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@slow
class PyTorch(unittest.TestCase):
    def setUp(self):
        self.torch = framework("torch")
        self.functional = self.torch.nn.functional
        self.torch.manual_seed(1)

    def normal(self, *shape, dtype=None):
        return self.torch.randn(shape, device="cuda", dtype=dtype)

    def targets(self, classes, *shape):
        return self.torch.randint(classes, shape, device="cuda")

    def views(self):
        """Each with 12 channels, and a gradient in C order."""
        for dtype in self.torch.float32, self.torch.bfloat16:
            x = self.normal(5, 12, 9, 40, dtype=dtype)
            last = x.contiguous(memory_format=self.torch.channels_last)
            for view in x, last, x[1:, :, ::2, 3:], x[:1].expand_as(x):
                yield view, self.normal(*view.shape, dtype=dtype)

    def case(self, x, **more):
        return self.subTest(str(x.dtype), strides=x.stride(), **more)

    def in_f64(self, function, dy, *inputs):
        """The result, and then each input's gradient, from the CPU."""
        leaves = [one.cpu().double().contiguous().requires_grad_() for one in inputs]
        y = function(*leaves)
        return y.detach(), *self.torch.autograd.grad(y, leaves, dy.cpu().double().contiguous())

    def assert_close(self, got, due):
        """A value may be off by a share of the largest, since its terms may cancel."""
        self.assertEqual(len(got), len(due))
        for one, right in zip(got, due):
            error = 2e-2 if one.dtype == self.torch.bfloat16 else 2e-5
            scale = right.abs().max().item() if right.numel() else 0
            self.torch.testing.assert_close(
                one.cpu().double(), right.cpu().double(), rtol=0, atol=error * scale
            )

    def assert_written_as(self, x, *results):
        strides = self.torch.empty_like(x).stride() if x.stride(0) else x.contiguous().stride()
        for one in results:
            self.assertEqual((one.dtype, one.stride()), (x.dtype, strides))

    def test_the_softmaxes(self):
        for (x, dy), axis in itertools.product(self.views(), (0, 1, -1)):
            for name in "softmax", "log_softmax":
                with self.case(x, op=name, axis=axis):
                    y = getattr(ops, name)(x, dim=axis)
                    dx = getattr(ops, f"{name}_backward")(dy, y, axis)
                    theirs = (
                        self.torch.nn.Softmax if name == "softmax" else self.torch.nn.LogSoftmax
                    )
                    self.assert_close((y, dx), self.in_f64(theirs(axis), dy, x))
                    self.assert_written_as(x, y, dx)

    def test_the_norms_of_rows(self):
        def rms(x, weight):
            return self.functional.rms_norm(x, weight.shape, weight, EPS)

        def layer(x, weight, bias):
            return self.functional.layer_norm(x, weight.shape, weight, bias, EPS)

        for (x, dy), axis in itertools.product(self.views(), ((-1,), (1, 2, 3))):
            weight, bias = self.normal(2, *x.shape[axis[0] :], dtype=x.dtype)
            with self.case(x, op="rmsnorm", axis=axis):
                y, rstd = ops.rmsnorm(x, weight, EPS, axis, statistics=True)
                gradients = ops.rmsnorm_backward(dy, x, weight, rstd, axis)
                self.assert_close((y, *gradients), self.in_f64(rms, dy, x, weight))
                self.assert_written_as(x, y, gradients[0])
            with self.case(x, op="layernorm", axis=axis):
                y, mean, rstd = ops.layernorm(x, weight, bias, EPS, dim=axis, statistics=True)
                gradients = ops.layernorm_backward(dy, x, weight, mean, rstd, dim=axis)
                self.assert_close((y, *gradients), self.in_f64(layer, dy, x, weight, bias))
                variance, due = self.torch.var_mean(x.double(), axis, correction=0)
                self.assert_close((mean + 1, rstd), (due + 1, (variance + EPS).rsqrt()))

    def group_norm(self, x, weight, bias):
        return self.functional.group_norm(x, 3, weight, bias, EPS)

    def batch_norm(self, x, weight, bias):
        return self.functional.batch_norm(x, None, None, weight, bias, True, 0, EPS)

    def test_the_norms_of_images(self):
        flat = self.normal(70, 12), self.normal(70, 12)
        for x, dy in (*self.views(), flat):
            with self.case(x, op="groupnorm"):
                weight, bias = self.normal(2, 12, dtype=x.dtype)
                y, *saved = ops.groupnorm(x, 3, weight, bias, EPS, statistics=True)
                gradients = ops.groupnorm_backward(dy, x, 3, weight, *saved)
                due = self.in_f64(self.group_norm, dy, x, weight, bias)
                self.assert_close((y, *gradients), due)
                self.assert_written_as(x, y, gradients[0])
                self.assertEqual(saved[0].shape, (len(x), 3))
            with self.case(x, op="batchnorm"):
                weight, bias = self.normal(12, 2).t()  # which have gaps
                y, *saved = ops.batchnorm(x, weight, bias, EPS, statistics=True)
                gradients = ops.batchnorm_backward(dy, x, weight, *saved)
                due = self.in_f64(self.batch_norm, dy, x, weight, bias)
                self.assert_close((y, *gradients), due)
                self.assert_written_as(x, y, gradients[0])

    def test_cross_entropy(self):
        def check(x, target, ignored, **axis):
            def theirs(x):
                x = x.movedim(-1, 1) if axis else x
                return self.functional.cross_entropy(
                    x, target.cpu(), ignore_index=ignored, reduction="none"
                )

            options = {"ignore_index": ignored, **axis}
            dy = self.normal(*target.shape)
            loss, lse = ops.cross_entropy(x, target, statistics=True, **options)
            dx = ops.cross_entropy_backward(dy, x, target, lse, **options)
            self.assert_close((loss, dx), self.in_f64(theirs, dy, x))
            ones = dy.new_ones(()).expand_as(dy)
            due = self.in_f64(theirs, ones, x)
            self.assert_close(ops.cross_entropy_fused(x, target, **options), due)
            self.assert_close(
                [ops.cross_entropy_backward(ones, x, target, lse, **options)], due[1:]
            )
            self.assertEqual(loss.dtype, self.torch.float32)

        for x, _ in self.views():
            with self.case(x):
                target = self.targets(12, len(x), *x.shape[2:])
                check(x, target.where(target != 5, -100), -100)
                check(x, self.targets(x.shape[3], *x.shape[:3]), 2, dim=-1)
        check(self.normal(50_257), self.targets(50_257), -100)

    def test_no_weight_is_1_and_no_bias_is_0(self):
        x, dy = self.normal(2, 6, 12, 12)
        one, zero, some = x.new_ones(12), x.new_zeros(12), self.normal(12)
        for name, before in ("layernorm", ()), ("groupnorm", (3,)), ("batchnorm", ()):
            with self.subTest(name):
                forward, backward = getattr(ops, name), getattr(ops, f"{name}_backward")
                y, *saved = forward(x, *before, one, zero, statistics=True)
                self.assert_close([forward(x, *before)], [y])
                self.assert_close(
                    [forward(x, *before, bias=some)], [forward(x, *before, one, some)]
                )
                self.assert_close([forward(x, *before, some)], [forward(x, *before, some, zero)])
                due = backward(dy, x, *before, one, *saved)
                self.assert_close(backward(dy, x, *before, None, *saved), due)
        y, rstd = ops.rmsnorm(x, statistics=True)
        due = self.in_f64(lambda x, w: self.functional.rms_norm(x, (12,), w, 1e-5), dy, x, one)
        self.assert_close((y, *ops.rmsnorm_backward(dy, x, None, rstd)), due)

    def test_scalars_empty_tensors_and_many_axes(self):
        self.assert_close([ops.softmax(self.normal())], [self.torch.ones(())])
        for shape in (0, 6), (4, 0):
            x = self.normal(*shape)
            for y in ops.softmax(x), ops.layernorm(x), ops.groupnorm(x, 3), ops.batchnorm(x):
                self.assertEqual(y.shape, shape)
        x = self.normal(0, 6)
        _, *saved = ops.layernorm(x, statistics=True)
        _, *sums = ops.layernorm_backward(x, x, None, *saved)
        self.assertEqual([one.tolist() for one in sums], [[0] * 6] * 2)
        self.assertEqual(ops.cross_entropy(x, self.targets(6, 0)).shape, (0,))
        x = self.normal(2, 6, *[2] * 8).transpose(3, 7)
        due = x.double().softmax(4), self.group_norm(x.double().contiguous(), None, None)
        self.assert_close((ops.softmax(x, 4), ops.groupnorm(x, 3, eps=EPS)), due)

    def test_a_graph_replays_on_new_data(self):
        torch = self.torch
        x, dy, weight = self.normal(300, 520), self.normal(520, 300).t(), self.normal(520)
        long = self.normal(2, 1 << 20)

        def calls():
            y, *saved = ops.layernorm(x, weight, statistics=True)
            return y, *ops.layernorm_backward(dy, x, weight, *saved), ops.softmax(long)

        calls()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            results = calls()
        for _ in range(2):
            for one in x, dy, weight, long:
                one.normal_()
            graph.replay()
            inputs = x, weight, torch.zeros_like(weight)
            due = self.in_f64(lambda x, *w: self.functional.layer_norm(x, (520,), *w), dy, *inputs)
            self.assert_close(results, (*due, long.double().softmax(1)))

    def test_an_unknown_framework_keeps_its_order_and_gets_no_copies(self):
        x, weight = self.normal(40, 30).t(), self.normal(80)
        y = self.torch.from_dlpack(ops.rmsnorm(as_unknown(x), as_unknown(weight[:40])))
        self.assert_close([y], [ops.rmsnorm(x, weight[:40])])
        self.assert_written_as(x, y)
        with self.assertRaisesRegex(ValueError, "weight must be dense"):
            ops.rmsnorm(as_unknown(x), as_unknown(weight[::2]))

    def test_each_error_names_its_cause(self):
        x, weight, target = self.normal(4, 6), self.normal(6), self.targets(6, 4)
        learned, narrow = self.torch.nn.Parameter(weight), x.bfloat16()
        for kind, cause, call in (
            (RuntimeError, "has no gradient", lambda: ops.softmax(x * learned)),
            (RuntimeError, "has no gradient", lambda: ops.layernorm(x, None, learned)),
            (RuntimeError, "has no gradient", lambda: ops.softmax_backward(x * learned, x)),
            (ValueError, "on cpu", lambda: ops.cross_entropy(x, target.cpu())),
            (TypeError, "and not int64", lambda: ops.softmax(target)),
            (TypeError, "target in int64", lambda: ops.cross_entropy(x, target.int())),
            (TypeError, "input's type, bfloat16", lambda: ops.rmsnorm(narrow, weight)),
            (TypeError, "accumulator's type, float32", lambda: ops.batchnorm(narrow, narrow[0])),
            (ValueError, r"weight of the shape \(4,\)", lambda: ops.rmsnorm(x, weight, dim=0)),
            (ValueError, "divide the 6 channels", lambda: ops.groupnorm(x, 4)),
        ):
            with self.subTest(cause), self.assertRaisesRegex(kind, cause):
                call()
        with self.torch.no_grad():
            self.assert_close([ops.rmsnorm(x, learned)], [ops.rmsnorm(x, weight)])


class CuPy(unittest.TestCase):
    def test_a_transposed_and_reversed_view(self):
        cupy = framework("cupy")
        host, dy = np.random.default_rng(1).standard_normal((2, 48, 48), "float32")
        y = ops.softmax(cupy.asarray(host)[::-1].T)
        dx = ops.softmax_backward(cupy.asarray(dy), y)
        powers = np.exp(host[::-1].T.astype("float64"))
        due = powers / powers.sum(1, keepdims=True)
        for got, right in (y, due), (dx, due * (dy - (dy * due).sum(1, keepdims=True))):
            self.assertEqual((type(got), got.strides), (cupy.ndarray, (4, 4 * 48)))
            np.testing.assert_allclose(got.get(), right, rtol=0, atol=1e-5)


if __name__ == "__main__":
    main_on_gpu()
