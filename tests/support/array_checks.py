"""Strategies against NumPy, on a user's own arrays: whole, in rows, and as running totals."""

from arrays import DTYPES, OPS, assert_as_numpy, np, sample, save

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
