# gaussian accepts an invalid range (negative values, std)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import paddle

paddle.set_device('cpu')
print('expected: an exception: a deviation is negative')
try:
    result = paddle.tensor.random.gaussian([], 0.0, -1.0, dtype='float32')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
