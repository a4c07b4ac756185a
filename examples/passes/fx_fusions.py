"""A torch.fx pass: `fuzzops run --target torch/passes --pass examples/passes/fx_fusions.py::fuse_addmm`."""

import torch


def _is_matrix_product(node):
    is_call = isinstance(node, torch.fx.Node) and node.target in (torch.matmul, torch.mm)
    return is_call and all(len(operand.meta["tensor_meta"].shape) == 2 for operand in node.args)


def _may_write(node):
    name = getattr(node.target, "__name__", node.target)
    return node.op.startswith("call") and (name.endswith("_") or {"out", "inplace"} & set(node.kwargs))


def fuse_addmm(module):
    """add(matmul(x, weight), bias) becomes addmm(bias, x, weight)."""
    graph = module.graph
    # The product moves down to the sum, and must not pass a write to its operands on the way.
    if any(map(_may_write, graph.nodes)):
        return module
    for node in graph.find_nodes(op="call_function", target=torch.add):
        product, bias = node.args
        if not _is_matrix_product(product) or not isinstance(bias, torch.fx.Node):
            continue
        before, added, after = (operand.meta["tensor_meta"] for operand in (product, bias, node))
        # addmm neither promotes dtypes nor broadcasts the product.
        fits = before.dtype == added.dtype and before.dtype.is_floating_point and before.shape == after.shape
        if fits and len(product.users) == 1 and bias is not product and node.kwargs.get("alpha", 1) == 1:
            node.target, node.args, node.kwargs = torch.addmm, (bias, *product.args), {}
            graph.erase_node(product)
    return module
