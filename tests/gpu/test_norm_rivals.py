"""cuDNN's softmax and norms, through its classic API and its graph API."""

import ctypes
import importlib.util
import sys

import skips
from harness import ProgramTest, main_on_gpu
from sharing import slow

IMAGES = "--shapes=8x64x6x6"


def both_passes(*ops):
    return "--ops=" + ",".join(f"{op},{op}-backward" for op in ops)


class Rival(ProgramTest):
    backend = "cuda"
    choice = ()

    def outcomes(self, *axes):
        rows = self.sweep(*self.choice, *axes, "--modes=chained")
        return [row["status"] if row["status"] == "ok" else row["note"] for row in rows]


class Classic(Rival):
    choice = ("--strategies=cudnn", "--types=f16,f32")

    def setUp(self):
        try:
            ctypes.CDLL("libcudnn.so.9")
        except OSError as error:
            self.skipTest(f"{skips.NO_TOOLCHAIN}{error}")
        super().setUp()

    def test_softmax_is_right_along_an_inner_and_a_middle_axis(self):
        axes = [both_passes("softmax", "log-softmax"), IMAGES, "--axes=1"]
        self.assertEqual(self.outcomes(*axes, "--order=C,channels-last"), ["ok"] * 16)

    def test_batch_norm_is_right_in_both_layouts(self):
        axes = [both_passes("batchnorm"), IMAGES, "--order=C,channels-last"]
        self.assertEqual(self.outcomes(*axes), ["ok"] * 8)


@slow
class Graph(Rival):
    choice = ("--strategies=cudnn-graph", "--python", sys.executable, "--types=bf16")

    def setUp(self):
        for module in "torch", "cudnn":
            if not importlib.util.find_spec(module):
                self.skipTest(f"{skips.NO_TOOLCHAIN}{sys.executable} has no {module}")
        super().setUp()

    def test_the_norms_of_rows_are_right(self):
        axes = [both_passes("layernorm", "rmsnorm"), "--shapes=64x768"]
        self.assertEqual(self.outcomes(*axes), ["ok"] * 4)

    def test_batch_norm_is_right_with_the_channels_last_and_else_declined(self):
        found = self.outcomes(both_passes("batchnorm"), IMAGES, "--order=C,channels-last")
        declined = "its batch norm takes only dense tensors with the channels last"
        self.assertCountEqual(found, ["ok", declined] * 2)


if __name__ == "__main__":
    main_on_gpu()
