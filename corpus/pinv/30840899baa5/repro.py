# pinv gives a wrong gradient for x (8+ elements, negative values, small values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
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

def taped(program, inputs, wanted, seeded, upstreams):
    leaves = [inputs[place] for place in wanted]
    with tf.GradientTape() as tape:
        tape.watch(leaves)
        results = program(*inputs)
        targets = [tf.identity(results[place]) for place in seeded]
    gradients = tape.gradient(targets, leaves, list(upstreams))
    return [None if each is None else tf.convert_to_tensor(each) for each in gradients]

def program(x):
    return (tf.linalg.pinv(x, None),)

use_device('cpu')
x = tf.constant(np.array([[-0.14970894, -0.08888011, -0.14020865, -0.0007121051, -0.15305528, 0.12980384, -0.0943492, -0.22248109, 0.16028686, -0.21281058, 0.11544117, 0.12465451, -0.0035487912, -0.09095394, 0.16589461, 0.08306072, -0.022234373, 0.039219316, -0.008395515, -0.120810255, -0.13815114, 0.12797241, 0.13062906, 0.057977866, -0.30869207, 0.14751749, -0.09575765, -0.31492025, 0.07193259, 0.33237576, 0.28780457], [-0.071780406, -0.06381655, -0.09228512, 0.14039072, 0.5192615, -0.07400619, -0.09600224, 0.10713313, 0.22705524, -0.08538414, 0.019666797, 0.3385762, 0.17280018, -0.12995718, -0.052640244, 0.0011366532, 0.3119046, 0.18200037, -0.039879046, -0.15165845, -0.17499648, 0.24977896, 0.22415763, -0.10416433, -0.03116857, -0.097105645, -0.08079294, 0.041712347, -0.21534353, 0.055961687, -0.20966372], [-0.027616208, -0.13240774, 0.13307285, -0.14505751, 0.14042573, 0.0012129068, 0.12518969, -0.13788663, 0.14751568, 0.31167856, -0.15533507, 0.07912439, -0.1466277, -0.009787289, 0.2598036, 0.014217668, -0.23499535, 0.006120977, -0.115623474, 0.03502437, -0.1364197, 0.12655799, -0.11878654, 0.02062971, -0.08865213, 0.37863976, -0.41096535, 0.34141904, 0.1292428, 0.025114449, -0.2633976], [0.08656616, 0.20612098, -0.22982629, 0.009124909, 0.1293154, -0.14861244, -0.23507927, -0.2875569, -0.17271428, 0.1100119, -0.06928231, -0.1249256, -0.06034662, -0.13099219, 0.011571578, 0.26294938, -0.06622925, -0.013142793, 0.07524176, 0.05031697, -0.21345161, 0.184269, -0.260812, -0.32533556, -0.010118692, -0.21585912, -0.17219354, -0.2615022, 0.32188454, -0.005920786, 0.0044189426]], 'float32'))
result = program(x)
upstream = tf.constant(np.full((31, 4), 1.0, 'float32'))
gradients = taped(program, [x], (0,), (0,), [upstream])
actual = np.zeros((4, 31)) if gradients[0] is None else np.asarray(gradients[0].numpy(), 'float32')
actual = actual.reshape(-1)[[0, 1, 2, 3, 4, 5, 6, 7]]
expected = np.array([1.3096623001381913, 1.5524810053732965, 0.7147576933194741, 1.0400226430185489, 0.9098403254206701, 0.9253369679425398, 0.7185284709349117, 0.4558692770156171])
bound = np.array([0.0027, 0.0027, 0.0027, 0.0027, 0.0027, 0.0027, 0.0027, 0.0027])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
