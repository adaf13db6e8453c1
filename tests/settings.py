"""The product's own settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["LEADCHECK_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="leadcheck-tests-")
os.environ["LEADCHECK_SECRET_KEY"] = "for the tests alone"
os.environ["LEADCHECK_TIME_ZONE"] = "Asia/Shanghai"
os.environ.pop("LEADCHECK_PUBLIC_URL", None)
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from leadcheck.settings import *  # noqa: E402, F403
from leadcheck.settings import DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # In memory, SQLite locks differently and other processes could not see it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "leadcheck.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
