"""SandboxFusion's own client, which cannot send a token. Every call names its endpoint."""

import asyncio
from base64 import b64decode, b64encode

from sandbox_fusion import (
    RunCodeRequest,
    RunCodeResponse,
    SummaryMapping,
    run_code,
    run_code_async,
    summary_run_code_result,
)

MAPPING = SummaryMapping(Success="right", CompileFailed="unbuilt", RunFailed="crashed", RunTimeout="slow")


def test_each_ending_is_summed_up_as_it_should_be(url_without_token: str) -> None:
    for request, summary in [
        (RunCodeRequest(language="python", code="assert input() == 'a'", stdin="a"), "right"),
        (RunCodeRequest(language="python", code="assert False"), "crashed"),
        (RunCodeRequest(language="python", code="while True: pass", run_timeout=0.2), "slow"),
        (RunCodeRequest(language="cpp", code="int main() {}"), "right"),
        (RunCodeRequest(language="cpp", code="int main() { x; }"), "unbuilt"),
    ]:
        answer = run_code(request, endpoint=url_without_token, max_attempts=1)
        assert summary_run_code_result(answer, MAPPING) == summary, answer


def test_files_go_in_and_come_back(url_without_token: str) -> None:
    code = "open('out', 'w').write(open('in').read().upper())"
    request = RunCodeRequest(language="python", code=code, files={"in": b64encode(b"a").decode()}, fetch_files=["out"])
    assert b64decode(run_code(request, endpoint=url_without_token, max_attempts=1).files["out"]) == b"A"


def test_many_at_once_from_the_async_client(url_without_token: str) -> None:
    async def ask_all() -> list[RunCodeResponse]:
        requests = [RunCodeRequest(language="python", code="print(input())", stdin=str(it)) for it in range(64)]
        return await asyncio.gather(*(run_code_async(it, endpoint=url_without_token, max_attempts=1) for it in requests))

    printed = [it.run_result and it.run_result.stdout for it in asyncio.run(ask_all())]
    assert printed == [f"{it}\n" for it in range(64)]
