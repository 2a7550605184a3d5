"""A `judge serve`, through its own API."""

from __future__ import annotations

import json
import socket
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ssl import SSLCertVerificationError
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from ._types import JudgeError, Result

CONNECTIONS = 32
# In seconds: for a server that has been reached before to be back, and for one to take a connection.
PATIENCE, CONNECTING = 120, 10
PASSING = (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.GATEWAY_TIMEOUT)
BAD_JOB = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)


def ungraded(message: str) -> Result:
    """As `judge batch` answers a line that is no job."""
    return Result(
        id=None,
        verdict="JE",
        score=None,
        max_score=None,
        language=None,
        message=message,
        hint=None,
        compiler_warnings=[],
        groups=[],
        tests=[],
    )


class Server:
    """Follows no redirect and uses no proxy, so the token goes to this host alone."""

    def __init__(self, url: str, token: str | None) -> None:
        self._url = urlsplit(url)
        if self._url.scheme not in ("http", "https") or not self._url.hostname or self._url.username:
            raise ValueError("the url must be like http://127.0.0.1:2358")
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token.strip()}"
        self._closed = Event()
        self._sockets: set[socket.socket] = set()
        try:
            self._exchange("GET", "/healthz", None)
        except (OSError, HTTPException) as error:
            raise JudgeError(f"{url} cannot be reached: {error}") from error
        self._threads = ThreadPoolExecutor(CONNECTIONS, "judge")

    def submit(self, job: bytes) -> Future[Result]:
        if self._closed.is_set():
            raise JudgeError("the judge is closed")
        return self._threads.submit(self._grade, job)

    def close(self) -> None:
        self._closed.set()
        for waiting in list(self._sockets):
            with suppress(OSError):
                waiting.shutdown(socket.SHUT_RDWR)
        self._threads.shutdown()

    def _grade(self, job: bytes) -> Result:
        # In two steps, since a job that has a token outlasts a restart.
        status, answer = self._ask("POST", "/api/v1/jobs", job)
        if status in BAD_JOB:
            return ungraded(str(answer.get("error")))
        if status == HTTPStatus.ACCEPTED:
            status, answer = self._ask("GET", f"/api/v1/jobs/{answer['token']}?wait=true", None)
        if status != HTTPStatus.OK or "state" not in answer:
            raise JudgeError(f"{self._url.geturl()} answered {status}: {answer.get('error', 'it is no judge')}")
        result: Result | None = answer["result"]
        return result or ungraded(f"the job is {answer['state']}")

    def _ask(self, method: str, path: str, body: bytes | None) -> tuple[int, dict[str, Any]]:
        """Asks again while the server is full or away."""
        deadline = None
        while not self._closed.is_set():
            began = time.monotonic()
            try:
                status, answer = self._exchange(method, path, body)
                if status not in PASSING:
                    return status, answer
                cause = answer.get("error", status)
            except SSLCertVerificationError as error:
                raise JudgeError(str(error)) from error
            except (OSError, HTTPException) as error:
                cause = error
            # A long wait that was cut off, as by a proxy, shows that the server was there.
            if deadline is None or time.monotonic() > began + 2 * CONNECTING:
                deadline = time.monotonic() + PATIENCE
            elif time.monotonic() > deadline:
                raise JudgeError(f"{self._url.geturl()} has not answered for {PATIENCE} s: {cause}")
            self._closed.wait(1)
        raise JudgeError("the judge is closed")

    def _exchange(self, method: str, path: str, body: bytes | None) -> tuple[int, dict[str, Any]]:
        kind = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
        with closing(kind(self._url.netloc, timeout=CONNECTING)) as connection:
            connection.connect()
            own = connection.sock
            self._sockets.add(own)
            try:
                # A job may wait for any time. The kernel notices a host that is gone.
                own.settimeout(None if "wait" in path else PATIENCE)
                own.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                own.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, PATIENCE)
                if self._closed.is_set():
                    raise ConnectionAbortedError
                # A body that is too long is refused before all of it is sent.
                with suppress(BrokenPipeError, ConnectionResetError):
                    connection.request(method, self._url.path.rstrip("/") + path, body, self._headers)
                response = connection.getresponse()
                text = response.read()
            finally:
                self._sockets.discard(own)
        is_json = response.headers.get_content_type() == "application/json"
        return response.status, json.loads(text) if is_json else {}
