"""Which file of kernels a stored entry belongs to. Its path is compared, and never imported."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from fuzzops.core.finding import Finding
from fuzzops.core.target import Target
from fuzzops.core.user_files import same_file


def _shared_parts(first: str, second: str) -> int:
    backwards = [os.path.join(*Path(os.path.abspath(path)).parts[:0:-1]) for path in (first, second)]
    return len(Path(os.path.commonpath(backwards)).parts)


def rehomed(finding: Finding, named: Iterable[Target]) -> Finding:
    """With the path of the named file that it is of, if any.

    While its own file is there, it is of that alone. Once that has moved, it is of the file with the
    same name whose folders are the most alike.
    """
    own = finding.target.file
    files = [target.file for target in named if target.file] if own else []
    if os.path.isfile(own):
        files = [file for file in files if same_file(file, own)]
    else:
        files = [file for file in files if os.path.basename(file) == os.path.basename(own)]
    if not files:
        return finding
    target = replace(finding.target, file=max(files, key=lambda file: _shared_parts(file, own)))
    signature = finding.identity.signature._replace(target=target.kind)
    return replace(finding, target=target, identity=replace(finding.identity, signature=signature))
