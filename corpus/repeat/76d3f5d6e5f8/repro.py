# repeat dies with SIGABRT (a 0-d tensor)
# Found by fuzzops on oneflow/graph 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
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

def program(x):
    return (flow.repeat(x, ()),)

print('expected: 1.0')
print('actual, when found: the process ends with SIGABRT: Check failed: num_dst_dims > 0 (0 vs. 0) num_dst_dims must greater than 0', flush=True)
x = flow.tensor(np.array(1.0, 'float32'), device='cpu')
compiled = Graph(program, [x], (), [], [], 0).run
result = compiled(x)
print('actual:', result[0].detach().numpy())
