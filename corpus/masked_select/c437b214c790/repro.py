# masked_select raises RuntimeError (broadcasting, decompositions=core)
# Found by fuzzops on torch/export 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

class Model(torch.nn.Module):

    def __init__(self, program, weights, held_as):
        super().__init__()
        self.program, self.stored = (program, sorted(weights))
        for place, tensor in weights.items():
            if held_as == 'parameter':
                tensor = torch.nn.Parameter(tensor, requires_grad=False)
            elif held_as == 'buffer':
                tensor = torch.nn.Buffer(tensor)
            setattr(self, f'weight{place}', tensor)

    def forward(self, fed):
        inputs = list(fed)
        for place in self.stored:
            inputs.insert(place, getattr(self, f'weight{place}'))
        return self.program(*inputs)

def without_weights(items, stored):
    return [each for place, each in enumerate(items) if place not in stored]

def export(program, inputs, stored, held_as, **options):
    model = Model(program, {place: inputs[place] for place in stored}, held_as)
    return torch.export.export(model, (without_weights(inputs, stored),), **options)

def as_function(exported, stored):
    module = exported.module()
    return lambda *inputs: module(without_weights(inputs, stored))

def program(x, mask):
    return (torch.masked_select(x, mask),)

print('expected: [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]')
print("actual, when found: RuntimeError: Runtime assertion failed for expression u0 <= 4 on node 'le_1'", flush=True)
x = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
mask = torch.from_numpy(np.array([[[True]], [[True]]], 'bool'))
compiled = as_function(export(program, [x, mask], (), 'parameter', strict=False).run_decompositions(None), ())
result = compiled(x, mask)
print('actual:', result[0].numpy(force=True))
