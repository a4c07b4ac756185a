# matrix_exp raises ValueError in backward
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x):
    return (paddle.linalg.matrix_exp(x),)

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) The variable middle_1 should exist (at /paddle/paddle/fluid/framework/new_executor/pir_adaptor/pir_adaptor_util.cc:811)', flush=True)
x = paddle.to_tensor(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32')).detach()
x.stop_gradient = False
upstream = paddle.to_tensor(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x)
gradients = paddle.grad([result[0].clone()], [x], [upstream], allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
