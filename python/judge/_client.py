"""The one object that users hold."""

from __future__ import annotations

import json
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from ._private import PrivateJudge
from ._server import Server
from ._types import Job, Result

if TYPE_CHECKING:
    from typing_extensions import Self

# Enough to keep a large machine busy behind one slow job.
MOST_AHEAD = 1024


class Judge:
    """Without a `url` it starts a judge of its own, to which `options` go as to `judge batch`.

    With one it talks to that server, whose `token` is by default `$JUDGE_TOKEN`. Threads may share it.
    """

    def __init__(self, url: str | None = None, *, token: str | None = None, options: Sequence[str] = ()) -> None:
        if isinstance(options, str):
            raise TypeError('`options` is a list of words, such as ["--jobs", "4"]')
        if url is None and token is not None:
            raise ValueError("a token needs a url")
        if url is not None and options:
            raise ValueError("a server has options of its own")
        self._grader = PrivateJudge(options) if url is None else Server(url, token or os.environ.get("JUDGE_TOKEN"))

    def grade(self, jobs: Iterable[Job]) -> Iterator[Result]:
        """Yields a result for each job, in order. A job without an `id` gets its position, from 0."""
        if isinstance(jobs, dict):
            raise TypeError("`grade` takes many jobs; for one there is `grade_one`")
        return self._in_order(jobs)

    def grade_one(self, job: Job) -> Result:
        (result,) = self.grade([job])
        return result

    def close(self) -> None:
        """Gives up the jobs that are not graded yet."""
        self._grader.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _in_order(self, jobs: Iterable[Job]) -> Iterator[Result]:
        waiting: deque[tuple[object, Future[Result]]] = deque()

        def first() -> Result:
            own_id, future = waiting.popleft()
            result = future.result()
            # That of a refused job may not have been read.
            result["id"] = own_id
            return result

        try:
            for position, job in enumerate(jobs):
                line: dict[str, Any] = {"id": position, **job}
                text = json.dumps(line, allow_nan=False).encode()
                waiting.append((line["id"], self._grader.submit(text)))
                while waiting and (len(waiting) >= MOST_AHEAD or waiting[0][1].done()):
                    yield first()
            while waiting:
                yield first()
        finally:
            for _, future in waiting:
                future.cancel()
