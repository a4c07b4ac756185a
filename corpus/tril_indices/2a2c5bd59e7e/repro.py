# tril_indices gives a result of the wrong shape (offset, zero row)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import paddle

paddle.set_device('cpu')
result = paddle.tril_indices(0, 1, 1, 'int64')
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('int64', (2, 0))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
