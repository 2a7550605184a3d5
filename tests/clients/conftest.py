"""Servers on loopback, for clients that would otherwise call a host of their own choice."""

import json
import os
import signal
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

REPOSITORY = Path(__file__).parents[2]
JUDGE = str(REPOSITORY / "target/debug/judge")
TOKEN = "sesame"


@contextmanager
def serve(folder: Path, *options: str) -> Iterator[str]:
    (folder / "judge.toml").touch()
    command = [JUDGE, "serve", "--listen", "127.0.0.1:0", "--json", "-q", *options]
    variables = {"JUDGE_TOKEN": TOKEN, "JUDGE_CACHE_DIR": str(REPOSITORY / "target/tmp/cache")}
    with subprocess.Popen(command, cwd=folder, env=os.environ | variables, stdout=subprocess.PIPE) as server:
        assert server.stdout is not None
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.send_signal(signal.SIGINT)


@pytest.fixture(scope="session", autouse=True)
def only_loopback() -> Iterator[None]:
    look_up = socket.getaddrinfo

    def checked(host: str, *more: Any, **named: Any) -> Any:  # noqa: ANN401
        assert host == "127.0.0.1", f"a client tried to reach {host}"
        return look_up(host, *more, **named)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", checked)
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="module")
def url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with serve(tmp_path_factory.mktemp("server")) as found:
        yield found


@pytest.fixture(scope="module")
def url_without_token(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with serve(tmp_path_factory.mktemp("server"), "--no-token") as found:
        yield found
