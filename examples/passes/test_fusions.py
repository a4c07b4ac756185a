"""Tests of passes, as their authors write them: `pytest examples/passes`."""

import paddle
import torch
from fx_fusions import fuse_addmm

import fuzzops


def test_a_product_and_its_bias_become_addmm():
    def dense(x, weight, bias):
        return torch.add(torch.matmul(x, weight), bias).relu()

    inputs = [torch.randn(2, 3), torch.randn(3, 4), torch.randn(4)]
    fuzzops.check_pass(fuse_addmm, dense, inputs, ops={"addmm": 1, "matmul": 0})


def test_a_batch_norm_is_folded_into_its_convolution():
    block = paddle.nn.Sequential(paddle.nn.Conv2D(3, 4, 3, bias_attr=False), paddle.nn.BatchNorm2D(4))
    # A new batch norm is close to the identity, which would hide a wrong fold.
    for weight in block.parameters():
        weight.set_value(paddle.rand(weight.shape) + 0.5)
    block.eval()
    inputs = [paddle.randn([2, 3, 8, 8])]
    fuzzops.check_pass("conv2d_bn_fuse_pass", block, inputs, ops={"pd_op.conv2d": 1, "pd_op.batch_norm_": 0})
