"""Saves ResNet-50 with random weights as a Paddle inference model, and examines it.

python examples/resnet50.py [OPTION OF `fuzzops model`]...
"""

import subprocess
import sys

import paddle
from paddle.static import InputSpec
from paddle.vision.models import resnet50

PREFIX = "resnet50/model"

if __name__ == "__main__":
    paddle.seed(0)
    network = resnet50(pretrained=False)
    network.eval()
    paddle.jit.save(network, PREFIX, input_spec=[InputSpec([None, 3, 224, 224], "float32", "image")])
    sys.exit(subprocess.call([sys.executable, "-m", "fuzzops", "model", PREFIX, *sys.argv[1:]]))
