"""The arrays of PyTorch, CuPy, JAX and others, which come and go through DLPack."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np

from . import _core
from ._feedback import ArgumentError

# DLPack's numbers for memory on a CUDA device, for managed memory, and for the stream that the core
# works on.
_CUDA = 2
_MANAGED = 13
_LEGACY_DEFAULT_STREAM = 1


def is_tensor(values: object) -> bool:
    return hasattr(values, "__dlpack_device__") and not isinstance(values, np.ndarray)


def is_on_gpu(values: Any) -> bool:
    # PyTorch asks CUDA for the DLPack device of a host tensor, which fails in a forked worker.
    if not is_tensor(values) or str(getattr(values, "device", None)) == "cpu":
        return False
    return values.__dlpack_device__()[0] in (_CUDA, _MANAGED)


def capsule_of(tensor: Any, name: str) -> object:
    """The core's work on it will follow what its framework's current stream has queued."""
    try:
        return tensor.__dlpack__(stream=_LEGACY_DEFAULT_STREAM)
    except (BufferError, RuntimeError, TypeError) as error:
        raise ArgumentError(f"{name} cannot be read through DLPack: {error}") from None


def means_gpu(device: object) -> bool:
    if str(device) not in ("cpu", "cuda", "cuda:0"):
        raise ArgumentError(
            f"device must be 'cpu' or 'cuda', not {device!r:.80}; "
            "CUDA_VISIBLE_DEVICES chooses another GPU than the first"
        )
    return str(device) != "cpu"


class GpuArray:
    """A finished matrix in the GPU's memory, for the `from_dlpack` of PyTorch, CuPy or JAX.

    They take it without a copy, on any stream. Its memory lives as long as it or any of theirs.
    """

    def __init__(self, rows: int, columns: int, kind: type[np.float32 | np.uint8]) -> None:
        self.shape = (rows, columns)
        self.dtype: np.dtype[Any] = np.dtype(kind)
        self._core = _core.GpuMatrix.allocate(rows, columns, kind is np.float32)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, 0

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        del stream, max_version  # No work is left to wait for, and every version takes the first.
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a prm.GpuArray is only lent as it is; copy what from_dlpack gives")
        return self._core.capsule()

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a prm.GpuArray lies on the GPU; use from_dlpack of torch or CuPy")

    def __repr__(self) -> str:
        return f"<prm.GpuArray: {self.shape[0]:,} x {self.shape[1]:,} {self.dtype}>"
