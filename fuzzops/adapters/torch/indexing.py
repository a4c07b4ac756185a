"""PyTorch: the indexing family."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "gather": "torch.gather(x, dim, index)",
        "index_select": "torch.index_select(x, dim, index)",
        "gather_nd": "x[index.unbind(-1)] if index.shape[-1] else x.expand(index.shape[:-1] + x.shape)",
        "argwhere": "torch.argwhere(x) if dtype == 'int64' else torch.argwhere(x).int()",
    },
)
