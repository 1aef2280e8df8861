"""Tensors from .safetensors files, and files that only look like them."""

import json

from arrays import DTYPES, assert_as_numpy, np, sample
from harness import TEST_PLUGINS, ProgramTest, answers, main
from verify_checks import failures, reproduce

RUN = ["run", "--backend=cpu", "--input"]
NAME = "x.safetensors"
ONES = ("F32", np.ones(3, "f4"))


def packed(header, data=b""):
    return len(header).to_bytes(8, "little") + header + data


def contents(tensors, **spelling):
    """Each tensor is a dtype and an array of its bits."""
    header, data = {"__metadata__": {"format": "pt", "note": '"}],\\'}}, b""
    for name, (dtype, array) in tensors.items():
        ends = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": ends}
        data += array.tobytes()
    return packed(json.dumps(header, **spelling).encode() + b"  ", data)


class Safetensors(ProgramTest):
    def save(self, tensors, **spelling):
        (self.folder / NAME).write_bytes(contents(tensors, **spelling))
        return NAME

    def test_every_type_that_numpy_has(self):
        tensors = {name: (name.upper(), sample(dtype, 31)) for name, dtype in DTYPES.items()}
        options = ["--input", self.save(tensors), "--strategies=cpu-simd", "--ops=sum,argmax"]
        for name, (_, array) in tensors.items():
            rows = self.sweep(*options, "--tensor", name)
            assert_as_numpy(self, rows, array, ["sum", "argmax"], type=name, data=f"{NAME}:{name}")

    def test_the_floats_that_it_lacks(self):
        """The bits are those of 1.5, -3, 0.25 and 6."""
        for dtype, name, bits in (
            ("BF16", "bf16", np.uint16([0x3FC0, 0xC040, 0x3E80, 0x40C0])),
            ("F8_E4M3", "f8e4m3", np.uint8([0x3C, 0xC4, 0x28, 0x4C])),
            ("F8_E5M2", "f8e5m2", np.uint8([0x3E, 0xC2, 0x34, 0x46])),
        ):
            rows = self.sweep("--input", self.save({"only": (dtype, bits)}))
            self.assert_answer(rows, 4.75, type=name, data=NAME)

    def test_a_tensor_keeps_its_shape(self):
        name = self.save({"x": ("I32", np.int32([[1, 2, 3], [40, 50, 60]]))})
        (row,) = answers(self.sweep("--input", name, "--axes=0", "--strategies=cpu-any-shape"))
        self.assertEqual((row["shape"], row["strides"], row["value"]), ("2x3", "", "41"))

    def test_a_scalar_and_an_empty_tensor(self):
        name = self.save({"one": ("F32", np.float32(7)), "none": ("F32", np.zeros((3, 0), "f4"))})
        self.assert_answer(self.sweep("--input", name, "--tensor=one"), 7, n=1)
        self.assert_answer(self.sweep("--input", name, "--tensor=none"), 0, n=0)

    def test_any_spelling_of_the_json(self):
        odd = 'é温😀 "a/b\\'
        for spelling in {}, {"ensure_ascii": False, "indent": 1, "sort_keys": True}:
            name = self.save({"other": ("F32", np.zeros(1, "f4")), odd: ONES}, **spelling)
            rows = self.sweep("--input", name, "--tensor", odd)
            self.assert_answer(rows, 3, data=f"{NAME}:{odd}")

    def test_the_error_lists_the_tensors(self):
        name = self.save({"weight": ONES, "bias": ONES})
        self.assert_refused(*RUN, name, naming="2 tensors; choose with --tensor among weight, bias")
        self.assert_refused(*RUN, name, "--tensor=x", naming="no tensor 'x'; choose with")
        self.save({f"model.layers.{layer}.weight": ONES for layer in range(300)})
        self.assert_refused(*RUN, name, naming="more; a part of a name lists those that have it")
        self.assert_refused(*RUN, name, "--tensor=.299.", naming="among model.layers.299.weight")

    def test_a_failure_can_be_reproduced(self):
        name = self.save({"a": ONES, "b": ("I32", sample("i4", 6).reshape(3, 2))})
        options = ["--plugin", TEST_PLUGINS / "transposed.c", "--input", name, "--axes=0"]
        (failure,) = failures(self.verify(*options, "--tensor=b", status=1))
        self.assertEqual(reproduce(self, failure)["what"], failure["what"])

    def test_a_damaged_file(self):
        whole = contents({"x": ONES})
        for content, cause in (
            (whole[:-1], "truncated: it holds 2 of 3 elements"),
            (whole[:20], "truncated inside its header"),
            (whole.replace(b"[3]", b"[4]"), "12 bytes don't fit its shape"),
            (whole.replace(b"[0, 12]", b"[12, 0]"), "don't fit its shape"),
            (whole.replace(b"[0, 12]", b"[96,99]").replace(b'"F32"', b' "U8"'), "holds 0 of 3"),
            (whole.replace(b"[3]", b"[-]"), "header is damaged"),
            (whole.replace(b"dtype", b"other"), "header is damaged"),
            (whole.replace(b"}  ", b"} x"), "header is damaged"),
            (whole.replace(b"F32", b"C64"), "dtype 'C64' is not supported"),
            (contents({"x": ("F8_E4M3FNUZ", np.ones(1, "u1"))}), "is not supported"),
            (packed(b"{}"), "it has no tensors"),
            (packed(b'{"__metadata__":' + b"[" * 99999), "header is damaged"),
            (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ):
            with self.subTest(cause):
                (self.folder / NAME).write_bytes(content)
                self.assert_refused(*RUN, NAME, naming=cause)

    def test_options_that_contradict_the_file(self):
        self.assert_refused(*RUN, self.save({"x": ONES}), "--types=bf16", naming="holds f32, not")
        self.assert_refused("run", "--tensor=x", naming="--tensor needs --input")
        np.save(self.folder / "x.npy", [1])
        self.assert_refused(*RUN, "x.npy", "--tensor=x", naming="--tensor can't go with it")


if __name__ == "__main__":
    main()
