# embedding gives a wrong result (max_norm, small values)
# Found by fuzzops on oneflow/graph 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F
import os

_MLIR = ('ENABLE_ROUND_TRIP', 'FUSE_FORWARD_OPS', 'ENABLE_INFERENCE_OPTIMIZATION')
class Model(flow.nn.Module):

    def __init__(self, program, weights):
        super().__init__()
        self.program, self.stored = (program, sorted(weights))
        for place, tensor in weights.items():
            setattr(self, f'weight{place}', flow.nn.Parameter(tensor.contiguous().clone(), requires_grad=False))

    def forward(self, *fed):
        inputs = list(fed)
        for place in self.stored:
            inputs.insert(place, getattr(self, f'weight{place}'))
        return self.program(*inputs)

class Graph(flow.nn.Graph):

    def __init__(self, program, inputs, stored, as_is, switches, mlir):
        super().__init__()
        self.model = Model(program, {place: inputs[place] for place in stored}).eval()
        self.stored, self.as_is, self.mlir = (stored, as_is, mlir)
        for name in switches:
            getattr(self.config, name)(True)

    def build(self, *fed):
        for level, name in enumerate(_MLIR):
            os.environ.pop(f'ONEFLOW_MLIR_{name}', None)
            if level < self.mlir:
                os.environ[f'ONEFLOW_MLIR_{name}'] = '1'
        return self.model(*fed)

    def run(self, *inputs):
        inputs = tuple((each.requires_grad_(False) for each in inputs))
        given = [each if place in self.as_is else each.contiguous() for place, each in enumerate(inputs)]
        return self(*(each for place, each in enumerate(given) if place not in self.stored))

def program(x, weight):
    return (F.embedding(x, weight.clone(), None, 0.1, 2.0, False),)

x = flow.tensor(np.array([0], 'int64'), device='cpu')
weight = flow.tensor(np.array([[0.01]], 'float32'), device='cpu')
compiled = Graph(program, [x, weight], (), [], [], 0).run
result = compiled(x, weight)
actual = result[0].detach().numpy()
expected = np.array([[0.009999999776482582]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
