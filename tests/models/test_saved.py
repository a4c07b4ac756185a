import pickle

import pytest

from fuzzops.core.errors import UsageError
from fuzzops.models import saved

PIR = b'{"base_code": {"magic": "pir"}}'


@pytest.mark.parametrize("name", ["", "v1.2", "v1.2.json", "v1.2.pdiparams"])
def test_a_paddle_model_is_found_by_any_of_its_names(tmp_path, name):
    files = {"v1.2.json": PIR, "v1.2.pdmodel": b"\n", "v1.2.pdiparams": b"\0", "config.json": b"{}"}
    for file, content in files.items():
        (tmp_path / file).write_bytes(content)
    assert saved.find(tmp_path / name).files == (tmp_path / "v1.2.json", tmp_path / "v1.2.pdiparams")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.onnx", b"", "is empty"),
        ("model.onnx", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("model.onnx", b"<!DOCTYPE html>", "web page"),
        ("model.pdmodel", pickle.dumps({}), "pickle"),
        ("model.pt", b"PK\x03\x04", "zip archive"),
        ("config.json", b"{}", "is not a model"),
    ],
)
def test_a_foreign_file_is_named_for_what_it_is(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError, match=message):
        saved.find(tmp_path / name)


def test_a_path_must_lead_to_one_model(tmp_path):
    with pytest.raises(UsageError, match="there is no model at"):
        saved.find(tmp_path / "a.onnx")
    for name in ("a.onnx", "b.onnx"):
        (tmp_path / name).write_bytes(b"\x08")
    with pytest.raises(UsageError, match=r"could be any of .*a\.onnx, .*b\.onnx"):
        saved.find(tmp_path)
