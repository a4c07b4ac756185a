# index_select gives a result of the wrong shape (an empty tensor)
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def program(x, index):
    return (paddle.gather(x, index, 1),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.zeros((1, 0), 'float32'))
index = paddle.to_tensor(np.zeros((0,), 'int64'))
compiled = paddle.jit.to_static(program, full_graph=True)
result = compiled(x, index)
actual = (str(result[0].dtype).removeprefix('paddle.'), tuple(result[0].shape))
expected = ('float32', (1, 0))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
