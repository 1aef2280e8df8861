"""Gives a worker PyTorch's own allocator, whichever the environment or a plug-in asks for.

With backend:cudaMallocAsync, each result in a captured call would be a node that allocates. The
graph could then be launched only once, and its time would not be that of its kernels.
"""

from __future__ import annotations

import os
import re
from importlib.abc import MetaPathFinder

_BACKEND = re.compile(r"(backend\s*:\s*)cudaMallocAsync")


class NativeAllocator(MetaPathFinder):
    """PyTorch chooses for good as it is imported, so this acts just before."""

    def find_spec(self, fullname: str, path: object, target: object = None) -> None:
        if fullname == "torch":
            for name in "PYTORCH_ALLOC_CONF", "PYTORCH_CUDA_ALLOC_CONF":
                if name in os.environ:
                    os.environ[name] = _BACKEND.sub(r"\1native", os.environ[name])
