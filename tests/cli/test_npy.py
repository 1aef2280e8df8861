"""Arrays and row offsets in every form that NumPy saves, and files that are neither."""

import itertools

from arrays import DTYPES, assert_as_numpy, np, sample, save
from harness import ProgramTest, main

OPS = ["sum", "argmin", "argmax"]
RUN = ["run", "--backend=cpu", "--input"]


class Reading(ProgramTest):
    def assert_read(self, array, version=None):
        with open(self.folder / "input.npy", "wb") as file:
            np.lib.format.write_array(file, array, version)
        rows = self.sweep("--input=input.npy", "--strategies=cpu-simd", "--ops", ",".join(OPS))
        assert_as_numpy(self, rows, array, OPS, n=array.size)

    def test_every_dtype_in_either_byte_order_and_layout(self):
        forms = itertools.product(DTYPES.values(), "<>", "CF")
        for turn, (dtype, byte_order, layout) in enumerate(forms):
            version = (turn % 3 + 1, 0)
            with self.subTest(dtype=byte_order + dtype, layout=layout, version=version):
                array = sample(dtype, 2 * 3 * 5, seed=turn).reshape(2, 3, 5)
                self.assert_read(array.astype(byte_order + dtype, order=layout), version)

    def test_any_byte_but_0_is_true(self):
        name = save(self, np.uint8([0, 1, 2, 255]).view(bool))
        rows = self.sweep("--input", name, "--ops=sum,argmax")
        self.assert_answer(rows, 3, op="sum")
        self.assert_answer(rows, 1, index=1, op="argmax")

    def test_unsigned_values_past_2_to_the_63(self):
        name = save(self, [2**63 - 1, 2**64 - 1, 2**63], "u8")
        rows = self.sweep("--input", name, "--ops=sum,asum,min,max")
        for op, value in {"sum": 2**64 - 2, "asum": 2**64 - 2, "min": 2**63 - 1}.items():
            self.assert_answer(rows, value, op=op)
        self.assert_answer(rows, 2**64 - 1, op="max")

    def test_the_types_of_ml_dtypes(self):
        """The bits are those of 1.5, -3, 0.25 and 6."""
        bf16 = [0x3FC0, 0xC040, 0x3E80, 0x40C0]
        e4m3, e5m2 = [0x3C, 0xC4, 0x28, 0x4C], [0x3E, 0xC2, 0x34, 0x46]
        for descr, bits, options in (
            ("<V2", np.array(bf16, "<u2"), ["--types=bf16"]),
            ("|V2", np.array(bf16, "<u2"), ["--types=bfloat16"]),
            (">V2", np.array(bf16, ">u2"), ["--types=bf16"]),
            ("<V1", np.uint8(e4m3), ["--types=f8e4m3"]),
            ("|V1", np.uint8(e5m2), ["--types=f8e5m2"]),
            ("<f1", np.uint8(e5m2), []),
        ):
            with self.subTest(descr):
                path = self.folder / save(self, bits)
                path.write_bytes(path.read_bytes().replace(bits.dtype.str.encode(), descr.encode()))
                rows = self.sweep("--input", path, *options, "--ops=sum,argmin")
                self.assert_answer(rows, 4.75, op="sum")
                self.assert_answer(rows, -3, index=1, op="argmin")

    def test_every_shape(self):
        for shape in ((), (1,), (0,), (3, 0, 2), (1, 7, 1), (2,) * 5 + (1,) * 27):
            with self.subTest(shape):
                array = sample("f4", int(np.prod(shape))).reshape(shape)
                self.assert_read(array.T)

    def test_a_view_with_gaps(self):
        self.assert_read(sample("i8", 60).reshape(6, 10)[::-2, 1::3])

    def test_a_file_name_is_text_in_the_csv(self):
        name = save(self, [1, 2], "i4", '=a,"b".npy')
        self.assert_answer(self.sweep("--input", name), 3, data="'" + name)


