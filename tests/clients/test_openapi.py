"""Schemathesis, against the document that the server makes."""

import json
import subprocess
import sys
from pathlib import Path

from conftest import JUDGE, TOKEN, serve

SITE = "/submissions|/rounds"
ROUND = 'roster = "roster.csv"\n[[rounds]]\nname = "cup"\nrules = "ioi"\nproblems = ["sum"]\n'
# So that some requests get past the lookups. A person may hand in 30 times a minute, hence 429.
SITE_SETTINGS = """
[parameters]
"path.round" = "cup"
"path.id" = 1

[[operations]]
include-path = "/api/v1/submissions"
checks.positive_data_acceptance.expected-statuses = ["2xx", "404", "422", "429"]
"""


def schemathesis(url: str, folder: Path, settings: str, *options: str) -> None:
    (folder / "schemathesis.toml").write_text(Path(__file__).with_name("schemathesis.toml").read_text() + settings)
    program = Path(sys.executable).with_name("schemathesis")
    subprocess.run([program, "run", f"{url}/api/v1/openapi.json", *options], cwd=folder, check=True)


def test_schemathesis_finds_nothing_as_the_operator(url: str, tmp_path: Path) -> None:
    schemathesis(url, tmp_path, "", "--header", f"Authorization: Bearer {TOKEN}", "--exclude-path-regex", SITE)


def test_schemathesis_finds_nothing_as_a_contestant(tmp_path: Path) -> None:
    subprocess.run([JUDGE, "init"], cwd=tmp_path, check=True)
    (tmp_path / "judge.toml").write_text(ROUND)
    (tmp_path / "roster.csv").write_text("id,name\nteam,Team\n")
    [account] = json.loads(subprocess.check_output([JUDGE, "accounts", "--json"], cwd=tmp_path))["accounts"]
    with serve(tmp_path) as url:
        # By the stateful phase, every submission would be over that limit.
        options = ["--include-path-regex", SITE, "--phases", "examples,coverage,fuzzing"]
        schemathesis(url, tmp_path, SITE_SETTINGS, "--auth", f"team:{account['password']}", *options)
