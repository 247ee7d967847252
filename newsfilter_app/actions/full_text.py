"""Getting an item's full text on request."""

from newsfilter_app.errors import SourceError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.sources.http import open_client
from newsfilter_app.store import items
from newsfilter_app.store.database import open_store
from newsfilter_app.sync.accounts.feeds.full_text import download_article
from newsfilter_app.sync.accounts.feeds.parsers import open_parsers
from newsfilter_app.sync.edits import add_full_text


def fetch_full_text(profile: Profile, item_id: int) -> None:
    """If this raises `SourceError`, the item is as it was."""
    with open_store(profile.store_path) as db, open_parsers() as parsers, open_client() as client:
        link = items.get(db, item_id).link
        if not link:
            raise SourceError("This item has no link to a web page.")
        add_full_text(db, item_id, *client.run(download_article, client, parsers, link).result())
