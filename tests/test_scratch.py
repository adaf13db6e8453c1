import subprocess
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import RequestFactory

from classifier import scratch
from classifier.services.jobs import worker

HOLD_A_FOLDER = """
import sys
from django.conf import settings
from classifier import scratch
settings.configure(FILE_UPLOAD_TEMP_DIR=sys.argv[1])
with scratch.folder() as folder, scratch.file() as file:
    (folder / "rows").write_text("13912345678")
    file.write(b"13912345678")
    print(flush=True)
    input()
"""


@pytest.fixture
def data(settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    return tmp_path


def test_a_folder_stays_while_its_process_lives_and_goes_once_it_is_killed(data):
    command = [sys.executable, "-c", HOLD_A_FOLDER, data]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        scratch.sweep()
        assert len(list(data.rglob("rows"))) == 1
        process.kill()
    scratch.sweep()
    assert list(data.iterdir()) == []


def test_a_folder_in_use_survives_a_sweep_by_its_own_process(data):
    with scratch.folder() as first, scratch.folder() as second:
        assert first.is_dir() and second.is_dir()
    assert list(data.iterdir()) == []


def test_the_worker_leaves_alone_what_leadcheck_did_not_make(db, data):
    theirs = ["job-1-notes/cv", "job-ads/cv", "job-2", "leadcheck-scratch-a/lock", "leadcheck-scratch-b"]
    for name in theirs:
        (data / name).parent.mkdir(exist_ok=True)
        (data / name).write_text("mine")
    worker.catch_up()
    scratch.sweep()
    assert [(data / name).read_text() for name in theirs] == ["mine"] * len(theirs)


def test_an_upload_has_no_name_on_disk(data):
    request = RequestFactory().post("/", {"file": SimpleUploadedFile("leads.csv", b"13912345678")})
    request.upload_handlers = [scratch.UploadHandler(request)]
    upload = request.FILES["file"]
    assert (upload.name, upload.size, upload.read()) == ("leads.csv", 11, b"13912345678")
    assert list(data.iterdir()) == []
    request.close()
