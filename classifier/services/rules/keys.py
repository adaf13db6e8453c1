"""The keys under which a rule's value and a lead meet. Each pair of functions spells them alike."""

import ipaddress
import re
from collections.abc import Iterable

from classifier.evidence import site_values
from classifier.evidence.contacts import company_key, contacts_in, contacts_in_phone_field
from classifier.evidence.folding import bare, fold
from classifier.fields import Field, Type

Parts = dict[str, str]  # from each key of a value to the part of the value that gave it
_INTRODUCTIONS = {"domain": "https://", "messenger": "t.me/"}
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)+")


def of_contacts(kind: str, value: str, region: str) -> Parts:
    if kind == "phone":
        found = contacts_in_phone_field(value, region)
    else:
        kinds = (kind, "phone") if kind == "messenger" else (kind,)
        found = [contact for contact in contacts_in(value, region) if contact.kind in kinds]
    if found or kind not in _INTRODUCTIONS or not re.fullmatch(r"\W*[\w.-]+", value.strip()):
        return {contact.key: value[contact.start : contact.end] for contact in found}
    # Alone, "abc123" and "bad.store" are not yet what the condition's field says that they are.
    introduced = _INTRODUCTIONS[kind] + re.sub(r"^\W+", "", value)
    return {contact.key: value for contact in contacts_in(introduced, region) if contact.kind == kind}


def of_company(value: str) -> Parts:
    return {key: value} if (key := company_key(value)) else {}


def of_phrase(value: str) -> Parts:
    """Its letters, or its symbols if it has none. Finding those only makes a lead worth a closer look."""
    return {key: value} if (key := bare(value) or fold(value)) else {}


def _bits(address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> str:
    return f"{address.version}{address:b}"


def _network_key(text: str) -> str:
    """The bits that the network's addresses start with. "203.0.113.*" is a network too."""
    if starred := re.fullmatch(r"((?:\d+\.){1,3})\*(?:\.\*)*", text):
        octets = starred[1].count(".")
        text = f"{starred[1]}{'.'.join('0' * (4 - octets))}/{8 * octets}"
    try:
        network = ipaddress.ip_network(text, strict=False)
    except ValueError:
        return ""
    return _bits(network.network_address)[: network.prefixlen + 1]


def of_site_value(field: Field, value: str) -> Parts:
    """An e-mail field's value may be a domain, and an IP field's a network."""
    key = site_values.canonical(field, value).replace("\n", " ")
    if field.type == Type.IP:
        key = _network_key(key)
    elif field.type == Type.EMAIL:
        name, _at, domain = key.lstrip("*.").rpartition("@")
        key = f"{name}@{domain}" if _DOMAIN.fullmatch(domain) and " " not in name else ""
    elif field.type == Type.YES_NO and key not in ("yes", "no"):
        key = ""
    return {key: value} if key else {}


def in_site_value(field: Field, text: str) -> Iterable[str]:
    """Every key of `of_site_value` that a lead's value answers to."""
    key = site_values.canonical(field, text).replace("\n", " ")
    if field.type == Type.EMAIL:
        labels = site_values.domain(key).split(".")
        return [key, *("@" + ".".join(labels[at:]) for at in range(len(labels) - 1))]
    if field.type == Type.IP:
        try:
            bits = _bits(ipaddress.ip_address(key))
        except ValueError:
            return []
        return [bits[:length] for length in range(1, len(bits) + 1)]
    return [key]
