# amax gives a wrong result (NaN)
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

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

def program(x):
    return (tf.math.reduce_max(x, None, False),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0, np.nan], 'float32'))
compiled = Function(program, [x], [{}], (), False, jit_compile=True)
result = compiled(x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array(np.nan)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
