"""What a worker's process uses of the machine, as far as /proc tells."""

import os
import resource
from pathlib import Path

# Even a worker that never gets a core must count as hung in the end.
_LEAST_SHARE = 0.05


def writable_bytes(pid: int) -> int:
    """0 if it cannot be told."""
    try:
        return int(Path(f"/proc/{pid}/statm").read_text().split()[5]) * resource.getpagesize()
    except (OSError, IndexError):
        return 0


class OwnTime:
    """The time that a process computes or sleeps. To wait for a core or the disk is not its doing."""

    def __init__(self, pid: int) -> None:
        self._stat = Path(f"/proc/{pid}/stat")
        self._processor_seconds: float | None = None
        self.is_computing = False

    def of_last(self, seconds: float) -> float:
        """Its part of the `seconds` since the last call."""
        try:
            fields = self._stat.read_text().rpartition(")")[2].split()
            state, used = fields[0], (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        except (OSError, IndexError):
            return seconds
        before, self._processor_seconds = self._processor_seconds, used
        self.is_computing = state == "R"
        if state == "S" or before is None:
            return seconds
        return min(max(used - before, _LEAST_SHARE * seconds), seconds)
