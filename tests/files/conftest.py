import pytest

from tests.files.made import Read


@pytest.fixture
def read(tmp_path):
    def of(data, **answers):
        (path := tmp_path / "file").write_bytes(data.encode() if isinstance(data, str) else data)
        return Read(path, **answers)

    return of
