import json
import shutil

import pytest

OPS = "--target planted --op abs --op neg --op softmax --op sign --dtype float32"


def ids(folder):
    return {path.parent.name for path in folder.glob("*/*/case.json")}


def test_shards_split_the_ops_and_their_corpora_merge(project):
    project.plant("nan", "max")
    reports = [
        project.fuzz(f"{OPS} --target numpy --shard {n}/2 --corpus part-{n}", cases=1200) for n in (1, 2)
    ]
    first, second = (set(report["targets"][1]["ops"]) for report in reports)
    assert (len(first), first | second) == (2, {"abs", "neg", "softmax", "sign"})
    found = {finding["id"] for report in reports for finding in report["findings"]}
    assert {finding["op"] for report in reports for finding in report["findings"]} == {"abs", "softmax"}
    done = project("corpus", "merge", "part-1", "part-2", "part-1")
    assert (done.returncode, ids(project.folder / "corpus")) == (0, found)
    assert project("replay", "--strict").returncode == 0


@pytest.mark.slow
def test_a_merge_keeps_verdicts_and_names_what_it_leaves(project):
    project.plant("nan", "tail")
    first, second = project.fuzz("--target planted --op abs --dtype float32", cases=1500)["findings"]
    folder = project.folder
    for name in ("plain", "ours"):
        shutil.copytree(folder / "corpus", folder / "parts" / name)
    project.edit(first, state="accepted", reason="by design")
    # The same bug, where shrinking was left with more.
    entry = project.entry(second)
    project.write(
        "corpus/abs/aaaaaaaaaaaa/case.json", json.dumps(entry | {"trigger": [*entry["trigger"], "rank 2+"]})
    )
    project.write("corpus/abs/bbbbbbbbbbbb/case.json", "{")
    (folder / second["case"]).with_name("secret").symlink_to(folder / "run.json")

    done = project("corpus", "merge", "parts/plain", "corpus", "--corpus", "all")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (2, "2 added, 3 duplicate, 1 damaged")
    assert "accepted" in (folder / "all/abs" / first["id"] / "case.json").read_text()
    assert ids(folder / "all") == {first["id"], second["id"]}
    done = project("corpus", "merge", "all", "--corpus", "parts/ours")
    kept = json.loads((folder / "parts/ours/abs" / first["id"] / "case.json").read_text())
    assert (kept["state"], kept["reason"], done.stderr) == ("accepted", "by design", "")
    assert "secret is no regular file" in project(*["corpus", "merge", "corpus", "--corpus", "other"]).stderr
    assert "Name each, as in parts/*" in project(*["corpus", "merge", "parts"]).stderr
