"""`fuzzops.record`. It needs only the standard library and torch, so it runs wherever a model does."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager


@contextmanager
def record(path: str | os.PathLike[str]) -> Iterator[None]:
    """Write the distinct ATen calls of this block to `path`, for `fuzzops run --workload`.

        with fuzzops.record("calls.jsonl"):
            model(ids, labels=ids).loss.backward()
            optimizer.step()

    Of a tensor it stores the shape, strides and dtype, and the powers of two around its values. A call is
    written before it is made, so a crash keeps the calls up to the one that crashed.
    """
    from fuzzops.runners.torch_recording import Recording

    with closing(Recording(os.path.abspath(path))) as recording, recording:
        yield
