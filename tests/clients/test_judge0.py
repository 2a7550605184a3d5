"""Judge0's own client. Every call names `client`, without which it would use the public service."""

from typing import Any

import judge0
import pytest
from conftest import TOKEN
from judge0 import Client, File, Filesystem, Status

SUM = "print(sum(map(int, input().split())))"


@pytest.fixture(scope="module")
def client(url: str) -> Client:
    return Client(url, {"X-Auth-Token": TOKEN})


def run(client: Client, source: str, language: int = judge0.PYTHON, **more: Any) -> Any:  # noqa: ANN401
    return judge0.run(client=client, source_code=source, language=language, **more)


def test_it_learns_what_the_server_has(client: Client) -> None:
    assert client.version == "1.13.1"
    assert all(client.is_language_supported(it) for it in [judge0.C, judge0.CPP, judge0.PYTHON])
    assert not client.is_language_supported(judge0.COBOL)
    assert client.get_language(71).name.startswith("Python (")
    assert [it["id"] for it in client.get_statuses()] == [int(it) for it in Status]


def test_a_wrong_token_fails(url: str) -> None:
    with pytest.raises(RuntimeError, match="Authentication failed"):
        Client(url, {"X-Auth-Token": "wrong"})


def test_one_run_has_every_field(client: Client) -> None:
    done = run(client, "print(input() * 40)", stdin="é\n", cpu_time_limit=1.5, memory_limit=64000)
    assert (done.status, done.stdout, done.stderr, done.exit_code) == (Status.ACCEPTED, "é" * 40 + "\n", None, 0)
    assert (done.stdin, done.cpu_time_limit, done.memory_limit) == ("é\n", 1.5, 64000)
    assert done.created_at <= done.finished_at and done.time > 0 and done.memory > 0


def test_more_cases_than_fit_in_a_batch(client: Client) -> None:
    cases = [(f"{number} 1", str(number + 1 + number % 2)) for number in range(45)]
    statuses = [it.status for it in run(client, SUM, test_cases=cases)]
    assert statuses == [Status.WRONG_ANSWER if number % 2 else Status.ACCEPTED for number in range(45)]


def test_failures(client: Client) -> None:
    refused = run(client, "int main() { x; }", judge0.CPP)
    assert refused.status == Status.COMPILATION_ERROR and "error" in refused.compile_output
    crashed = run(client, "1 / 0")
    assert crashed.status == Status.RUNTIME_ERROR_NZEC and "ZeroDivisionError" in crashed.stderr
    assert run(client, "while True: pass", cpu_time_limit=0.2).status == Status.TIME_LIMIT_EXCEEDED


def test_files_options_and_arguments(client: Client) -> None:
    source = '#include <stdio.h>\n#include "n.h"\nint main(int n, char **w) { printf("%d %s", N + M, w[1]); }'
    files = Filesystem(content=[File(name="n.h", content="#define N 1\n")])
    done = run(client, source, judge0.C, additional_files=files, compiler_options="-DM=2", command_line_arguments="x")
    assert done.stdout == "3 x"
