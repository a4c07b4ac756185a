# tril dies of an invalid memory access (8+ elements, out= a transposed view, rank 7+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import contextlib
import io
import signal
import numpy as np
import torch

for _repetition in range(100):
    _printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(_printed):
            signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
            print('expected: a float32 tensor of shape (2, 1, 1, 1, 1, 66, 1, 1)')
            print('actual, when found: the process ends with SIGABRT', flush=True)
            x = torch.from_numpy(np.full((2, 1, 1, 1, 1, 66, 1, 1), 1.0, 'float32'))
            storage = torch.from_numpy(np.full((132,), 7.0, 'float32'))
            out = storage.as_strided((2, 1, 1, 1, 1, 66, 1, 1), (1, 2, 2, 2, 2, 2, 132, 132), 0)
            torch.tril(x, 0, out=out)
            print('actual:', out.numpy(force=True))
    except SystemExit as _exit:
        if _exit.code:
            print(f'in call {_repetition + 1}:', _printed.getvalue(), sep='\n', end='')
            raise
