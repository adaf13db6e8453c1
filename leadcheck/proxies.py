"""The address that a request came from, which decides who is locked out."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest


def _address_in(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the port, which differs with each connection."""
    host = text.strip()
    if host.startswith("[") or host.count(":") == 1:
        host = host.lstrip("[").partition("]" if host.startswith("[") else ":")[0]
    try:
        address = ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def client_address(request: HttpRequest) -> str | None:
    """Only the last forwarded address was written by our own proxy; a client can make up the others."""
    address = _address_in(request.META.get("REMOTE_ADDR", ""))
    if address and any(address in network for network in settings.PROXIES):
        address = _address_in(request.headers.get("X-Forwarded-For", "").rpartition(",")[2]) or address
    return str(address) if address else None
