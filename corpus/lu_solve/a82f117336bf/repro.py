# lu_solve accepts an invalid index (int32 indices, negative indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import contextlib
import io
import numpy as np
import paddle

paddle.set_device('cpu')
for _repetition in range(100):
    _printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(_printed):
            x = paddle.to_tensor(np.array([[1.0]], 'float32'))
            pivots = paddle.to_tensor(np.array([-9], 'int32'))
            other = paddle.to_tensor(np.array([[1.0]], 'float32'))
            print('expected: an exception: a pivot is out of range')
            try:
                result = paddle.linalg.lu_solve(other, x, pivots, 'N')
                print('actual:', repr(result))
            except Exception as error:
                print('actual:', repr(error))
            else:
                raise SystemExit(1)
    except SystemExit as _exit:
        if _exit.code:
            print(f'in call {_repetition + 1}:', _printed.getvalue(), sep='\n', end='')
            raise
