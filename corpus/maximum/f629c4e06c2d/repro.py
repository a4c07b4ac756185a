# maximum raises Exception in backward (negative values)
# Found by fuzzops on oneflow/graph 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import functools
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

def with_gradients(program, wanted, seeded, *settings):

    def gradients(*given):
        inputs, upstreams = (given[:-len(seeded)], given[-len(seeded):])
        leaves = [inputs[place].requires_grad_() for place in wanted]
        results = program(*inputs)
        loss = flow.zeros((), dtype=flow.float64, device=leaves[0].device).requires_grad_()
        for place, upstream in zip(seeded, upstreams, strict=True):
            loss = loss + (results[place].double() * upstream.squeeze(0).double()).sum()
        loss.clone().backward()
        return [leaf.grad for leaf in leaves]
    training, idle = (Graph(gradients, *settings), flow.nn.Linear(1, 1))
    training.idle = idle
    training.add_optimizer(flow.optim.SGD(idle.parameters(), lr=0))
    compiled = functools.partial(Graph(program, *settings).run)
    vars(compiled).update(gradients=training.run)
    return compiled

def program(x, other):
    return (flow.maximum(x, other),)

print('expected: gradients')
print('actual, when found: Exception: The sbp sign is ERROR because of the split axis >= shape num axes. In op: [model-broadcast_like-12] ibn: (x_0) the split axis is = 0 . And the logical_shape = (). This Op debug str = {op_type_name = broadcast_like,  ibn:(x_0) lbn:(_Graph_0_input.0.0_2/out) logical_shape = (),  ibn:(like_0', flush=True)
x = flow.tensor(np.array(-0.35689518, 'float32'), device='cpu').requires_grad_()
other = flow.tensor(np.array([[-0.51734513], [1.2321293]], 'float32'), device='cpu')
compiled = with_gradients(program, (0,), (0,), [x, other], (), [], [], 0)
result = compiled(x, other)
upstream = flow.tensor(np.array([[-2.0], [2.0]], 'float32'), device='cpu')
gradients = compiled.gradients(*[x, other], *(each.unsqueeze(0) for each in [upstream]))
print('actual:', [None if g is None else g.detach().numpy() for g in gradients])
