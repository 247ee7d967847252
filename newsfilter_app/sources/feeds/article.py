"""Takes the article out of a web page."""

import trafilatura

from newsfilter_app.records.items import Markup
from newsfilter_app.sources.feeds import limits
from newsfilter_app.sources.feeds.repair import document_text
from newsfilter_app.sources.html import to_text


def extract_article(page: bytes, url: str, charset: str) -> tuple[list[Markup], str]:
    """Its markup and its text, without the page's menus, adverts and comments."""
    limits.check(page.count(b"<"), limits.MAX_PAGE_TAGS, "tags")
    article = trafilatura.extract(
        document_text(page, charset),
        output_format="html",
        include_comments=False,
        include_formatting=True,
        include_images=True,
        include_links=True,
    )
    markup = [Markup(article or "", base_url=url)]
    return markup, to_text(markup)
