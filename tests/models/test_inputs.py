import numpy as np
import pytest

from fuzzops.core.errors import UsageError
from fuzzops.models import inputs, interface
from fuzzops.models.inputs import Hints

TEXT = interface.read(
    inputs=[("ids", "int64", ["batch", "length"]), ("attention_mask", "int64", ["batch", "length"])],
    nodes=[("Cast", ["ids"], ["narrow"]), ("Reshape", ["narrow", "shape"], ["flat"])],
    tables=[("flat", 50), ("ids", 90)],
    dtypes=["float16"],
    random=[],
)


def test_indices_fill_their_smallest_table_and_masks_end_in_padding():
    feeds = inputs.generate(TEXT, Hints(), seed=1, count=8)
    assert {int(element) for feed in feeds for element in feed["ids"].flat} == set(range(50))
    masks = [feed["attention_mask"] for feed in feeds]
    assert [mask.shape for mask in masks] == [feed["ids"].shape for feed in feeds]
    assert all(mask[:, 0].all() and (np.diff(mask) <= 0).all() for mask in masks)
    assert not all(mask.all() for mask in masks)
    assert TEXT.precision == "float16"


def test_a_seed_repeats_the_inputs():
    first, again, other = (inputs.generate(TEXT, Hints(), seed, 1)[0]["ids"].tolist() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("shapes", [{"length": [[5], [9]]}, {"ids": [[None, 5], [None, 9]]}])
def test_a_given_size_holds_for_every_input_with_that_axis(shapes):
    feeds = inputs.generate(TEXT, Hints(shapes, {"ids": (3, 4)}), seed=1, count=3)
    assert [feed["attention_mask"].shape for feed in feeds] == [(1, 5), (2, 9), (3, 5)]
    assert set(feeds[2]["ids"].flat) == {3, 4}


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        (Hints({"id": [[1, 2]]}), "Did you mean 'ids'"),
        (Hints({"ids": [[1]]}), r"\[1\] does not fit \[batch, length\]"),
        (Hints({"ids": [[10**6, 10**6]]}), "too large"),
        (Hints(ranges={"ids": (0, 0.5)}), "does not fit int64"),
    ],
)
def test_a_wrong_hint_is_explained(hints, message):
    with pytest.raises(UsageError, match=message):
        inputs.generate(TEXT, hints, seed=1, count=1)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"ids": np.array([[{}]]), "attention_mask": [[1]]}, "plain arrays"),
        ({"ids": [[1]]}, "holds ids, but the inputs are ids, attention_mask"),
        ({"ids": [[1.0]], "attention_mask": [[1]]}, r"ids is float64\[1, 1\], but the model takes int64"),
    ],
)
def test_a_wrong_file_of_inputs_is_explained(tmp_path, arrays, message):
    np.savez(tmp_path / "feed.npz", **arrays)
    with pytest.raises(UsageError, match=message):
        inputs.load(tmp_path / "feed.npz", TEXT)
