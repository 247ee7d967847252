"""How a feed or an article is asked for."""

from collections.abc import Mapping

from newsfilter_app.sources.feeds.limits import MAX_FEED_BYTES, MAX_PAGE_BYTES
from newsfilter_app.sources.http import BasicAuth, Request

_FEED_TYPES = "application/atom+xml, application/rss+xml, application/feed+json, */*;q=0.8"


def feed_request(
    url: str, login: BasicAuth | None, validators: Mapping[str, str] | None = None
) -> Request:
    return Request(url, MAX_FEED_BYTES, {"Accept": _FEED_TYPES}, login, validators or {})


def page_request(url: str) -> Request:
    return Request(url, MAX_PAGE_BYTES, {"Accept": "text/html, application/xhtml+xml"})
