import runpy

import pytest

from leadcheck.proxies import client_address
from tests.installation import ROOT

HTTP, HTTPS = "http://leads.test", "https://leads.test"


@pytest.mark.parametrize(
    ("public_url", "proxies", "peer", "forwarded", "expected"),
    [
        ("", "", "127.0.0.1", "203.0.113.7", "127.0.0.1"),
        (HTTP, "", "127.0.0.1", "203.0.113.7", "203.0.113.7"),
        (HTTP, "", "::ffff:127.0.0.1", "203.0.113.7", "203.0.113.7"),
        (HTTP, "", "10.0.0.9", "203.0.113.7", "10.0.0.9"),
        (HTTP, "10.1.0.5, 10.0.0.0/24", "10.0.0.9", "203.0.113.7", "203.0.113.7"),
        (HTTPS, "10.1.0.5", "10.0.0.9", "203.0.113.7", "10.0.0.9"),
        (HTTPS, "", "10.0.0.9", "198.51.100.1, 203.0.113.7", "203.0.113.7"),
        (HTTPS, "", "10.0.0.9", "203.0.113.7:51234", "203.0.113.7"),
        (HTTPS, "", "10.0.0.9", "[2001:DB8::1]:51234", "2001:db8::1"),
        (HTTPS, "", "10.0.0.9", "2001:db8::1", "2001:db8::1"),
        (HTTPS, "", "10.0.0.9", "fe80::1%eth0", "fe80::1"),
        (HTTPS, "", "10.0.0.9", "unknown", "10.0.0.9"),
        (HTTPS, "", "10.0.0.9", "", "10.0.0.9"),
    ],
)
def test_the_clients_address(rf, settings, monkeypatch, public_url, proxies, peer, forwarded, expected):
    monkeypatch.setenv("LEADCHECK_PUBLIC_URL", public_url)
    monkeypatch.setenv("LEADCHECK_PROXIES", proxies)
    settings.PROXIES = runpy.run_path(str(ROOT / "leadcheck/settings.py"))["PROXIES"]
    assert client_address(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == expected
