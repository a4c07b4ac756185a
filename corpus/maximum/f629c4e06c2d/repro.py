# maximum raises Exception in backward (negative values)
# Found by fuzzops on oneflow/graph 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

def program(x, other):
    return (flow.maximum(x, other),)

print('expected: gradients')
print('actual, when found: Exception: The sbp sign is ERROR because of the split axis >= shape num axes. In op: [model-broadcast_like-12] ibn: (x_0) the split axis is = 0 . And the logical_shape = (). This Op debug str = {op_type_name = broadcast_like,  ibn:(x_0) lbn:(_Graph_0_input.0.0_2/out) logical_shape = (),  ibn:(like_0', flush=True)
x = flow.tensor(np.array(-0.35689518, 'float32'), device='cpu').requires_grad_()
other = flow.tensor(np.array([[-0.51734513], [1.2321293]], 'float32'), device='cpu')
upstream = flow.tensor(np.array([[-2.0], [2.0]], 'float32'), device='cpu')
class Model(flow.nn.Module):
    def forward(self, x, other, upstream):
        leaves = [leaf.requires_grad_() for leaf in [x]]
        result = program(x, other)
        loss = flow.zeros((), dtype=flow.float64, device='cpu').requires_grad_()
        loss = loss + (result[0].double() * upstream.squeeze(0).double()).sum()
        loss.clone().backward()
        return [leaf.grad for leaf in leaves]
class Graph(flow.nn.Graph):
    def build(self, *inputs):
        return self.model(*inputs)
graph, model = Graph(), Model()
graph.model = model.eval()
graph.idle = idle = flow.nn.Linear(1, 1)  # Only a graph with an optimiser has a backward.
graph.add_optimizer(flow.optim.SGD(idle.parameters(), lr=0))
gradients = graph(x.requires_grad_(False), other, upstream.unsqueeze(0))
print('actual:', [None if g is None else g.detach().numpy() for g in gradients])
