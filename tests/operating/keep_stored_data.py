"""Keeps what this version stores, for the upgrade test: `python -m tests.operating.keep_stored_data`.

Run it once for each release that changes the stored format. The leads are made up.
"""

import json
import tempfile
import zipfile
from pathlib import Path

from leadcheck import __version__
from tests.installation import Installation
from tests.operating.test_backup import STORED, contents, work_a_day

if __name__ == "__main__":
    (folder := STORED / __version__).mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, Installation(Path(scratch), on_postgresql=False) as site:
        work_a_day(site)
        site.run("backup", folder / "backup.zip")
        with zipfile.ZipFile(folder / "database.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path in site.data.glob("leadcheck.sqlite3*"):
                archive.write(path, path.name)
        with zipfile.ZipFile(folder / "expected.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("records.json", json.dumps(contents(site)[1]))
