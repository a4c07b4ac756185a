# ctc_loss raises InvalidArgumentError
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, targets, input_lengths, target_lengths):
    return (tf.nn.ctc_loss(tf.RaggedTensor.from_tensor(tf.cast(targets, tf.int32), target_lengths).to_sparse(), x, None, tf.cast(input_lengths, tf.int32), blank_index=0),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [-0.0]')
print('actual, when found: InvalidArgumentError: Labels length is zero in batch 0', flush=True)
x = tf.constant(np.array([[[1.0]]], 'float32'))
targets = tf.constant(np.array([[0]], 'int64'))
input_lengths = tf.constant(np.array([0], 'int64'))
target_lengths = tf.constant(np.array([0], 'int64'))
result = program(x, targets, input_lengths, target_lengths)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
