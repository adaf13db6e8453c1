"""The API as its users meet it, on a running server."""

import re
import subprocess
import sys

import pytest

from tests import samples
from tests.conftest import program
from tests.installation import ROOT


@pytest.fixture
def served(installation):
    installation.run("migrate")
    installation.python("from classifier.services.site import setup; setup.add_examples()")
    return installation.start("--processes", 1)


def test_the_curl_examples_in_the_docs(installation, served):
    program("curl")
    examples = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)
    tokens = {
        "TOKEN": installation.run("create_token", "a"),
        "LABEL_TOKEN": installation.run("create_token", "b", "--scope", "label"),
    }
    environment = installation.environment | tokens | {"URL": served.url, "no_proxy": "*"}
    answers = [
        subprocess.run(["sh", "-c", example], env=environment, capture_output=True) for example in examples
    ]
    assert [answer.returncode for answer in answers] == [0] * 9, [answer.stdout for answer in answers]
    assert served.call("GET", "/api/v1/leads/13", tokens["TOKEN"])[1]["label"] == "fake"


def test_schemathesis_finds_no_fault(installation, served, tmp_path):
    installation.run("import_leads", samples.write_csv(tmp_path / "leads.csv", samples.made_up(120)))
    token = installation.run("create_token", "fuzz", "--scope", "label")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = [
        "--checks",
        checks,
        "--max-examples",
        "25",
        "--seed",
        "1",
        "--phases",
        "examples,coverage,fuzzing",
    ]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{served.url}/api/v1/openapi.json", *options]
    done = subprocess.run(
        [*command, "-H", f"Authorization: Bearer {token}"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and "Tested: 13" in done.stdout, done.stdout[-5000:] + done.stderr
