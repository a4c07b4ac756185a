import pytest

from fuzzops.core.errors import UsageError
from fuzzops.core.target import Target


@pytest.mark.parametrize("text", ["torch", "torch:cuda:1", "torch/compile", "paddle:cuda/static@new-2.1"])
def test_a_target_reads_back_as_written(text):
    assert str(Target.parse(text)) == text


def test_defaults_and_kind():
    assert Target.parse("torch:cpu/eager") == Target("torch")
    assert str(Target.parse("torch:cuda:1@nightly").kind) == "torch:cuda"


@pytest.mark.parametrize("text", ["", "torch:", "torch@", "torch@../x", "torch cuda", "torch:cuda:x"])
def test_malformed_targets(text):
    with pytest.raises(UsageError, match="is not a target"):
        Target.parse(text)
