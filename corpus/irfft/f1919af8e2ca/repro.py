# irfft gives a result that varies (an empty tensor, complex numbers, n)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.signal.irfft(x, [1]),)

tf.config.set_visible_devices([], 'GPU')
first = None
for attempt in range(300):
    x = tf.constant(np.zeros((0,), 'complex64'))
    result = gradients = None
    for size in [1]:
        junk = tf.constant(np.full(size, attempt + 0.3, 'float32'))
        np.asarray([junk + junk for _ in range(4)][-1].numpy(), 'float32')
    result = program(x)
    actual = np.asarray(result[0].numpy(), 'float32').copy()
    first = actual if first is None else first
    if not np.array_equal(actual, first, equal_nan=True):
        print('expected, as before:', first)
        print('actual:', actual)
        raise SystemExit(1)
