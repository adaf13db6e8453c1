from tests.operating.kills import survive_kills


def test_every_acknowledged_write_survives_kills(installation):
    assert survive_kills(installation, rows=30_000, rounds=1, writes_between=10) >= 10
