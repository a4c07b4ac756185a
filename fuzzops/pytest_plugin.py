"""Lets pytest collect a corpus: each `case.json` is a test that replays its finding in a worker.

pytest loads this in every project that has fuzzops installed, so the rest is imported on demand.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from fuzzops.replay.replay import Replayer

_ID = re.compile(r"[0-9a-f]{12}(-\d+)?")
_REPLAYER: pytest.StashKey[Replayer] = pytest.StashKey()


def _is_entry(path: Path) -> bool:
    """Other tools have files of this name too. A damaged entry is known by its folder and its reproducer."""
    if path.name != "case.json" or path.parent.name.startswith("."):
        return False
    head = b""
    with suppress(OSError), path.open("rb") as file:
        head = file.read(4096)
    if _ID.fullmatch(path.parent.name) and (b'"symptom"' in head or path.with_name("repro.py").exists()):
        return True
    return b'"symptom"' in head and b'"trigger"' in head


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> EntryFile | None:
    return EntryFile.from_parent(parent, path=file_path) if _is_entry(file_path) else None


def _replayer(config: pytest.Config) -> Replayer:
    """The project's config says which files of kernels and ops, and which modules, may be imported."""
    from fuzzops.config import options
    from fuzzops.replay.replay import Replayer

    if _REPLAYER not in config.stash:
        asked = options.gathered({}, config.rootpath)
        config.stash[_REPLAYER] = Replayer(options.backends_of(asked), options.kernel_files(asked))
        config.add_cleanup(config.stash[_REPLAYER].close)
    return config.stash[_REPLAYER]


class EntryFile(pytest.File):
    def collect(self) -> Iterator[EntryItem]:
        yield EntryItem.from_parent(self, name=f"{self.path.parent.parent.name}-{self.path.parent.name}")


class EntryItem(pytest.Item):
    def runtest(self) -> None:
        from fuzzops.core.errors import FuzzopsError, Unavailable
        from fuzzops.corpus import entry_format

        try:
            replayer = _replayer(self.config)
            finding = entry_format.read(self.path)
            if finding.target.file:
                # Its file may bring its op, against which the entry is checked as it is read.
                with suppress(Unavailable):
                    replayer.own_live_target(finding)
                finding = entry_format.read(self.path)
            replayed = replayer.replay(finding)
        except FuzzopsError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if replayed.status == "skipped":
            pytest.skip(replayed.detail)
        if replayed.status == "reproduced":
            # pytest would take ten times as long as the replay to format a traceback that it never shows.
            raise pytest.xfail.Exception(f"{finding.state}: {finding.reason or finding.title}", pytrace=False)
        if replayed.status == "gone":
            # Bugs come and go with the version and the processor, so this is news and no failure.
            self.add_marker(pytest.mark.xfail(reason=replayed.detail, strict=False))
        elif replayed.status != "passed":
            pytest.fail(f"{replayed.status} on {replayed.target}: {replayed.detail}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
