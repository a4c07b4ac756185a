# cosine_embedding_loss gives a wrong gradient for x
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 3.0, -3.0, -4.0]], 'float32')).detach()
x.stop_gradient = False
other = paddle.to_tensor(np.array([[-0.00014, -0.00017, -0.0001, -9e-05]], 'float32'))
target = paddle.to_tensor(np.array([1.0], 'float32'))
result = F.cosine_embedding_loss(x, other, target, 0.0, 'none')
upstream = paddle.to_tensor(np.array([1.0], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 4)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[0.09188451353932629, 0.11190822272315148, 0.06493671011890748, 0.058199762838014577]])
bound = np.array([[3.08e-07, 4.13e-07, 2.7e-07, 2.71e-07]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
