import pytest

from fuzzops.core.errors import UsageError
from fuzzops.workloads import configs, reading
from fuzzops.workloads.api_call import Blank

LINES = 'paddle.abs(Tensor([2],"float32"), )\npaddle.tril(x=Tensor([3, 3],"int64"), diagonal=1, )\n'
CONFIG = configs.write("tril", {"x": Blank((3, 3), "float32"), "diagonal": 1})
SAVED = {
    "with a BOM": lambda text: text.encode("utf-8-sig"),
    "in UTF-16": lambda text: text.encode("utf-16"),
    "with CRLF and spaces": lambda text: text.replace("\n", " \t\r\n").encode(),
    "with comments": lambda text: ("# é\n\n" + text.replace("\n", "  # why\n\n")).encode("latin-1"),
}


@pytest.mark.parametrize("text", [LINES, CONFIG], ids=["lines", "config"])
@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text, how):
    (clean := tmp_path / "clean").write_text(text)
    (saved := tmp_path / "调用 é.txt").write_bytes(SAVED[how](text))
    plain, found = reading.read([clean]), reading.read([saved])
    assert [entry.plan for entry in found.entries] == [entry.plan for entry in plain.entries] != []
    assert found.skipped == []


def test_a_malformed_line_is_named_and_the_rest_is_read(tmp_path):
    long = "paddle.abs(" + " " * reading.LONGEST_LINE + ")"
    (path := tmp_path / "calls.txt").write_text(f"paddle.abs(\n{long}\npaddle.seed(2)\n{LINES}")
    workload = reading.read([tmp_path])
    assert [entry.place.line for entry in workload.entries] == [4, 5]
    assert [
        (str(skipped_call.place), skipped_call.reason, skipped_call.is_malformed)
        for skipped_call in workload.skipped
    ] == [
        (f"{path}:1", "it ends too early", True),
        (f"{path}:2", "the line is past the limit of 256 KiB", True),
        (f"{path}:3", "paddle.seed is not in the catalogue", False),
    ]


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (path := tmp_path / "large.txt").open("wb") as stream:
        stream.truncate(reading.MOST_BYTES + 1)
    with pytest.raises(UsageError, match="past the limit of 256 MiB"):
        reading.read([path])
