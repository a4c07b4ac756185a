# ctc_loss gives a wrong gradient for x (float64, reduction=mean)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[[1.0, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 100.0]]], 'float64'), device='cpu').requires_grad_()
targets = flow.tensor(np.array([[0], [1]], 'int64'), device='cpu')
input_lengths = flow.tensor(np.array([0, 2], 'int64'), device='cpu')
target_lengths = flow.tensor(np.array([0, 1], 'int64'), device='cpu')
result = flow.nn.CTCLoss(0, 'mean', False)(F.log_softmax(x, 2), targets, input_lengths, target_lengths)
upstream = flow.tensor(np.array(1.0, 'float64'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
actual = np.zeros((2, 2, 2)) if gradients[0] is None else gradients[0].detach().numpy()
actual = actual.reshape(-1)[[6]]
expected = np.array([2.5280537315261214e-44])
bound = np.array([2.29e-56])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
