"""How many of the configs of PaddlePaddle/benchmark can be imported.

    python benchmarks/paddle_configs.py CHECKOUT SAMPLES

A third of the files were held out while the mappings were written: those with the lowest SHA-256 of their
name, apart from the samples that the first mappings were written for. SAMPLES is the folder of those.
"""

import argparse
import hashlib
import random
from collections import Counter
from pathlib import Path

from fuzzops.workloads import reading

CONFIGS = "api/tests_v2/configs"
HELD_OUT_SHARE = 3


def held_out(files: list[Path], samples: set[str]) -> list[Path]:
    others = [file for file in files if file.name not in samples]
    others.sort(key=lambda file: hashlib.sha256(file.name.encode()).hexdigest())
    return sorted(others[: len(files) // HELD_OUT_SHARE])


def _share(part: set[object], whole: set[object]) -> str:
    return f"{len(part)} of {len(whole)} ({len(part) / len(whole):.1%})"


def summary(workload: reading.Workload) -> str:
    """A config or a file counts if it gives at least one call."""
    taken = {entry.place for entry in workload.entries}
    places = taken | {skipped.place for skipped in workload.skipped}
    files = _share({place.file for place in taken}, {place.file for place in places})
    return f"{_share({*taken}, {*places})} configs, {files} files"


def refusals(workload: reading.Workload) -> Counter[str]:
    taken = {entry.place for entry in workload.entries}
    reasons = {skipped.place: skipped.reason for skipped in workload.skipped if skipped.place not in taken}
    return Counter(f"{Path(place.file).name}: {reason}" for place, reason in reasons.items())


def sample(workload: reading.Workload, count: int) -> list[reading.Entry]:
    """Imported calls from as many files as possible, to be read against Paddle's scripts."""
    entries, seen = random.Random(0).sample(workload.entries, len(workload.entries)), Counter[str]()
    rounds = []
    for entry in entries:
        rounds.append(seen[entry.place.file])
        seen[entry.place.file] += 1
    # Every file has the same chance, however many configs it has.
    order = {file: rank for rank, file in enumerate(random.Random(0).sample(sorted(seen), len(seen)))}
    ranked = sorted(zip(rounds, entries, strict=True), key=lambda pair: (pair[0], order[pair[1].place.file]))
    return [entry for _, entry in ranked[:count]]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("samples", type=Path)
    parser.add_argument("--refusals", action="store_true", help="say why the others cannot")
    parser.add_argument("--sample", type=int, default=0, help="show so many held-out calls")
    options = parser.parse_args()
    files = sorted((options.checkout / CONFIGS).glob("*.json"))
    if len(files) < HELD_OUT_SHARE or not options.samples.is_dir():
        parser.error(f"{options.checkout / CONFIGS} must hold configs, and {options.samples} be a folder")
    unseen = reading.read(held_out(files, {file.name for file in options.samples.iterdir()}))
    whole = reading.read(files)
    print(f"held out: {summary(unseen)}\nall:      {summary(whole)}")
    for reason, count in sorted(refusals(whole).items()) if options.refusals else ():
        print(f"{count:3} {reason}")
    for entry in sample(unseen, options.sample):
        print(f"{Path(entry.place.file).name}#{entry.place.config}: {entry.plan}")


if __name__ == "__main__":
    main()
