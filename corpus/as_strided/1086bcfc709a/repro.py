# as_strided raises RuntimeError in backward
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: gradients')
print('actual, when found: RuntimeError: Error:  Reshape infer ERROR! in op_name: reshape1 input shape is : (0,) , output shape is : (1,1) , output logical shape is (1,1) , and reshape shape conf is : (1,1) op_loc:', flush=True)
x = flow.tensor(np.array([[1.0]], 'float32'), device='cpu').requires_grad_()
result = flow.as_strided(x.flatten().clone(), (0,), (0,), 0)
upstream = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
gradients = (result.requires_grad and result.backward(upstream), [leaf.grad for leaf in [x]])[1]
print('actual:', [None if g is None else g.detach().numpy() for g in gradients])
