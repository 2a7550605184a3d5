"""A `judge batch` of one's own. It opens no port, and ends when its input does."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import weakref
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from importlib import metadata
from threading import Lock, Thread

from ._types import JudgeError, Result


def binary() -> str:
    """The one of this wheel, whether or not its folder is on PATH."""
    for file in metadata.files("judge-harness") or []:
        if file.name == "judge":
            return str(file.locate())
    raise JudgeError("the judge program is not among this package's files; install the wheel again")


class PrivateJudge:
    def __init__(self, options: Sequence[str]) -> None:
        if "--as-ready" in options:
            raise ValueError("results come in the order of their jobs, so --as-ready cannot be given")
        self._batch = Batch([binary(), "batch", *options])
        # Also for whoever forgets to close it.
        self._end = weakref.finalize(self, self._batch.end)

    def submit(self, job: bytes) -> Future[Result]:
        return self._batch.submit(job)

    def close(self) -> None:
        self._end()


class Batch:
    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        self._owner = os.getpid()
        # Held while a job is written, so that `_waiting` has the order of the lines.
        self._sending = Lock()
        self._waiting: deque[Future[Result]] = deque()
        self._last_words: deque[str] = deque(maxlen=20)
        self._cause: str | None = None
        self._relay = Thread(target=self._relay_messages, daemon=True)
        self._reader = Thread(target=self._read_results, daemon=True)
        self._relay.start()
        self._reader.start()

    def submit(self, job: bytes) -> Future[Result]:
        assert self._process.stdin
        if os.getpid() != self._owner:
            raise JudgeError("this Judge was made in another process; make one after the fork")
        future: Future[Result] = Future()
        # A job that is written cannot be taken back.
        future.set_running_or_notify_cancel()
        with self._sending:
            if self._cause:
                raise JudgeError(self._cause)
            try:
                self._waiting.append(future)
                self._process.stdin.write(job + b"\n")
                self._process.stdin.flush()
            except BrokenPipeError:
                pass
            except BaseException:
                # After half a line, results would go to the wrong jobs.
                self._cause = "the judge was interrupted while it took a job"
                self._process.terminate()
                raise
        return future

    def end(self) -> None:
        assert self._process.stdin
        if os.getpid() != self._owner:
            return
        self._cause = self._cause or "the judge is closed"
        self._process.terminate()
        with self._sending, suppress(BrokenPipeError):
            self._process.stdin.close()
        self._reader.join()

    def _relay_messages(self) -> None:
        assert self._process.stderr
        with self._process.stderr as messages:
            for line in messages:
                if not self._cause:
                    self._last_words.append(line.decode(errors="replace"))
                    sys.stderr.write(self._last_words[-1])

    def _read_results(self) -> None:
        assert self._process.stdout
        # An option such as --help has it print something else.
        with self._process.stdout as lines, suppress(ValueError):
            for line in lines:
                result = json.loads(line)
                self._waiting.popleft().set_result(result)
        self._process.terminate()
        code = self._process.wait()
        self._relay.join()
        with self._sending:
            self._cause = self._cause or f"the judge ended with code {code}\n{''.join(self._last_words)}".strip()
            while self._waiting:
                self._waiting.popleft().set_exception(JudgeError(self._cause))
