# transpose+exp_ raises ValueError
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x0):
    t0 = paddle.transpose(x0, 0, 0)
    t0 = t0.exp_()
    return (t0,)

paddle.set_device('cpu')
print('expected: [2.7182817]')
print("actual, when found: ValueError: Sorry about what's happened. In to_static mode, exp_'s output variable is a viewed Tensor in dygraph. This will result in inconsistent calculation behavior between dynamic and static graphs. You must find the location of the strided API be called, and call paddle.assign() before inplace ", flush=True)
x0 = paddle.to_tensor(np.array([1.0], 'float32'))
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x0)
print('actual:', result[0].numpy())
