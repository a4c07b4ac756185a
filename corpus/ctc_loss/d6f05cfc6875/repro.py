# ctc_loss raises TypeError (float64)
# Found by fuzzops on tensorflow/function 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x, targets, input_lengths, target_lengths):
    return (tf.nn.ctc_loss(tf.RaggedTensor.from_tensor(tf.cast(targets, tf.int32), target_lengths).to_sparse(), x, None, tf.cast(input_lengths, tf.int32), blank_index=0),)

tf.config.set_visible_devices([], 'GPU')
print('expected: [0.6931471805599453]')
print("actual, when found: TypeError: Input 'inputs' of 'CTCLossV2' Op has type float64 that does not match expected type of float32.", flush=True)
x = tf.constant(np.array([[[1.0, 1.0]]], 'float64'))
targets = tf.constant(np.array([[1]], 'int64'))
input_lengths = tf.constant(np.array([1], 'int64'))
target_lengths = tf.constant(np.array([1], 'int64'))
tf.config.optimizer.set_experimental_options({'min_graph_nodes': -1})
@tf.function(jit_compile=False, autograph=False)
def compiled(x, targets, input_lengths, target_lengths):
    return program(x, targets, input_lengths, target_lengths)
result = compiled(x, targets, input_lengths, target_lengths)
print('actual:', np.asarray(result[0].numpy(), 'float64'))
