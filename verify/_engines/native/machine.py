"""From LLVM's text to machine code, and memory for that code to work in."""

import ctypes
import mmap
import struct
import sys
from array import array
from contextlib import suppress
from functools import cache
from typing import Literal

import llvmlite.binding as llvm

Kind = Literal["B", "I", "q"]

_HUGE_PAGE = 2**21


class Code:
    """Compiled functions. Their addresses are valid for as long as this object lives."""

    def __init__(self, text: str, *, tidy: bool = False) -> None:
        """`tidy` inlines calls and keeps local variables in registers."""
        target, processor, features = _host()
        # An engine owns its target machine, so that cannot be shared.
        machine = target.create_target_machine(processor, features, opt=1, jit=True)
        module = llvm.parse_assembly(text)
        if tidy:
            passes = llvm.create_new_module_pass_manager()
            passes.add_always_inliner_pass()
            passes.add_sroa_pass()
            passes.add_simplify_cfg_pass()
            passes.run(module, _pass_builder())
        self._engine = llvm.create_mcjit_compiler(module, machine)
        self._engine.finalize_object()

    def address(self, name: str) -> int:
        address: int = self._engine.get_function_address(name)
        assert address, name
        return address


@cache
def _host() -> tuple[llvm.Target, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = llvm.get_host_cpu_features().flatten()
    return llvm.Target.from_default_triple(), llvm.get_host_cpu_name(), features


def _pass_builder() -> llvm.PassBuilder:
    machine = _host()[0].create_target_machine()
    return llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options())


def zeros(kind: Kind, count: int) -> memoryview:
    """An aligned array that takes memory only where it is touched."""
    return memoryview(_block(max(count, 1) * struct.calcsize(kind))).cast(kind)


def int64s(values: list[int]) -> memoryview:
    return memoryview(array("q", values))


class Growing:
    """An array that can be made longer. That ends the life of its earlier `view`."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._block = _block(mmap.PAGESIZE)
        self.view = memoryview(self._block).cast(kind)

    def reserve(self, count: int) -> None:
        if count <= len(self.view):
            return
        size = count * self.view.itemsize
        size += -size % _HUGE_PAGE if size > _HUGE_PAGE else 0
        self.view.release()
        try:
            if sys.platform == "linux":  # which moves the pages and does not copy them
                self._block.resize(size)
                _ask_for_huge_pages(self._block)
            else:
                old, self._block = self._block, _block(size)
                self._block.write(old)
        finally:
            self.view = memoryview(self._block).cast(self._kind)


def _block(size: int) -> mmap.mmap:
    private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
    block = mmap.mmap(-1, size, **private)
    _ask_for_huge_pages(block)
    return block


def _ask_for_huge_pages(block: mmap.mmap) -> None:
    if len(block) >= _HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):  # not every kernel has them
            block.madvise(mmap.MADV_HUGEPAGE)


def pointer(memory: memoryview) -> "ctypes.Array[ctypes.c_char]":
    """Something to pass to compiled code, which keeps the array alive."""
    return (ctypes.c_char * 0).from_buffer(memory)
