"""reducebench.ops gives the frameworks' own answers, on their streams and in their graphs."""

import ctypes
import gc
import os
import subprocess
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from frameworks import as_unknown, framework
from harness import PREFIX, PROGRAM, main_on_gpu
from sharing import slow

sys.path.insert(0, str(PREFIX / "share/reducebench/python"))
from reducebench import ops  # noqa: E402
from reducebench.entrant import EVERY_OP  # noqa: E402
from reducebench.ops import _kernels  # noqa: E402

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"


def setUpModule():
    """Side by side, which is quicker than one at each first use."""
    for names, types in (
        ("all", "f32"),
        (",".join(EVERY_OP + ("cummax", "cummin")), "bool"),
        ("sum_by_key,histogram", "i32,bf16"),
        ("sum,asum,sumsq,prod,dot,cumsum,absmax", "i32,u32,u8"),
    ):
        command = [PROGRAM, "compile", f"--ops={names}", f"--types={types}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@slow
class WithPyTorch(unittest.TestCase):
    def setUp(self):
        self.torch = framework("torch")
        self.torch.manual_seed(1)

    def whole_numbers(self, *shape):
        """Their sums can't round."""
        return self.torch.randint(-9, 10, shape, device="cuda").float()

    def assert_same(self, got, expected):
        self.torch.testing.assert_close(got, expected, rtol=0, atol=0)


class PyTorch(WithPyTorch):
    def views(self):
        x = self.whole_numbers(33, 70, 129)
        return x, x.permute(2, 0, 1), x[1:, ::3, 5:], x[:, :1].expand(33, 4, 129)

    def test_every_operator_along_every_axis_of_any_view(self):
        torch = self.torch
        exact = {
            ops.sum: torch.sum,
            ops.asum: lambda x, *a: x.abs().sum(*a),
            ops.sumsq: lambda x, *a: x.square().sum(*a),
            ops.min: torch.amin,
            ops.max: torch.amax,
            ops.absmax: lambda x, *a: x.abs().amax(*a),
            ops.minmax: lambda x, *a: (x.amin(*a), x.amax(*a)),
            ops.any: torch.any,
            ops.all: torch.all,
            ops.count: lambda x, *a: (x != 0).sum(*a),
        }
        rounded = {
            ops.mean: torch.mean,
            ops.meanvar: lambda x, d, k: (x.mean(d, k), x.var(d, correction=0, keepdim=k)),
            ops.norm: lambda x, *a: torch.linalg.vector_norm(x, 2, *a),
            ops.logsumexp: torch.logsumexp,
        }
        for x in self.views():
            for axes, keep in ((0,), False), ((1,), True), ((-1,), False), ((0, 2), True):
                with self.subTest(strides=x.stride(), axes=axes):
                    for ours, theirs in exact.items():
                        self.assert_same(ours(x, axes, keep), theirs(x, axes, keep))
                    for ours, theirs in rounded.items():
                        expected = theirs(x.double(), axes, keep)
                        torch.testing.assert_close(
                            ours(x, axes, keep), expected, check_dtype=False, rtol=1e-5, atol=1e-5
                        )
                    for y in x, self.whole_numbers(*x.shape):
                        self.assert_same(ops.dot(x, y, axes, keep), (x * y).sum(axes, keep))
            for axis in 0, 1, -1, None:
                with self.subTest(strides=x.stride(), axis=axis):
                    self.assert_same(ops.argmin(x, axis), x.argmin(axis))
                    self.assert_same(ops.argmax(x, dim=axis), x.argmax(axis))
                    totals = x.flatten().cumsum(0) if axis is None else x.cumsum(axis)
                    self.assert_same(ops.cumsum(x, axis), totals)
                    flat, along = (x.flatten(), 0) if axis is None else (x, axis)
                    self.assert_same(ops.cummax(x, axis), flat.cummax(along).values)
                    self.assert_same(ops.cummin(x, axis), flat.cummin(along).values)

    def test_scalars_empty_tensors_and_parameters(self):
        scalar, empty = self.whole_numbers(), self.whole_numbers(0, 3)
        self.assert_same(ops.sum(scalar), scalar)
        for axis in 0, 1:
            self.assert_same(ops.sum(empty, axis), empty.sum(axis))
            self.assert_same(ops.cumsum(empty, axis), empty)
        weights = self.torch.nn.Parameter(self.whole_numbers(5, 7))
        with self.torch.no_grad():
            self.assert_same(ops.sum(weights, 0), weights.sum(0))
        negated = self.torch.complex(weights, weights).detach().conj().imag
        self.assert_same(ops.sum(negated, 0), -weights.detach().sum(0))

    def test_a_narrow_type_sums_into_a_wide_one(self):
        x = self.whole_numbers(3000, 50)
        self.assert_same(ops.sum(x.bfloat16(), 0), x.sum(0))

    def test_integers_add_in_int64(self):
        torch = self.torch
        three = torch.full((3,), 1 << 30, dtype=torch.int32, device="cuda")
        self.assertEqual(ops.sum(three).item(), 3221225472)
        for dtype in torch.int32, torch.uint32, torch.uint8:
            limits = torch.iinfo(dtype)
            wide = torch.randint(limits.min, limits.max + 1, (3000, 260), device="cuda")
            wide[0] = limits.min
            narrow = wide.to(dtype)
            for view in np.s_[:], np.s_[1:, 3::2], np.s_[:, :5]:
                x, w = narrow[view], wide[view]
                for axis in 0, 1, None:
                    with self.subTest(str(dtype), strides=x.stride(), axis=axis):
                        self.assert_same(ops.sum(x, axis), w.sum(axis))
                        self.assert_same(ops.asum(x, axis), w.abs().sum(axis))
                        self.assert_same(ops.sumsq(x, axis), (w * w).sum(axis))
                        self.assert_same(ops.dot(x, x, axis), (w * w).sum(axis))
                        totals = w.flatten().cumsum(0) if axis is None else w.cumsum(axis)
                        self.assert_same(ops.cumsum(x, axis), totals)
            odd = wide | 1  # or a long product would wrap to 0
            self.assert_same(ops.prod(odd.to(dtype), 1), odd.prod(1))
            due = wide.abs().amax(1)
            self.assert_same(ops.absmax(narrow, 1), due if dtype.is_signed else due.to(dtype))

    def test_any_byte_of_a_bool_but_0_is_true(self):
        torch = self.torch
        few = torch.tensor([0, 1, 2, 255], dtype=torch.uint8, device="cuda").repeat(1024)
        self.assertEqual(ops.sum(few.view(torch.bool)).item(), 3072)
        raw = torch.randint(1, 256, (700, 1040), dtype=torch.uint8, device="cuda")
        raw[100:] *= torch.rand(600, 1040, device="cuda") < 0.7
        raw[-9:] = 0
        due = {
            **dict.fromkeys([ops.sum, ops.asum, ops.sumsq, ops.count], torch.sum),
            **dict.fromkeys([ops.max, ops.absmax, ops.any], torch.any),
            **dict.fromkeys([ops.min, ops.all], torch.all),
            ops.minmax: lambda w, d: (w.all(d), w.any(d)),
            ops.argmin: torch.argmin,
            ops.argmax: torch.argmax,
            ops.cumsum: torch.cumsum,
            ops.cummax: lambda w, d: w.cummax(d).values.bool(),
            ops.cummin: lambda w, d: w.cummin(d).values.bool(),
            ops.mean: lambda w, d: w.double().mean(d),
            ops.meanvar: lambda w, d: (w.double().mean(d), w.double().var(d, correction=0)),
            ops.norm: lambda w, d: w.double().norm(dim=d),
            ops.logsumexp: lambda w, d: w.double().logsumexp(d),
        }
        views = [
            lambda t: t,
            lambda t: t[1:, 3::2],
            lambda t: t.view(-1, 4),
            lambda t: t.view(1, -1),
        ]
        for view in views:
            x, w = view(raw.view(torch.bool)), view((raw != 0).long())
            for axis in 0, 1:
                for ours, theirs in due.items():
                    with self.subTest(ours.__name__, strides=x.stride(), axis=axis):
                        torch.testing.assert_close(ours(x, axis), theirs(w, axis))
                self.assert_same(ops.dot(x, x, axis), w.sum(axis))
        self.assertEqual(ops.max(raw.view(torch.bool)).view(torch.uint8).item(), 1)

    def test_no_dims_mean_what_they_do_to_pytorch(self):
        torch, x = self.torch, self.whole_numbers(5, 7)
        for ours, theirs in (ops.sum, torch.sum), (ops.max, torch.amax), (ops.any, torch.any):
            for none in (), []:
                self.assert_same(ours(x, none), theirs(x, none))
                self.assert_same(ours(x, dim=none, keepdim=True), theirs(x, none, True))

    def test_torch_compile_runs_a_call_between_its_graphs(self):
        torch = self.torch

        def normalise(x):
            return x * 2 - ops.sum(x + 1, 0)

        graphs = []
        compiled = torch.compile(normalise, backend=lambda graph, _: graphs.append(graph) or graph)
        for rows in 1 << 15, 1 << 15, 9:
            x = self.whole_numbers(rows, 24)
            self.assert_same(compiled(x), x * 2 - (x + 1).sum(0))
        self.assertTrue(graphs)
        self.assertNotIn("new_empty", "".join(graph.code for graph in graphs))
        with self.assertRaisesRegex(RuntimeError, "has no gradient"):
            compiled(x.requires_grad_())

    def test_a_custom_operator_can_be_traced_and_differentiated(self):
        torch = self.torch
        schema = "(Tensor x) -> Tensor"
        total = torch.library.custom_op("test::total", ops.sum, mutates_args=(), schema=schema)
        total.register_autograd(lambda context, gradient: gradient.expand(7))
        w, other = self.whole_numbers(7).requires_grad_(), self.whole_numbers(7)
        (w.sum() + 10 * total(w)).backward()
        self.assertEqual(w.grad.tolist(), [11] * 7)
        traced = framework("torch.fx.experimental.proxy_tensor").make_fx(lambda x: total(x))
        self.assert_same(traced(w.detach())(other), other.sum())

    def test_where_no_gradient_is_wanted_a_call_runs(self):
        torch, w = self.torch, self.whole_numbers(5, 7).requires_grad_()
        self.assert_same(ops.argmax(w, 1), w.argmax(1))
        self.assert_same(ops.count(w, 1), w.count_nonzero(1))
        for mode in torch.no_grad(), torch.inference_mode():
            with mode, torch.device("cuda"):
                self.assert_same(ops.sum(w, 1), w.sum(1))
        plain = w.detach().as_subclass(type("Plain", (torch.Tensor,), {}))
        self.assert_same(ops.sum(plain[1:], 1), plain[1:].sum(1))

    def test_each_call_follows_the_work_on_its_own_stream(self):
        torch = self.torch
        streams = [torch.cuda.Stream() for _ in range(4)]
        results = []
        for value in range(16):
            with torch.cuda.stream(streams[value % 4]):
                x = torch.zeros(1 << 16, 32, device="cuda")
                torch.cuda._sleep(1_000_000)
                results.append(ops.sum(x.add_(value), 0))
        torch.cuda.synchronize()
        self.assertEqual([r.tolist() for r in results], [[v << 16] * 32 for v in range(16)])

    def test_a_graph_replays_on_new_data(self):
        torch = self.torch
        x = self.whole_numbers(1 << 15, 24)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            results = ops.sum(x, 0), ops.argmax(x), ops.cumsum(x, 0), ops.minmax(x, 1)
        for _ in range(3):
            x.copy_(self.whole_numbers(*x.shape))
            graph.replay()
            self.assert_same(results, (x.sum(0), x.argmax(), x.cumsum(0), (x.amin(1), x.amax(1))))

    def test_a_tensor_on_the_last_device_leaves_the_current_one_alone(self):
        torch = self.torch
        x = self.whole_numbers(500, 300).to(f"cuda:{torch.cuda.device_count() - 1}")
        self.assert_same(ops.sum(x, 0), x.sum(0))
        self.assertEqual(torch.cuda.current_device(), 0)

    def test_a_call_leaves_a_thread_without_a_context_as_it_was(self):
        """Or a tensor on another device would make one on device 0."""
        self.whole_numbers(1)
        library = _kernels.load("sum", "f32", _kernels.capability_of(0))

        def context_after_a_call():
            _kernels.check(library.rb_lib_wait(self.torch.cuda.device_count() - 1))
            context = ctypes.c_void_p(1)
            ctypes.CDLL("libcuda.so.1").cuCtxGetCurrent(ctypes.byref(context))
            return context.value

        with ThreadPoolExecutor() as thread:
            self.assertIsNone(thread.submit(context_after_a_call).result())
            x = self.whole_numbers(500, 300)
            self.assert_same(thread.submit(ops.sum, x, 0).result(), x.sum(0))

    def test_a_capsule_that_nobody_takes_frees_its_memory(self):
        x = as_unknown(self.whole_numbers(1 << 20))

        def is_allocated(address):
            size = ctypes.c_size_t()
            find = ctypes.CDLL("libcuda.so.1").cuMemGetAddressRange_v2
            return find(None, ctypes.byref(size), ctypes.c_uint64(address)) == 0

        result = ops.cumsum(x)
        address, capsule = result.address, result.__dlpack__()
        del result
        self.assertTrue(is_allocated(address))
        del capsule
        self.assertFalse(is_allocated(address))

    def test_an_unknown_framework_gets_a_dlpack_result(self):
        x = self.whole_numbers(300, 500).t()
        total = self.torch.from_dlpack(ops.sum(as_unknown(x), 1))
        gc.collect()  # the memory is now PyTorch's alone
        self.assert_same(total, x.sum(1))


class ByKey(WithPyTorch):
    def keys(self, n, bins, dtype=None):
        """Some are outside the bins, and the last bin is empty."""
        keys = self.torch.randint(-2, bins + 2, (n,), device="cuda", dtype=dtype)
        return keys.where(keys != bins - 1, 0)

    def in_f64(self, how, x, keys, bins, axis=0):
        inside = (0 <= keys) & (keys < bins)
        rows, keys = x.double().movedim(axis, 0)[inside], keys[inside].long()
        empty = {"sum": 0, "mean": np.nan, "amin": np.inf, "amax": -np.inf}[how]
        spread = keys.view(-1, *[1] * (x.ndim - 1)).expand_as(rows)
        result = rows.new_full((bins, *rows.shape[1:]), empty)
        return result.scatter_reduce_(0, spread, rows, how, include_self=False).movedim(0, axis)

    def assert_all_right(self, x, keys, bins, axis):
        for ours, how, values, error in (
            (ops.sum_by_key, "sum", x, 0),
            (ops.mean_by_key, "mean", x, 1e-6),
            (ops.min_by_key, "amin", x, 0),
            (ops.max_by_key, "amax", x, 0),
            (ops.count_by_key, "sum", x != 0, 0),
        ):
            with self.subTest(
                ours.__name__, shape=x.shape, strides=x.stride(), bins=bins, dim=axis
            ):
                got = ours(x, keys, bins, dim=axis).double()
                due = self.in_f64(how, values, keys, bins, axis)
                self.torch.testing.assert_close(got, due, rtol=error, atol=0, equal_nan=True)

    def test_single_values_and_rows_with_few_and_many_bins(self):
        for shape in (0,), (1,), (300_007,), (20_011, 5), (3001, 260), (9, 0):
            for bins, dtype in (7, self.torch.int32), (70_001, self.torch.int64):
                x = self.whole_numbers(*shape)
                self.assert_all_right(x, self.keys(len(x), bins, dtype), bins, 0)

    def test_every_axis_of_any_view(self):
        x = self.whole_numbers(33, 70, 29)
        for view in x, x.permute(2, 0, 1), x[1:, ::3, 5:], x[:, :1].expand(33, 4, 29):
            for axis, step in (0, 2), (1, 1), (-1, 1):
                keys = self.keys(view.shape[axis] * step, 5)[::step]
                self.assert_all_right(view, keys, 5, axis)

    def test_sums_are_wide_and_repeat_their_bits(self):
        torch, keys = self.torch, self.keys(200_003, 300)
        large = torch.randint(-(2**31), 2**31, keys.shape, device="cuda", dtype=torch.int32)
        due = self.in_f64("sum", large, keys, 300).long()
        self.assert_same(ops.sum_by_key(large, keys, 300), due)
        for dtype in torch.bfloat16, torch.float32:
            x = torch.rand(len(keys), 3, device="cuda").to(dtype)
            got, due = ops.sum_by_key(x, keys, 300), self.in_f64("sum", x, keys, 300).float()
            torch.testing.assert_close(got, due, rtol=1e-6, atol=0)
            self.assert_same(ops.sum_by_key(x, keys, 300), got)

    def test_a_histogram_is_bincount_of_the_keys_inside(self):
        keys = self.keys(600 * 70, 999, self.torch.int32).view(600, 70)
        for view in keys, keys.t(), keys[1:, ::3], keys[:0], keys[5, 5]:
            inside = view[(0 <= view) & (view < 999)]
            self.assert_same(ops.histogram(view, 999), inside.bincount(minlength=999))

    def test_a_graph_replays_on_new_keys(self):
        torch, x, keys = self.torch, self.whole_numbers(50_000, 4), self.keys(50_000, 9000)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            sums, counts = ops.sum_by_key(x, keys, 9000), ops.histogram(keys.int(), 9000)
        for _ in range(2):
            keys.copy_(self.keys(50_000, 9000))
            graph.replay()
            self.assert_same(sums.double(), self.in_f64("sum", x, keys, 9000))
            self.assert_same(counts.double(), self.in_f64("sum", x[:, 0] * 0 + 1, keys, 9000))

    def test_a_gradient_a_tracer_and_keys_on_the_host_are_refused(self):
        x, keys = self.whole_numbers(9), self.keys(9, 3)
        with self.assertRaisesRegex(RuntimeError, "has no gradient"):
            ops.sum_by_key(x.clone().requires_grad_(), keys, 3)
        with self.assertRaisesRegex(RuntimeError, "torch.func"):
            self.torch.vmap(lambda row: ops.histogram(row, 3))(keys)
        with self.assertRaisesRegex(ValueError, "on cpu"):
            ops.sum_by_key(x, keys.cpu(), 3)


class Refusals(WithPyTorch):
    """Each of these would otherwise give an answer that is not PyTorch's."""

    def setUp(self):
        super().setUp()
        self.x = self.whole_numbers(4, 3)

    def test_a_gradient(self):
        w = self.x.clone().requires_grad_()
        names = "sum asum sumsq min max mean meanvar norm logsumexp absmax minmax cumsum".split()
        calls = [getattr(ops, name) for name in names]
        calls += [lambda x: ops.dot(x, self.x), lambda y: ops.dot(self.x.t().t(), y)]
        forward = self.torch.autograd.forward_ad
        for call in calls:
            with self.assertRaisesRegex(RuntimeError, "the tensor requires one"):
                call(w * 2)
            with forward.dual_level(), self.torch.no_grad():
                with self.assertRaisesRegex(RuntimeError, "forward-mode tangent"):
                    call(forward.make_dual(self.x, self.x + 1))

    def test_tracing_and_transforms(self):
        torch, x = self.torch, self.x
        make_fx = framework("torch.fx.experimental.proxy_tensor").make_fx

        class Model(torch.nn.Module):
            def forward(self, x):
                return ops.argmax(x)

        for cause, call in (
            ("make_fx", lambda f: make_fx(f)(x)),
            ("make_fx", lambda f: make_fx(f, pre_dispatch=True)(x)),
            ("FakeTensor|make_fx", lambda f: make_fx(f, tracing_mode="symbolic")(x)),
            ("jit.trace", lambda f: torch.jit.trace(f, x)),
            ("torch.func", lambda f: torch.vmap(f)(x)),
            ("torch.func", lambda f: torch.func.grad(f)(x)),
            ("torch.func", lambda f: torch.func.jvp(f, (x,), (x,))),
            ("torch.func", lambda f: torch.func.functionalize(f)(x)),
        ):
            # The second reads a tensor that the tracer was not given.
            for f in (lambda t: ops.sum(t)), (lambda t: t.sum() + ops.argmax(x)):
                with self.subTest(cause), self.assertRaisesRegex((TypeError, RuntimeError), cause):
                    call(f)
        with self.assertRaisesRegex(TypeError, "FakeTensor"):
            torch.export.export(Model(), (x,), strict=False)
        with self.assertRaises(torch._dynamo.exc.Unsupported):
            torch.compile(Model(), fullgraph=True, backend="eager")(x)

    def test_tensors_whose_memory_is_not_their_values(self):
        torch, x = self.torch, self.x
        waiting = framework("torch.distributed._functional_collectives").AsyncCollectiveTensor(x)

        class Doubled(torch.Tensor):
            @classmethod
            def __torch_function__(cls, function, types, args=(), kwargs=None):
                result = super().__torch_function__(function, types, args, kwargs)
                return 2 * result if function is torch.sum else result

        def shrunk(size):
            view = x.clone()[1:]
            view.untyped_storage().resize_(size)
            return view

        for cause, bad in (
            ("AsyncCollectiveTensor is a subclass", waiting[1:]),
            ("Doubled is a subclass", x.as_subclass(Doubled)),
            ("FakeTensor is a subclass", torch._subclasses.FakeTensorMode().from_tensor(x)[1:]),
            ("freed", shrunk(0)),
            ("shrunk", shrunk(47)),
            ("no memory", torch._efficientzerotensor(9, device=x.device)[1:]),
            ("no memory", torch._to_functional_tensor(x)[1:]),
            ("nested", torch.nested.nested_tensor([x, x[1:]])),
            ("sparse", x.to_sparse()),
            ("on cpu", x.cpu()),
            ("on meta", x.to("meta")),
            ("complex64", x.cfloat().conj()),
        ):
            with self.subTest(cause):
                with self.assertRaisesRegex((TypeError, ValueError), cause):
                    ops.sum(bad)
                with self.assertRaises((TypeError, ValueError)):
                    ops.dot(x[1:], bad)
        self.assert_same(ops.sum(x), x.sum())  # the context is still alive


class CuPy(unittest.TestCase):
    def setUp(self):
        self.cupy = framework("cupy")
        self.host = (np.arange(24 << 15) * 7 % 19 - 9).astype("float32").reshape(-1, 24)
        self.x = self.cupy.asarray(self.host)

    def assert_same(self, got, expected):
        self.assertEqual((type(got), got.dtype), (self.cupy.ndarray, expected.dtype))
        np.testing.assert_array_equal(got.get(), expected)

    def test_reversed_views(self):
        for view in np.s_[:], np.s_[::-1], np.s_[::3, ::-2]:
            x, host = self.x[view], self.host[view]
            for axis in 0, 1, None:
                self.assert_same(ops.sum(x, axis), host.sum(axis))
                self.assert_same(ops.argmax(x, axis), host.argmax(axis))
                self.assert_same(ops.cumsum(x, axis), host.cumsum(axis))

    def test_integers_add_as_in_numpy(self):
        for dtype in "int32", "uint32", "uint8":
            host = np.full((500, 3), np.iinfo(dtype).max, dtype)
            x = self.cupy.asarray(host)
            self.assert_same(ops.sum(x, 0), host.sum(0))
            self.assert_same(ops.cumsum(x, 0), host.cumsum(0))
            self.assert_same(ops.dot(x, x, 1), (host * host.sum(())).sum(1))

    def test_reversed_rows_and_keys(self):
        keys = np.arange(len(self.host)) ** 2 % 7
        due = np.zeros((7, 24), "float32")
        np.add.at(due, keys, self.host)
        on_gpu = self.cupy.asarray(keys, "int32")[::-1]
        self.assert_same(ops.sum_by_key(self.x[::-1], on_gpu, 7), due)
        self.assert_same(ops.histogram(on_gpu, 7), np.bincount(keys, minlength=7))

    def test_no_axes_reduce_nothing_and_no_dims_everything(self):
        self.assert_same(ops.sum(self.x, ()), self.host.sum(()))
        self.assert_same(ops.sum(self.x, dim=()), self.host.sum())

    def test_a_graph_keeps_its_memory_until_it_ends(self):
        cupy = self.cupy
        total = cupy.zeros(24, "float32")
        cupy.copyto(total, ops.sum(self.x, 0))
        cupy.cuda.Device().synchronize()
        pool = cupy.cuda.MemoryPool()
        with cupy.cuda.Stream(non_blocking=True) as stream, cupy.cuda.using_allocator(pool.malloc):
            stream.begin_capture()
            cupy.copyto(total, ops.sum(self.x, 0))  # nothing keeps the result
            graph = stream.end_capture()
            ops.sum(self.x)
            later = [cupy.asarray(np.ones(1 << power, "uint8")) for power in range(4, 22)]
            self.x.set(self.host + 1)
            graph.launch(stream)
            self.assert_same(total, (self.host + 1).sum(0))
            self.assertTrue(all(array.get().all() for array in later))

            del later
            self.assertGreater(pool.used_bytes(), 0)
            del graph
            deadline = time.monotonic() + 10  # CUDA tells of the end from a thread of its own
            while pool.used_bytes() and time.monotonic() < deadline:
                ops.sum(self.x).get()
            self.assertEqual(pool.used_bytes(), 0)


class JAX(unittest.TestCase):
    def test_results_are_its_own_arrays(self):
        jax = framework("jax")
        host = (np.arange(6000, dtype="float32") * 7 % 19).reshape(200, 30)
        x = jax.device_put(host)
        for got, expected in (ops.sum(x, 0), host.sum(0)), (ops.argmax(x), host.argmax()):
            self.assertIsInstance(got, jax.Array)
            self.assertEqual(got.tolist(), expected.tolist())
        with self.assertRaisesRegex(TypeError, "outside jax.jit"):
            jax.jit(ops.sum)(x)


if __name__ == "__main__":
    main_on_gpu()
