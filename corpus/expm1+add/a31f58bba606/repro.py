# expm1+add raises ValueError (integers, scalar add other)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x0):
    t0 = paddle.expm1(x0)
    t1 = t0 + 1
    return (t1,)

paddle.set_device('cpu')
print('expected: [2.7182817]')
print('actual, when found: ValueError: InvalidArgumentError: The type of data we are trying to retrieve (int32) does not match the type of data (float32) currently contained in the container.', flush=True)
x0 = paddle.to_tensor(np.array([1], 'int32'))
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x0)
print('actual:', result[0].numpy())
