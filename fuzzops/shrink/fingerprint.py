"""Tells whether two candidates are the same case, or the same but for their values."""

import hashlib

from fuzzops.core.case import Case


def structure(case: Case) -> tuple[object, ...]:
    """The program and the types of its inputs, which is what a compiler sees."""
    tensors = [
        (tensor.dtype, tensor.shape, tensor.strides, tensor.offset, tensor.requires_grad, tensor.lazy)
        for tensor in case.tensors.values()
    ]
    return case.calls, case.outputs, case.compile_options, tensors


def fingerprint(case: Case, with_values: bool = True) -> bytes:
    digest = hashlib.sha256(repr((structure(case), case.upstream, case.probe, case.guard)).encode())
    if with_values:
        for tensor in case.tensors.values():
            digest.update(tensor.values.tobytes())
    return digest.digest()
