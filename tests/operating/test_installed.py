"""The installed command, outside the checkout. `.ci/run` installs it and names it in LEADCHECK_INSTALLED."""

import os
import re
from pathlib import Path

import pytest

from tests import samples
from tests.installation import Installation
from tests.operating.test_start import sign_in

COMMANDS = os.environ.get("LEADCHECK_INSTALLED", "").split()


@pytest.mark.parametrize("command", COMMANDS)
def test_the_installed_command_does_the_main_job(command, tmp_path):
    with Installation(tmp_path, on_postgresql=False, command=[command]) as site:
        del site.environment["LEADCHECK_DATA_DIR"]
        site.environment["XDG_DATA_HOME"] = str(tmp_path / "share")
        site.add_users(boss="ADMIN")
        site.run("import_leads", file := samples.write_csv(tmp_path / "leads.csv", samples.made_up(90)))
        assert len(site.run("score_leads", file).splitlines()) == 91
        assert (
            Path(command).parent.parent
            in Path(site.python("import classifier; print(classifier.__file__)")).parents
        )
        server = site.start()
        assert "登录" in server.call("GET", "/sign-in/", **{"Accept-Language": "zh-CN"})[1]
        files = re.findall(r'"(/static/[^"]+)"', sign_in(server.url).read().decode())
        assert {server.call("GET", path)[0] for path in files} == {200}
        assert (tmp_path / "share/leadcheck/leadcheck.sqlite3").exists()
