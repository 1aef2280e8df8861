"""The frameworks whose tensors the tests give to reducebench.ops."""

import importlib
import importlib.util
import unittest

from skips import NO_TOOLCHAIN


def framework(name):
    if not importlib.util.find_spec(name):
        raise unittest.SkipTest(f"{NO_TOOLCHAIN}needs {name}")
    return importlib.import_module(name)


def as_unknown(x):
    """A tensor of a framework that has only DLPack."""

    class Unknown:
        __dlpack__, __dlpack_device__ = x.__dlpack__, x.__dlpack_device__

    return Unknown()
