# masked_select+reshape raises InternalError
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

def program(x0, x1):
    t0 = tf.boolean_mask(x0, x1)
    t1 = tf.reshape(t0, tf.constant((1,), tf.int64))
    return (t1,)

use_device('cpu')
print('expected: [1.0]')
print('actual, when found: InternalError: during context [Unknown]: RET_CHECK failure (external/xla/xla/service/hlo_verifier.cc:1619) dynamic_reshape->operand(i)->shape().element_type() == S32', flush=True)
x0 = tf.constant(np.array([1.0], 'float32'))
x1 = tf.constant(np.array([True], 'bool'))
compiled = Function(program, [x0, x1], [{}, {}], (), False, jit_compile=True)
result = compiled(x0, x1)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
