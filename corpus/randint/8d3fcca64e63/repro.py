# randint gives another draw for the same seed (dtype: int64, dtype: integers)
# Found by fuzzops on oneflow/graph 0.9.0. Exits with 0 once the bug is gone.
import os
import numpy as np
import oneflow as flow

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
        inputs = tuple((tensor.requires_grad_(False) for tensor in inputs))
        given = [tensor if place in self.as_is else tensor.contiguous() for place, tensor in enumerate(inputs)]
        return self(*(tensor for place, tensor in enumerate(given) if place not in self.stored))

def program():
    return (flow.randint(1, 4, (), dtype=flow.int64, device='cpu'),)

compiled = Graph(program, [], (), [], [], 0).run
draws = []
for seed in [637056288, 637056288]:
    flow.manual_seed(seed)
    for _ in range(1):
        result = compiled()
        draws.append(np.array(result[0].detach().numpy()))
draws = np.array(draws)
again = draws[1:]
hits = (again != draws[:1]) & ~(np.isnan(again) & np.isnan(draws[:1]))
count = hits.sum()
actual, expected = count, (0, 0)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
