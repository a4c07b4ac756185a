# cross_entropy raises ValueError (8+ elements, probabilities, small values, weight)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [[2.8332133]]')
print('actual, when found: ValueError: (InvalidArgument) In operator matmul, the [2] dimension of Input(X) must be equal to the [0] dimension of Input(Y). But receiving the [2]dimension of Input(X) is [1], and the [0] dimension of Input(Y) is [17].', flush=True)
x = paddle.to_tensor(np.full((1, 17, 1), 1.0, 'float32'))
probabilities = paddle.to_tensor(np.array([[[0.015122729], [0.017792271], [0.019142492], [0.062520735], [0.096831895], [0.035615563], [0.06823272], [0.009574467], [0.10569882], [0.11285581], [0.032174066], [0.053800255], [0.093938], [0.087793395], [0.09619234], [0.026829727], [0.06588472]]], 'float32'))
weight = paddle.to_tensor(np.full((17,), 1.0, 'float32'))
result = F.cross_entropy(x, probabilities, weight, -100, 'none', axis=1, label_smoothing=0.0, soft_label=True).squeeze(1)
print('actual:', result.numpy())
