import itertools

import torch
from declaring import declare

import fuzzops


def write_cache(cache, key, slots):
    kept = slots >= 0
    cache[slots[kept] // cache.shape[1], slots[kept] % cache.shape[1]] = key[kept]


def paged_write(variant):
    def kernel(cache, key, slots):
        page = 16 if variant == "pages_of_16" and cache.shape[1] > 16 else cache.shape[1]
        if variant == "writes_to_a_copy":
            cache = cache.contiguous()
        if variant == "key_through_bfloat16":
            key = key.bfloat16().to(key.dtype)
        for row, slot in enumerate(slots.tolist()):
            if slot >= 0 or variant == "padding_is_written":
                cache[slot // page % len(cache), slot % page] = key[row]

    return kernel


declare(
    globals(),
    paged_write,
    wrong=("pages_of_16", "writes_to_a_copy", "key_through_bfloat16", "padding_is_written"),
    right=("paged_write",),
    usual={"N": 8, "P": 16, "T": 32, "D": 64},
    reference=write_cache,
    shapes={"cache": "N P D", "key": "T D", "slots": "T"},
    sizes={"P": [1, 16, 32]},
    values={"slots": fuzzops.indices("N*P", distinct=True, ignore=-1)},
    writes=["cache"],
    backward=False,
)


def append(cache, new, offsets, starts):
    for b, (start, stop) in enumerate(itertools.pairwise(offsets.tolist())):
        cache[b, starts[b] : starts[b] + stop - start] = new[start:stop]


def ragged_append(variant):
    def kernel(cache, new, offsets, starts):
        tokens = torch.arange(len(new))
        rows = torch.searchsorted(offsets.contiguous(), tokens, right=True) - 1
        if variant == "empty_sequences_not_skipped":
            rows = torch.searchsorted(offsets.unique(), tokens, right=True) - 1
        places = starts[rows] + tokens - offsets[rows]
        kept = tokens - offsets[rows] < (64 if variant == "at_most_64_tokens" else len(new))
        cache[rows[kept], places[kept]] = new[kept]

    return kernel


declare(
    globals(),
    ragged_append,
    wrong=("empty_sequences_not_skipped", "at_most_64_tokens"),
    right=("ragged_append",),
    usual={"B": 4, "S": 16, "T": 32, "D": 64},
    reference=append,
    shapes={"cache": "B S+T D", "new": "T D", "offsets": "B+1", "starts": "B"},
    values={"offsets": fuzzops.offsets("T", shortest=0), "starts": fuzzops.lengths("S", shortest=0)},
    writes=["cache"],
    backward=False,
)
