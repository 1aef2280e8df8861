"""Strategies against NumPy, on a user's own arrays: whole, in rows, scanned, and along axes."""

from arrays import DTYPES, OPS, assert_as_numpy, np, sample, save
from harness import ANY_SHAPE, answers

ALL_OPS = "--ops=" + ",".join(OPS)


class WholeArrayChecks:
    """A mixin for ProgramTest."""

    def test_every_dtype_and_operator(self):
        for name, dtype in DTYPES.items():
            with self.subTest(name):
                array = sample(dtype, 3001)
                rows = self.sweep("--input", save(self, array), ALL_OPS)
                assert_as_numpy(self, rows, array, type=name, n=3001, data="input.npy")

    def test_indices_are_in_c_order_for_a_big_endian_fortran_array(self):
        array = np.asfortranarray(sample("i4", 3 * 5 * 7).reshape(3, 5, 7).astype(">i4"))
        rows = self.sweep("--input", save(self, array), "--ops=argmin,argmax", "--offsets=0,1")
        assert_as_numpy(self, rows, array, ["argmin", "argmax"])


class RowChecks:
    """A mixin for ProgramTest. The CSV shows the last row; `ok` says that all were right."""

    def test_fixed_rows_end_in_a_shorter_one(self):
        lengths = [1, 2, 7, 32, 1000, 5000]
        for dtype in ("i1", "f4"):
            array = sample(dtype, 3001)
            segments = ",".join(map(str, lengths))
            rows = self.sweep("--input", save(self, array), "--segments", segments, ALL_OPS)
            for length in lengths:
                last = array[3000 // length * length :]
                assert_as_numpy(self, rows, last, segment=length)

    def test_ragged_rows_from_a_file_of_offsets(self):
        array = sample("f8", 3001)
        full = save(self, [0, 0, 1, 1, 1, 40, 2000, 3001], "i8", "full.npy")
        empty = save(self, [0, 33, 3001, 3001], "i4", "empty.npy")
        rows = self.sweep("--input", save(self, array), "--segments", f"{full},{empty}", ALL_OPS)
        assert_as_numpy(self, rows, array[2000:], segment=full)
        assert_as_numpy(self, rows, array[:0], segment=empty)

    def test_generated_ragged_rows(self):
        axes = ["--types=i32,f32", "--ops=min", "--data=ones", "--sizes=100003"]
        self.assert_answer(self.sweep(*axes, "--segments=ragged-3,ragged-2000"), 1)


class ScanChecks:
    """A mixin for ProgramTest. The CSV shows the last prefix; `ok` says that all were right."""

    def test_a_running_total_of_each_type(self):
        for dtype in ("i4", "i8", "f4", "f8"):
            array = sample(dtype, 100003)
            rows = self.sweep("--input", save(self, array), "--ops=cumsum", "--offsets=0,1")
            self.assert_answer(rows, np.cumsum(array, dtype=dtype)[-1].item())
            self.assertIn("copy-ceiling", {row["strategy"] for row in rows})

    def test_running_totals_either_side_of_a_tile(self):
        sizes = [1, 31, 33, 4095, 4097, 1048577]
        axes = ["--types=i32,f32", "--ops=cumsum", "--data=ones"]
        rows = self.sweep(*axes, "--sizes", ",".join(map(str, [0, *sizes])))
        for n in sizes:
            self.assert_answer(rows, n, n=n)

    def test_a_running_total_of_each_row(self):
        array = sample("i4", 5003)
        offsets = save(self, [0, 0, 1, 40, 40, 3000, 5003, 5003], "i8", "offsets.npy")
        starts = {1: 5002, 7: 4998, 1024: 4096, offsets: 3000}
        segments = ",".join(map(str, starts))
        rows = self.sweep("--input", save(self, array), "--ops=cumsum", "--segments", segments)
        for segment, start in starts.items():
            total = array[start:].sum(dtype="i4").item()
            self.assert_answer(rows, total, among=ANY_SHAPE, segment=segment)


class TensorChecks:
    """A mixin for ProgramTest. The CSV shows the first output; `ok` says that all were right."""

    def test_each_set_of_axes_in_c_and_fortran_order(self):
        ops = ["sum", "argmax"]
        for order in "CF":
            array = np.asarray(sample("f4", 37 * 5 * 33).reshape(37, 5, 33), order=order)
            options = ["--input", save(self, array), "--axes=0,1,-1,0+1,0+2,1+2,all"]
            rows = self.sweep(*options, "--ops", ",".join(ops))
            for axes in "0", "1", "2", "0 1", "0 2", "1 2", "0 1 2":
                first = array[tuple(slice(None) if str(k) in axes else 0 for k in range(3))]
                cells = {"shape": "37x5x33", "axes": axes, "n": array.size}
                assert_as_numpy(self, rows, first, ops, among=ANY_SHAPE, **cells)

    def test_scans_along_each_axis(self):
        array = np.asfortranarray(sample("i1", 1100 * 3 * 35).reshape(1100, 3, 35))
        rows = self.sweep("--input", save(self, array), "--axes=0,1,2,all", "--ops=cumsum")
        for axes in "0", "1", "2", "0 1 2":
            self.assert_answer(rows, array[0, 0, 0].item(), among=ANY_SHAPE, axes=axes)

    def test_few_long_rows_and_empty_ones(self):
        rows = self.sweep("--shapes=1048577x3,0x3", "--axes=0", "--data=ones")
        self.assert_answer(rows, 1048577, among=ANY_SHAPE, shape="1048577x3")
        self.assert_answer(rows, 0, among=ANY_SHAPE, shape="0x3")

    def test_a_ceiling_moves_the_bytes_of_its_shape(self):
        options = ["--shapes=40001x3", "--axes=0,1", "--types=i8", "--ops=argmax,cumsum"]
        rows = self.sweep(*options, f"--strategies={ANY_SHAPE[self.backend]},*-ceiling")
        n = 40001 * 3
        expected = [n + 9 * 3, n + 9 * 40001, 9 * n, 9 * n]
        ceilings = [row for row in rows if row["status"] == "limit"]
        for group in ceilings, answers(rows):
            self.assertEqual([int(row["bytes"]) for row in group], expected)
