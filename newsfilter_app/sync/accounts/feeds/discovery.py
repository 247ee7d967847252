"""Finds the feed of a web page."""

import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from newsfilter_app.errors import NotAFeedError, PasswordNeededError, SourceError
from newsfilter_app.sources.feeds.posts import resolve
from newsfilter_app.sources.feeds.repair import document_text
from newsfilter_app.sources.feeds.requests import feed_request
from newsfilter_app.sources.http import BasicAuth, Response, open_client
from newsfilter_app.sources.http_errors import BusyError, TooSlowError
from newsfilter_app.sync.accounts.feeds.parsers import Parsers, open_parsers

_LINK_TAG = re.compile(r"<(?:link|base|a)\s[^<>]*>", re.I)
_FEED_TYPE = re.compile(r"rss|atom|rdf|feed\+json|/xml|/json$", re.I)
_FEED_PATH = re.compile(r"(\b(feeds?|rss2?|atom)(/|\.xml|\.json|\.php)?|/index\.xml)$", re.I)
_USUAL_NAMES = ("feed", "rss", "feed.xml", "rss.xml", "atom.xml", "index.xml", "feed.json")
_MOST_LINKS_TRIED = 8


@dataclass(frozen=True)
class Found:
    url: str
    title: str


def find_feed(url: str, login: BasicAuth | None = None) -> Found:
    """The feed at the address, or else the first working feed of its page."""
    with open_client() as client, open_parsers() as parsers:
        response = client.start(feed_request(url, login)).result()
        with suppress(NotAFeedError):
            return _as_found(parsers, response)
        announced, linked = _links(document_text(response.body, response.charset), response.url)
        folder = response.url.partition("?")[0].rstrip("/") + "/"
        # Only below the address: on a shared site, the feed at the top is someone else's.
        guesses = [folder + name for name in _USUAL_NAMES]
        fault = None
        for address in dict.fromkeys([*announced, *linked, *guesses]):
            try:
                return _as_found(parsers, client.start(feed_request(address, login)).result())
            except SourceError as error:
                if address in announced:
                    if isinstance(error, PasswordNeededError):
                        raise
                    fault = fault or error
                elif isinstance(error, BusyError | TooSlowError):
                    break
    if fault:
        raise SourceError(f"The page names a feed that does not work. {fault}")
    raise NotAFeedError("It is not a feed, and no feed was found on the page.")


def _as_found(parsers: Parsers, response: Response) -> Found:
    listing = parsers.feed(response.body, response.url, response.charset).result()
    return Found(response.permanent_url, listing.title)


def _links(html: str, url: str) -> tuple[list[str], list[str]]:
    """The feeds that the page announces, and its links on the same site that look like feeds."""
    # Only these tags are parsed, side by side, so the depth of the page costs nothing.
    tree = LexborHTMLParser("</a>".join(_LINK_TAG.findall(html)))
    if base := tree.css_first("base[href]"):
        url = resolve(url, base.attributes["href"] or "") or url
    announced, linked = [], []
    for node in tree.css("link[href], a[href]"):
        href, rel, kind = (node.attributes.get(name) or "" for name in ("href", "rel", "type"))
        if not (address := resolve(url, href)) or "@" in (parts := urlsplit(address)).netloc:
            continue
        is_alternate = {"alternate", "feed"} & set(rel.lower().split())
        if is_alternate and _FEED_TYPE.search(kind) and "/wp-json/" not in address:
            announced.append(address)
        elif parts.hostname == urlsplit(url).hostname and _FEED_PATH.search(parts.path):
            linked.append(address)
    announced.sort(key=lambda address: "comments" in address)
    return announced[:_MOST_LINKS_TRIED], linked[:_MOST_LINKS_TRIED]