class Refusing(ProgramTest):
    def assert_bytes_refused(self, content, cause):
        (self.folder / "bad.npy").write_bytes(content)
        self.assert_refused(*RUN, "bad.npy", naming=cause)

    def test_another_dtype(self):
        for dtype in ("<c8", "|S1", "|V4", "<U1", "<M8[s]", "|O"):
            name = save(self, np.zeros(3, dtype))
            self.assert_refused(*RUN, name, naming=f"dtype '{dtype}' is not supported")
        self.assert_refused(*RUN, name, naming="one of int8, int32, int64, float16, float32, ")
        for dtype, advice in ("c8", ".real"), ("g", "none of them"), ("M8[s]", "view"), ("S1", ""):
            said = self.reducebench(*RUN, save(self, np.zeros(3, dtype)), status=2).stderr
            self.assertIn(advice, said)
            self.assertNotIn("astype", said)
        for field in ("x", "温度", "shape", "fortran_order"):
            self.assert_refused(*RUN, save(self, np.zeros(3, [(field, "f4")])), naming="structured")

    def test_bytes_of_no_named_type(self):
        for dtype, choices in ("V2", "--types bf16"), ("V1", "--types f8e4m3 or f8e5m2"):
            name = save(self, np.zeros(3, dtype))
            for types in [], ["--types=f16"], ["--types=u8"], ["--types=f8e4m3,f8e5m2"]:
                self.assert_refused(*RUN, name, *types, naming=choices)

    def test_a_truncated_file(self):
        whole = (self.folder / save(self, range(10), "f4")).read_bytes()
        self.assert_bytes_refused(whole[:-1], "truncated: it holds 9 of 10 elements")
        for length in (3, 7, 9, 50, 127):
            self.assert_bytes_refused(whole[:length], "truncated inside its header")
        self.assert_bytes_refused(b"", "the file is empty")

    def test_a_file_that_was_copied_as_text(self):
        whole = (self.folder / save(self, range(10), "f4")).read_bytes()
        self.assert_bytes_refused(whole.replace(b"\n", b"\r\n"), "line ends were converted")

    def test_starts_and_ends_are_not_taken_for_offsets(self):
        pairs = save(self, [[0, 10], [10, 100]], "i8")
        self.assert_refused("run", "--sizes=100", "--segments", pairs, naming="not a matrix")

    def test_a_damaged_header(self):
        whole = (self.folder / save(self, range(10), "f4")).read_bytes()
        self.assert_bytes_refused(whole.replace(b"Y\x01", b"Y\x04"), "version 4")
        self.assert_bytes_refused(whole.replace(b"(10,)", b"(-1,)"), "shape")
        huge = b"(4294967296, 4294967296)}"
        self.assert_bytes_refused(whole.replace(b"(10,), }".ljust(len(huge)), huge), "too large")

    def test_another_kind_of_file(self):
        self.assert_bytes_refused(b"1,2,3\n4,5,6\n", "not a .npy file")
        np.savez(self.folder / "two.npz", a=[1], b=[2])
        self.assert_refused(*RUN, "two.npz", naming=".npz archive")
        self.assert_refused(*RUN, ".", naming="not a plain file")
        self.assert_refused(*RUN, "none.npy", naming="No such file")

    def test_options_that_contradict_the_file(self):
        name = save(self, [1], "f4")
        self.assert_refused(*RUN, name, "--types=i32", naming="holds f32, not i32")
        for command in ("run", "verify"):
            self.assert_refused(command, "--input", name, "--data=ones", naming="--data can't go")


class Offsets(ProgramTest):
    def test_every_integer_dtype(self):
        array = sample("i4", 100)
        for dtype in ("i1", ">i2", "<i4", ">i8", "u1", "<u2", ">u4", "<u8"):
            with self.subTest(dtype):
                offsets = save(self, [0, 3, 3, 90, 100], dtype, "rows.npy")
                rows = self.sweep("--input", save(self, array), "--segments", offsets)
                assert_as_numpy(self, rows, array[90:], ["sum"])

    def test_offsets_give_the_size_of_generated_data(self):
        offsets = save(self, [0, 3, 200], "u1")
        self.assert_answer(self.sweep("--segments", offsets, "--data=ones"), 197, n=200)

    def test_two_files_of_one_name(self):
        (self.folder / "b").mkdir()
        files = [save(self, [0, 5], "i8", name) for name in ("rows.npy", "b/rows.npy")]
        self.assert_refused("run", "--segments", ",".join(files), naming="both rows.npy and b/")

    def test_offsets_that_describe_no_rows_of_the_array(self):
        run = [*RUN, save(self, range(10), "f4"), "--segments"]
        for offsets, dtype, cause in (
            ([0, 5, 10], "f8", "must be integers"),
            ([5, 10], "i8", "must start with 0"),
            ([], "i8", "must start with 0"),
            ([0, 7, 5, 10], "i8", "offset 2 is less"),
            ([0, 5, 11], "i8", "end at 11, but there are 10"),
            ([0, 5, 9], "i8", "end at 9, but there are 10"),
            ([0, -1], "i2", "offset 1 is negative or too large"),
            ([0, 2**63 - 1], "i8", "offset 1 is negative or too large"),
            ([0, 2**64 - 1], "u8", "offset 1 is negative or too large"),
        ):
            with self.subTest(offsets):
                self.assert_refused(*run, save(self, offsets, dtype, "rows.npy"), naming=cause)


if __name__ == "__main__":
    main()
