"""The manual's nginx settings, and callbacks over HTTPS, with a certificate that is made here."""

import json
import queue
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest
from conftest import REPOSITORY, TOKEN, serve

HEADERS = {"X-Auth-Token": TOKEN}


def certify(folder: Path) -> Path:
    folder.mkdir()
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out fullchain.pem -subj /CN=test"
    extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    subprocess.run(f"{request} {extensions}".split(), cwd=folder, check=True, capture_output=True)
    return folder / "fullchain.pem"


@contextmanager
def proxy(url: str, tmp_path: Path) -> Iterator[httpx.Client]:
    certificate, door = certify(tmp_path / "tls"), tmp_path / "socket"
    site = (REPOSITORY / "docs/examples/nginx.conf").read_text()
    for old, new in [("127.0.0.1:2358", url.removeprefix("http://")), ("listen 443", f"listen unix:{door}"), ("/etc/ssl/judge", "tls")]:
        assert old in site
        site = site.replace(old, new, 2)
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    (tmp_path / "conf").write_text(f"daemon off; master_process off; pid pid; error_log stderr; events {{}} http {{ {folders} {site} }}")
    command = ["nginx", "-p", str(tmp_path), "-c", "conf", "-e", "stderr"]
    with (tmp_path / "log").open("w") as log, subprocess.Popen(command, stderr=log) as nginx:
        try:
            while nginx.poll() is None and not (tmp_path / "pid").exists():
                time.sleep(0.01)
            transport = httpx.HTTPTransport(uds=str(door), verify=ssl.create_default_context(cafile=certificate))
            yield httpx.Client(base_url="https://127.0.0.1", transport=transport, headers=HEADERS, timeout=50)
        finally:
            nginx.terminate()


def test_a_job_and_its_events_pass_the_proxy(url: str, tmp_path: Path) -> None:
    with proxy(url, tmp_path) as client:
        tests = [{"input": "0\n" + " " * (2 << 20)}, {"input": "300"}]
        job = {"language": "python", "source": "import time\ntime.sleep(int(input()))", "time_limit": 60}
        path = client.post("/api/v1/jobs", json=job | {"tests": tests}).headers["location"]
        with client.stream("GET", f"{path}/events") as events:
            assert "event: test" in events.iter_lines()
        assert client.delete(path).json()["state"] == "cancelled"


def test_the_proxy_logs_no_token_while_the_server_is_away(tmp_path: Path) -> None:
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with proxy(f"http://127.0.0.1:{deaf.getsockname()[1]}", tmp_path) as client:
            assert client.get(f"/submissions/a?X-Auth-Token={TOKEN}").status_code == 502
    assert TOKEN not in (tmp_path / "log").read_text()


@pytest.mark.parametrize("is_trusted", [True, False])
def test_a_callback_goes_only_to_a_trusted_certificate(is_trusted: bool, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    calls: queue.Queue[bytes] = queue.Queue()

    class Receiver(BaseHTTPRequestHandler):
        def do_PUT(self) -> None:
            calls.put(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(204)
            self.end_headers()

    certificate, context = certify(tmp_path / "own"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate if is_trusted else certify(tmp_path / "other")))
    receiver = HTTPServer(("127.0.0.1", 0), Receiver)
    receiver.socket = context.wrap_socket(receiver.socket, server_side=True)
    threading.Thread(target=receiver.serve_forever, daemon=True).start()
    host = f"127.0.0.1:{receiver.server_port}"
    with serve(tmp_path, "--callback-host", host) as url:
        submission = {"language_id": 71, "source_code": "print(2)", "callback_url": f"https://{host}/"}
        httpx.post(f"{url}/submissions?wait=true", json=submission, headers=HEADERS, timeout=100).raise_for_status()
        deadline = time.monotonic() + 100
        while "judge_callbacks_total{" not in (metrics := httpx.get(f"{url}/metrics", headers=HEADERS).text):
            assert time.monotonic() < deadline
            time.sleep(0.05)
    receiver.shutdown()
    assert ('outcome="delivered"' in metrics) == is_trusted
    assert [json.loads(it)["stdout"] for it in calls.queue] == ["Mgo=\n"] * is_trusted
