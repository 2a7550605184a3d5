"""Schemathesis, against the document that the server makes."""

import subprocess
import sys
from pathlib import Path

from conftest import TOKEN


def test_schemathesis_finds_nothing(url: str, tmp_path: Path) -> None:
    settings = Path(__file__).with_name("schemathesis.toml")
    program = Path(sys.executable).with_name("schemathesis")
    command = [str(program), "--config-file", str(settings), "run", f"{url}/api/v1/openapi.json"]
    subprocess.run([*command, "--header", f"Authorization: Bearer {TOKEN}"], cwd=tmp_path, check=True)
