"""Replaces a teaser with the article from its web page."""

import asyncio
import logging
from collections.abc import Collection
from concurrent.futures import as_completed

from newsfilter_app.errors import SourceError, StoreError, describe
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.sources import SourceKind
from newsfilter_app.sources.feeds.reading import Reader, open_reader
from newsfilter_app.sources.feeds.requests import page_request
from newsfilter_app.sources.http import Client, open_client
from newsfilter_app.store import items, posts, sources
from newsfilter_app.store.database import Database, open_store

_PAGES_PER_FEED_AND_SYNC = 50
_MOST_ATTEMPTS = 3

log = logging.getLogger(__name__)


def fetch_full_text(profile: Profile, item_id: int) -> None:
    """If this raises `SourceError`, the item is as it was."""
    with open_store(profile.store_path) as db, open_reader() as reader, open_client() as client:
        link = items.get(db, item_id).link
        if not link:
            raise SourceError("This item has no link to a web page.")
        _store_article(db, item_id, *client.run(_download, client, reader, link).result())


def fetch_awaited_full_text(
    db: Database, client: Client, reader: Reader, source_ids: Collection[int]
) -> None:
    """For the feeds that are set to full text. A page that fails leaves its teaser in place."""
    articles = {
        client.run(_download, client, reader, link): item_id
        for source in sources.listed(db, SourceKind.FEED)
        if source.full_text and source.id in source_ids
        for item_id, link in posts.awaiting_full_text(
            db, source.id, _MOST_ATTEMPTS, _PAGES_PER_FEED_AND_SYNC
        )
    }
    for article in as_completed(articles):
        item_id = articles.pop(article)
        try:
            _store_article(db, item_id, *article.result())
        except StoreError:
            raise
        except Exception as error:  # noqa: BLE001 - no one page may end the sync
            log.info("No full text for item %d: %s", item_id, describe(error))
            posts.count_full_text_attempt(db, item_id)


async def _download(client: Client, reader: Reader, link: str) -> tuple[str, str]:
    page = await client.fetch(page_request(link))
    if page.media_type and "html" not in page.media_type:
        raise SourceError("The link does not lead to a web page.")
    client.add_to_backlog(len(page.body))
    try:
        return await asyncio.wrap_future(reader.article(page.body, page.url, page.charset))
    finally:
        client.add_to_backlog(-len(page.body))


def _store_article(db: Database, item_id: int, text: str, html: str) -> None:
    # A paywall or a cookie notice must not take the place of what the feed gave.
    if not text or len(text) < len(items.body(db, item_id).text):
        raise SourceError("The page has no more text than the item already has.")
    items.set_full_text(db, item_id, text, html)
