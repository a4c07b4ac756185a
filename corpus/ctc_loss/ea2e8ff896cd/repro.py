# ctc_loss gives a wrong result
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[[0.5]]], 'float32'), device='cpu')
targets = flow.tensor(np.array([[0]], 'int64'), device='cpu')
input_lengths = flow.tensor(np.array([1], 'int64'), device='cpu')
target_lengths = flow.tensor(np.array([0], 'int64'), device='cpu')
result = flow.nn.CTCLoss(0, 'none', False)(F.log_softmax(x, 2), targets, input_lengths, target_lengths)
actual = result.detach().numpy()
expected = np.array([-0.0])
bound = np.array([1.2e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
