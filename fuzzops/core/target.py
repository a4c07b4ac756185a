"""Where a case runs: `framework[:device][/mode][@env]`, or a file's kernels, `FILE.py[::kernel]...`."""

import os
import re
import zlib
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from fuzzops.core.errors import UsageError

ENVIRONMENT_NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]*"
DEVICE = r"[a-z][a-z0-9_]*(?::[0-9]{1,4})?"
_WHERE = rf"(?::(?P<device>{DEVICE}))?(?:/(?P<mode>[A-Za-z0-9_]+))?(?:@(?P<env>{ENVIRONMENT_NAME}))?"
_FRAMEWORK = re.compile(rf"(?P<framework>[A-Za-z][A-Za-z0-9_-]*){_WHERE}")
_FILE = r"[^\0\n]+\.(?:py|json)"
_SOLVED = re.compile(rf"(?P<file>{_FILE})::(?P<kernel>{_FILE}){_WHERE}")
_KERNELS = re.compile(rf"(?P<file>{_FILE})(?:::(?P<kernel>\w+))?{_WHERE}")


@dataclass(frozen=True)
class Target:
    framework: str = ""
    """Empty for a user's kernels, since only their file says which framework they use."""
    device: str = "cpu"
    """Empty for a user's kernels on whichever devices they state."""
    mode: str = "eager"
    env: str = ""
    file: str = ""
    kernel: str = ""
    """Empty for all kernels of the file. For a problem it may be the path of its solution."""

    @staticmethod
    def parse(text: str) -> "Target":
        match = _FRAMEWORK.fullmatch(text) or _SOLVED.fullmatch(text) or _KERNELS.fullmatch(text)
        if not match:
            raise UsageError(
                f"{text!r} is not a target. Write framework[:device][/mode][@env], as in torch:cuda:1, "
                "or the path of a .py file with kernels."
            )
        parts = {key: value for key, value in match.groupdict().items() if value}
        if "file" in parts:
            parts = {"device": "", **parts, "file": os.path.normpath(os.path.expanduser(parts["file"]))}
        if match.re is _SOLVED:
            parts["kernel"] = os.path.normpath(os.path.expanduser(parts["kernel"]))
        return Target(**parts)

    @property
    def solution(self) -> str:
        return self.kernel if "." in self.kernel else ""

    @property
    def device_kind(self) -> str:
        return self.device.partition(":")[0]

    @cached_property
    def kind(self) -> "Target":
        """Without what is no part of a bug's identity: device number, environment, how a path is spelt."""
        file = self.file and os.path.relpath(self.file)
        kernel = os.path.relpath(self.solution) if self.solution else self.kernel
        return Target(self.framework, self.device_kind, self.mode, "", file, kernel)

    @property
    def by_name(self) -> "Target":
        """Its kind without a file's folder, which two versions of a kernel have in common."""
        return replace(self.kind, file=os.path.basename(self.file), kernel=os.path.basename(self.kernel))

    def includes(self, other: "Target") -> bool:
        """As a filter: what it leaves out of the folder, device, mode, environment and kernel is any."""
        return (
            self.framework == other.framework
            and self.kind.file in (other.kind.file, other.by_name.file)
            and self.device in ("", "cpu", other.device, other.device_kind)
            and self.mode in ("eager", other.mode)
            and self.env in ("", other.env)
            and self.kernel in ("", other.kernel)
        )

    @cached_property
    def _hash(self) -> int:
        """A target is looked up a dozen times for each case. Strings hash otherwise in each process."""
        return zlib.crc32(repr(self).encode(errors="replace"))

    def __hash__(self) -> int:
        return self._hash

    def __str__(self) -> str:
        name = self.framework + self.file + (f"::{self.kernel}" if self.kernel else "")
        device = "" if self.device in ("cpu", "") else f":{self.device}"
        mode = "" if self.mode == "eager" else f"/{self.mode}"
        return name + device + mode + (f"@{self.env}" if self.env else "")


@lru_cache(maxsize=256)
def target_of(stored: str) -> Target:
    """For a list, which shows an entry whatever its target says."""
    try:
        parsed = Target.parse(stored)
    except UsageError:
        return Target(stored)
    return replace(parsed, device=parsed.device or "cpu")
