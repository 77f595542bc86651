"""Hands freed memory back to the system, in a long training or a long Doc."""

import ctypes
import platform


def give_back_memory() -> None:
    """Tensors of ever new sizes leave gigabytes of holes in glibc's heap, which it keeps."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
