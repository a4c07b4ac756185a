"""A corpus: one folder for each finding, `OP/ID/`. Several runs may write to it at once."""

import errno
import glob
import io
import itertools
import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from fuzzops.corpus import entry_format
from fuzzops.errors import FuzzopsError, UsageError, unknown
from fuzzops.finding import Finding

CASE, REPRODUCER = "case.json", "repro.py"
_LONGEST_NAME = 100


def _contents(finding: Finding, reproducer: str) -> dict[str, bytes]:
    text, arrays = entry_format.encode(finding)
    contents = {CASE: text.encode(errors="replace"), REPRODUCER: reproducer.encode()}
    for name, array in arrays.items():
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        contents[name] = buffer.getvalue()
    return contents


class Corpus:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._folders: dict[str, Path] = {}

    def _unwritable(self, error: OSError) -> FuzzopsError:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        return FuzzopsError(
            f"the corpus {self.root} cannot be written: {cause}. Choose another with --corpus."
        )

    def check_writable(self) -> None:
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.root).close()
        except OSError as error:
            raise self._unwritable(error) from None

    def folder(self, finding: Finding) -> Path:
        return self._folders.get(finding.id, self.root / finding.op[:_LONGEST_NAME] / finding.id)

    def files(self, ids: Sequence[str] = ()) -> list[Path]:
        """The case files of all entries, or of those with the given ids or unique beginnings of ids."""
        paths = [self.root / name for name in sorted(glob.glob(f"*/*/{CASE}", root_dir=self.root))]
        chosen = []
        for wanted in ids:
            named = [path for path in paths if path.parent.name == wanted]
            named = named or [path for path in paths if path.parent.name.startswith(wanted)]
            if not named:
                raise UsageError(f"{self.root}: {unknown('finding', wanted, (p.parent.name for p in paths))}")
            if len(named) > 1:
                raise UsageError(f"{wanted!r} begins {len(named)} ids. Give more of the id.")
            chosen += named
        return list(dict.fromkeys(chosen)) if ids else paths

    def entries(self, damaged: Callable[[UsageError], None], ids: Sequence[str] = ()) -> list[Finding]:
        findings = []
        for path in self.files(ids):
            try:
                findings.append(entry_format.read(path))
                self._folders[path.parent.name] = path.parent
            except UsageError as error:
                damaged(error)
        return findings

    def add(self, finding: Finding, reproducer: str) -> tuple[Finding, bool]:
        """The stored entry for `finding`, and whether it is new. No entry is ever overwritten."""
        return self.add_files(finding, _contents(finding, reproducer))

    def add_files(self, finding: Finding, contents: Mapping[str, bytes]) -> tuple[Finding, bool]:
        draft = self.root / finding.op[:_LONGEST_NAME] / f".{uuid.uuid4().hex}"
        try:
            draft.mkdir(parents=True)
            for name, content in contents.items():
                with (draft / name).open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
            return self._publish(draft, finding)
        except OSError as error:
            raise self._unwritable(error) from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _publish(self, draft: Path, finding: Finding) -> tuple[Finding, bool]:
        names = itertools.chain([finding.id], (f"{finding.id}-{number}" for number in itertools.count(2)))
        while True:
            folder = draft.with_name(next(names))
            try:
                draft.rename(folder)
                return replace(finding, id=folder.name), True
            except OSError as error:
                if error.errno not in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOTDIR):
                    raise
            # Another run was first, or a damaged entry has the name.
            with suppress(UsageError):
                if (stored := entry_format.read(folder / CASE)).identity == finding.identity:
                    return stored, False
