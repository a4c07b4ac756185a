# index_select gives a result of the wrong shape (an empty tensor)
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

def program(x, index):
    return (paddle.gather(x, index, 1),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.zeros((1, 0), 'float32'))
index = paddle.to_tensor(np.zeros((0,), 'int64'))
compiled = WithParameters(program, [x, index], (), [{}, {}]) if () else paddle.jit.to_static(program, full_graph=True)
result = compiled(x, index)
actual = (str(result[0].dtype).removeprefix('paddle.'), tuple(result[0].shape))
expected = ('float32', (1, 0))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
