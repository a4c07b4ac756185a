# linear gives a wrong result (an empty tensor, bias), after remapping
# Found by fuzzops on tensorflow/function 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def grappler(without, passes):
    return {'min_graph_nodes': -1, **{name: name not in without for name in passes}}

class Function:

    def __init__(self, program, inputs, dynamic, stored, as_variables, jit_compile=False, optimisers=None):
        self.program, self.jit_compile, self.optimisers = (program, jit_compile, optimisers)
        self.weights = {i: tf.Variable(inputs[i]) if as_variables else inputs[i].numpy() for i in stored}
        self.signature = [tf.TensorSpec([None if axis in axes else n for axis, n in enumerate(x.shape)], x.dtype) for x, axes in zip(inputs, dynamic, strict=True)]
        self.forward = self.traced(lambda inputs: program(*self.with_weights(inputs)), self.signature)
        self.backward = None

    def with_weights(self, inputs):
        return [tf.convert_to_tensor(self.weights.get(i, x)) for i, x in enumerate(inputs)]

    def traced(self, function, *signature):
        options = {'input_signature': signature, 'jit_compile': self.jit_compile, 'autograph': False}
        return tf.function(function, **options).get_concrete_function()

    def run(self, function, *arguments):
        if self.optimisers:
            tf.config.optimizer.set_experimental_options(self.optimisers)
        return function(*map(list, arguments))

    def __call__(self, *inputs):
        return self.run(self.forward, inputs)

def program(x, weight, bias):
    return (tf.nn.bias_add(tf.linalg.matmul(x, weight, transpose_b=True), bias),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.zeros((1, 0), 'float32'))
weight = tf.constant(np.zeros((1, 0), 'float32'))
bias = tf.constant(np.array([1.0], 'float32'))
compiled = Function(program, [x, weight, bias], [{}, {}, {}], (), False, optimisers=grappler((), ('function_optimization', 'constant_folding', 'shape_optimization', 'arithmetic_optimization', 'layout_optimizer', 'remapping', 'loop_optimization', 'dependency_optimization')))
result = compiled(x, weight, bias)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([[1.0]])
bound = np.array([[3.8e-07]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
