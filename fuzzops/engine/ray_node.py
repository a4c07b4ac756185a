"""A site on a node of a cluster, as an actor that the driver asks for news."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from fuzzops.core import catalogue
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.finding import Finding
from fuzzops.core.user_files import Source
from fuzzops.engine.events import Found, Tally
from fuzzops.engine.job import Inheritance
from fuzzops.engine.node import Site
from fuzzops.engine.settings import Settings
from fuzzops.execute.worker_handle import Interrupted

_GATHERING_SECONDS = 0.2


class Briefing(NamedTuple):
    settings: Settings
    inherited: Inheritance
    sources: Sequence[Source]
    folder: str
    """The driver's working directory, which the user's files are named from."""
    home: str
    """The user's, where the cluster was started with another."""
    deadline: float
    """By the calendar, since a node may wait for its resources, and monotonic clocks differ."""


def shifted(message: Any, seconds: float) -> Any:
    """A finding's time travels as its age."""
    if isinstance(message, Found):
        return replace(message, detected=message.detected + seconds)
    if isinstance(message, Tally):
        for key, unsettled in message.unsettled.items():
            message.unsettled[key] = unsettled and unsettled._replace(entry=shifted(unsettled.entry, seconds))
    return message


class Outpost:
    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        with suppress(OSError):
            os.chdir(briefing.folder)
        if briefing.home:
            os.environ["HOME"] = briefing.home
        self._site: Site | None = None

    def _started(self) -> Site:
        briefing = self._briefing
        for source in briefing.sources:
            catalogue.load(source)
        deadline = time.monotonic() + briefing.deadline - time.time()
        return Site(
            briefing.settings, deadline, lambda: briefing.inherited, lambda: time.monotonic() > deadline
        )

    def _gather(self, messages: list[object]) -> None:
        """A finding leaves at once, so that it is not lost with the node."""
        if not self._site:
            self._site = self._started()
            messages += self._site.start()
        until = time.monotonic() + _GATHERING_SECONDS
        while self._site.is_busy and (left := until - time.monotonic()) > 0:
            for message in self._site.news(left):
                messages.append(message)
                until = 0 if isinstance(message, Found) else until

    def news(self) -> tuple[list[object], bool, FuzzopsError | None]:
        """What has happened, whether more will, and why not."""
        messages: list[object] = []
        failure, is_busy, total = None, False, Tally()
        try:
            self._gather(messages)
            is_busy = bool(self._site and self._site.is_busy)
        except FuzzopsError as error:
            failure = error
        except Interrupted:
            pass
        if not is_busy:
            self.close()
        for each in messages:
            if isinstance(each, Tally):
                total.add(each)
        others = (shifted(each, -time.monotonic()) for each in messages if not isinstance(each, Tally))
        return [*others, shifted(total, -time.monotonic())], is_busy, failure

    def teach(self, finding: Finding) -> None:
        if self._site:
            self._site.teach(finding)

    def end(self) -> None:
        if self._site:
            self._site.end()

    def close(self) -> None:
        if self._site:
            self._site.close()
