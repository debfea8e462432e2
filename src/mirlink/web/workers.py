"""Where requests are worked on: in three queues, each one job at a time.

That bounds the memory by the three largest jobs, however many clients ask. It also leaves the
event loop free for suggestions, and keeps quick questions from waiting behind slow ones.
"""

import asyncio
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from mirlink.analysis.predictor import Predictor
from mirlink.errors import MirlinkError

Answer = TypeVar("Answer")

MOST_WAITING = 200
"""In each queue."""
_KEPT_PREDICTORS = 3


class BusyError(MirlinkError):
    """A queue is full."""


class Queue:
    def __init__(self) -> None:
        self._thread, self._waiting = ThreadPoolExecutor(1), 0

    async def run(self, job: Callable[[], Answer]) -> Answer:
        if self._waiting >= MOST_WAITING:
            raise BusyError("The server is busy. Try again in a minute.")
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(job))
        finally:
            self._waiting -= 1


class Workers:
    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor
        self.uploads, self._seen, self._unseen = Queue(), Queue(), Queue()
        self._including = functools.lru_cache(_KEPT_PREDICTORS)(predictor.including)

    def queue_for(self, mirna: str = "", disease: str = "") -> Queue:
        return self._unseen if any(self._missing(mirna, disease)) else self._seen

    async def ask(
        self, job: Callable[[Predictor], Answer], mirna: str = "", disease: str = ""
    ) -> Answer:
        """Run a job on a predictor that has scores for these names."""
        missing = self._missing(mirna, disease)
        if not any(missing):
            return await self._seen.run(lambda: job(self.predictor))
        return await self._unseen.run(lambda: job(self._including(*missing)))

    def _missing(self, mirna: str, disease: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        base = self.predictor
        return tuple(base.mirnas.missing([mirna])), tuple(base.diseases.missing([disease]))
