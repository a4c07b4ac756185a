# ctc_loss gives a wrong result (blank, float64)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, targets, input_lengths, target_lengths):
    return (tf.nn.ctc_loss(tf.RaggedTensor.from_tensor(tf.cast(targets, tf.int32), target_lengths).to_sparse(), x, None, tf.cast(input_lengths, tf.int32), blank_index=1),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.full((4, 4, 4), 1.0, 'float64'))
targets = np.full((4, 4), 0, 'int64')
targets.flat[[13]] = [3]
targets = tf.constant(targets)
input_lengths = tf.constant(np.array([4, 4, 4, 4], 'int64'))
target_lengths = tf.constant(np.array([4, 4, 4, 3], 'int64'))
result = program(x, targets, input_lengths, target_lengths)
actual = np.asarray(result[0].numpy(), 'float64')
expected = np.array([np.inf, np.inf, np.inf, 3.5992672954242493])
bound = np.array([0.0, 0.0, 0.0, 2.9e-14])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
