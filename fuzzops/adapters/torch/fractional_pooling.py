"""PyTorch: fractional pooling."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        f"fractional_max_pool{n}d": f"""F.fractional_max_pool{n}d(
        x, kernel_size, output_size, return_indices=return_indices,
        _random_samples=x.new_full((1, *x.shape[:-{n}], {n})[-3:], samples)
        if isinstance(samples, (int, float)) else samples)"""
        for n in (2, 3)
    },
)
