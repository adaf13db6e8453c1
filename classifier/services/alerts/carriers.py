"""Chat and mail services, all reached through Apprise."""

import re
from typing import Any

from django.utils.translation import gettext as _

TIMEOUT_SECONDS = 15
# Apprise knows many more, some of which act on the server's own desktop, log or devices.
_SCHEMES = ("dingtalk", "feishu", "lark", "wecombot", "slack", "mailto", "mailtos", "json", "jsons", "https")
# Apprise reads the addresses that WeCom, Lark and Slack give out, but not these.
_AS_GIVEN_OUT = {
    r"https://oapi\.dingtalk\.com/robot/send\?access_token=(\w+)": r"dingtalk://\1",
    r"https://open\.feishu\.cn/open-apis/bot/v2/hook/([\w-]+)/?": r"feishu://\1",
}


def _service(url: str) -> Any:
    import apprise  # slow to import, and most sites never need it

    for pattern, own_form in _AS_GIVEN_OUT.items():
        if found := re.fullmatch(pattern, url):
            url = found.expand(own_form)
    if url.partition("://")[0].lower() not in _SCHEMES:
        return None
    asset = apprise.AppriseAsset(http_redirects=False, app_id="leadcheck", app_desc="leadcheck")
    return apprise.Apprise.instantiate(url, asset=asset)


def name_of(url: str) -> str | None:
    """The service that the address belongs to, if any. Nothing is sent."""
    service = _service(url)
    return None if service is None else str(service.service_name)


def send(url: str, title: str, body: str) -> str:
    """Returns what went wrong, or nothing."""
    import apprise

    if (service := _service(url)) is None:
        return _("This is not the address of a chat or mail service that leadcheck knows.")
    result = apprise.Apprise(service).notify(body, title, "warning", "text", timeout=TIMEOUT_SECONDS)
    return "" if result else " ".join(entry.message for entry in result.logs())[:500] or result.status.name
