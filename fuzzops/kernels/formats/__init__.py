"""Kernels that no decorator marks: KernelBench's, FlashInfer-Bench's, and those given to `fuzzops.check`.

Each holds code, so it is read only in the server of a target that names it. A format gives a module with one
marked kernel, and the `Origin` from which a reproducer makes that kernel and its reference again.
"""
