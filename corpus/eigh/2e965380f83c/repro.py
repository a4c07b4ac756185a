# eigh gives a wrong result (float64)
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def use_device(device):
    if device == 'cpu':
        tf.config.set_visible_devices([], 'GPU')
        return
    kind, _, number = device.partition(':')
    gpus = tf.config.list_physical_devices('GPU')
    if kind != 'cuda' or int(number or 0) >= len(gpus):
        raise ValueError(f'TensorFlow has no device {device}')
    gpu = gpus[int(number or 0)]
    tf.config.set_visible_devices([gpu], 'GPU')
    tf.config.experimental.set_memory_growth(gpu, True)
    tf.config.experimental.enable_tensor_float_32_execution(False)
    tf.config.set_soft_device_placement(False)
    tf.device('/GPU:0').__enter__()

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
    return tuple(tf.linalg.eigh(x))

use_device('cpu')
x = tf.constant(np.array([[10.0, 1.0, 1.0, 1.0], [2.0, 0.5, 1.0, 1.0], [0.5, 0.5, 0.1, 1.0], [10.0, 1.0, 1.0, 10.0]], 'float64'))
compiled = Function(program, [x], [{}], (), False, jit_compile=True)
result = compiled(x)
actual = np.asarray(result[0].numpy(), 'float64')
expected = np.array([-0.8758175759076531, 0.3274718697197872, 0.8592502416148268, 20.28909546457304])
bound = np.array([6.8e-13, 6.8e-13, 6.8e-13, 6.8e-13])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
