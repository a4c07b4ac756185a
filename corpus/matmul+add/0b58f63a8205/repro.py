# matmul+add gives a wrong secondary result
# Found by fuzzops on paddle/to_static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def input_spec(tensor, dynamic_axes):
    shape = [None if axis in dynamic_axes else size for axis, size in enumerate(tensor.shape)]
    return paddle.static.InputSpec(shape, tensor.dtype, stop_gradient=tensor.stop_gradient)

class WithParameters:

    def __init__(self, program, inputs, stored, dynamic):
        self.weights = weights = {place: paddle.nn.Parameter(inputs[place].detach().clone(), not inputs[place].stop_gradient) for place in stored}
        positions = range(len(inputs))
        self.fed = fed = [place for place in positions if place not in stored]

        def forward(tensors):
            return program(*[weights[i] if i in weights else tensors[fed.index(i)] for i in positions])
        specs = [input_spec(inputs[place], dynamic[place]) for place in fed]
        self.forward = paddle.jit.to_static(forward, [specs], full_graph=True)

    def __call__(self, *inputs):
        for place, weight in self.weights.items():
            weight.set_value(inputs[place].numpy())
        return self.forward([inputs[place] for place in self.fed])

def program(x0, x1, x2):
    t0 = paddle.matmul(x0, x1, False, False)
    t1 = paddle.add(t0, x2)
    return (t1, t0)

paddle.set_device('cpu')
x0 = paddle.to_tensor(np.array([1.0], 'float32')).detach()
x0.stop_gradient = False
x1 = paddle.to_tensor(np.array([1.0], 'float32'))
x2 = paddle.to_tensor(np.array([1.0], 'float32'))
compiled = WithParameters(program, [x0, x1, x2], (), [{}, {}, {}]) if () else paddle.jit.to_static(program, full_graph=True)
result = compiled(x0, x1, x2)
actual = result[1].numpy()
expected = np.array(1.0)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
