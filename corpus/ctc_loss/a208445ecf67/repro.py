# ctc_loss gives a wrong result (large values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, targets, input_lengths, target_lengths):
    return (tf.nn.ctc_loss(tf.RaggedTensor.from_tensor(tf.cast(targets, tf.int32), target_lengths).to_sparse(), x, None, tf.cast(input_lengths, tf.int32), blank_index=0),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([[[100.0, 1.0]]], 'float32'))
targets = tf.constant(np.array([[1]], 'int64'))
input_lengths = tf.constant(np.array([1], 'int64'))
target_lengths = tf.constant(np.array([1], 'int64'))
result = program(x, targets, input_lengths, target_lengths)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([99.0])
bound = np.array([0.000109])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
