"""Keeps the memory of a long training flat."""

import ctypes
import platform


def give_back_memory() -> None:
    """Tensors of ever new sizes leave gigabytes of holes in glibc's heap, which it keeps."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
