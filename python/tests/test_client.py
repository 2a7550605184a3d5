"""Runs against the installed wheel, from outside the checkout."""

import itertools
import json
import multiprocessing
import os
import re
import socket
import subprocess
import sys
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import judge as package
from judge import Judge, JudgeError

BINARY = Path(sys.executable).with_name("judge")
TOKEN = "a-token-for-these-tests"


def job(source, **more):
    return {"language": "python", "source": source, "tests": [{"input": "1 2", "output": "3"}], **more}


class Served:
    def __init__(self):
        self.url = "http://127.0.0.1:0"
        self.start()

    def start(self):
        command = [BINARY, "serve", "--json", "--data", "data", "--listen", self.url.removeprefix("http://")]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "JUDGE_TOKEN": TOKEN})
        self.url = json.loads(self.process.stdout.readline())["url"].rstrip("/")

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.delenv("JUDGE_TOKEN", raising=False)


@pytest.fixture
def served():
    server = Served()
    yield server
    server.kill()


@pytest.fixture(params=["private", "server"])
def judge(request):
    is_private = request.param == "private"
    with Judge() if is_private else Judge(request.getfixturevalue("served").url, token=TOKEN) as judge:
        yield judge


def test_results_come_in_order_with_their_ids(judge):
    slow = job("import time; time.sleep(0.5); print(3)", id=("a", 1))
    jobs = [slow, job("print('é')"), job("("), job("", typo=1, id="bad"), job("print(3)")]
    results = list(judge.grade(iter(jobs)))
    assert [it["id"] for it in results] == [("a", 1), 1, 2, "bad", 4]
    assert [it["verdict"] for it in results] == ["AC", "WA", "CE", "JE", "AC"]
    assert results[1]["tests"][0]["mismatch"]["actual"] == "é"
    assert "typo" in results[3]["message"]


def test_results_have_the_fields_that_their_types_name(judge):
    result = judge.grade_one(job("print(4)"))
    assert set(package.Result.__annotations__) <= set(result)
    assert set(package.TestResult.__annotations__) <= set(result["tests"][0])


def test_the_verdicts_are_those_of_the_schema():
    schema = json.loads(subprocess.check_output([BINARY, "schema", "results"]))
    named = re.findall(r'"([A-Z]{2,4})"', json.dumps(schema["definitions"]["Verdict"]))
    assert set(named) == set(typing.get_args(package.Verdict))


def test_an_endless_supply_that_is_given_up_does_not_mix_into_later_results(judge):
    results = judge.grade(job("print(4)") for _ in itertools.count())
    assert next(results)["verdict"] == "WA"
    results.close()
    assert judge.grade_one(job("print(3)"))["verdict"] == "AC"


def test_threads_get_their_own_results(judge):
    def printed(number):
        return judge.grade_one(job(f"print({number}) # {'x' * 100_000}", tests=[{}]))["tests"][0]["stdout"]

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(printed, range(40))) == [f"{it}\n" for it in range(40)]


def test_closing_gives_up_what_is_running(judge):
    def jobs():
        yield job("import time; time.sleep(20)", time_limit=15)
        judge.close()

    with pytest.raises(JudgeError, match="closed"):
        list(judge.grade(jobs()))
    with pytest.raises(JudgeError, match="closed"):
        judge.grade_one(job(""))


def test_a_job_that_is_too_long_is_refused_in_its_place(judge):
    results = list(judge.grade([job("#" * (65 << 20)), job("print(3)")]))
    assert [it["verdict"] for it in results] == ["JE", "AC"]


def test_a_judge_that_cannot_start_says_why():
    with Judge(options=["--sandbox", "thick"]) as judge, pytest.raises(JudgeError, match="thick"):
        judge.grade_one(job(""))


def test_a_fork_cannot_use_its_parents_judge():
    def use():
        with pytest.raises(JudgeError, match="fork"):
            judge.grade_one(job(""))
        judge.close()

    with Judge() as judge:
        child = multiprocessing.get_context("fork").Process(target=use)
        child.start()
        child.join()
        assert child.exitcode == 0
        assert judge.grade_one(job("print(3)"))["verdict"] == "AC"


def test_a_wrong_token_or_address_is_an_error_and_no_result(served):
    with Judge(served.url, token="wrong") as judge, pytest.raises(JudgeError, match="401"):
        judge.grade_one(job(""))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(JudgeError, match="cannot be reached"):
            Judge(f"http://127.0.0.1:{deaf.getsockname()[1]}")


def test_jobs_outlast_a_restart_of_the_server(served):
    with Judge(served.url, token=TOKEN) as judge:
        results = judge.grade(job(f"import time; time.sleep(0.2); print({it % 2 + 2}) # {it}") for it in range(12))
        first = next(results)
        served.kill()
        served.start()
        assert [it["verdict"] for it in (first, *results)] == ["WA", "AC"] * 6


def test_the_example_in_the_manual_prints_what_it_says():
    example = Path(__file__).with_name("python.md").read_text().split("```python")[1].split("```")[0]
    assert subprocess.check_output([sys.executable, "-c", example], text=True) == "0 AC\n1 WA\n"
