# eig dies of an invalid memory access (8+ elements, infinity)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import contextlib
import io
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
for _repetition in range(100):
    _printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(_printed):
            signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
            print('expected: any result, or an exception')
            print('actual, when found: the process ends with SIGSEGV', flush=True)
            x = paddle.to_tensor(np.array([[1.0, 1.0, 1.0], [1.0, np.inf, 1.0], [1.0, 1.0, 1.0]], 'float32'))
            try:
                result = paddle.linalg.eig(x)
                print('actual:', repr(result))
            except Exception as error:
                print('actual:', repr(error))
    except SystemExit as _exit:
        if _exit.code:
            print(f'in call {_repetition + 1}:', _printed.getvalue(), sep='\n', end='')
            raise
