import pytest

from tests.services.transfer.imports import Files


@pytest.fixture
def files(db, tmp_path):
    return Files(tmp_path)
