"""Makes untrusted HTML safe and quick to draw, and converts between HTML and text."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from html import escape, unescape
from urllib.parse import urlsplit

import nh3
from selectolax.lexbor import LexborHTMLParser, LexborNode

from newsfilter_app.records.items import Markup

MAX_NESTING = 2000  # HTML parsers take time in the square of the depth
_MAX_TABLE_CELLS = 1500
_MAX_CELL_SPAN = 30

_BLOCKS = {
    *("p", "div", "blockquote", "pre", "hr", "br", "ul", "ol", "li", "dl", "dt", "dd"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "table", "caption", "tr"),
}
_INLINES = {
    *("a", "b", "strong", "i", "em", "u", "s", "code", "kbd", "sub", "sup", "small", "cite"),
    *("img", "thead", "tbody", "tfoot", "td", "th"),
}
# Qt does not know these, and would run their text together.
_SECTIONS = (
    "address article aside center details figcaption figure footer header main noscript section"
)
_SECTION_TAG = re.compile(rf"(</?)(?:{_SECTIONS.replace(' ', '|')})(?=[\s>])", re.I)
_UNSHOWN = {"script", "style", "title", "template", "iframe", "svg", "select", "textarea"}
_ATTRIBUTES = {
    "*": {"dir"},
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "table": {"role"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_NEED_NO_END_TAG = {"br", "hr", "img", "p", "li", "dt", "dd", "td", "th", "tr", "meta", "input"}

_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*)[^<>]*", re.I)
_MAY_HIDE_SOMETHING = re.compile(r"<img|display\s*:|\shidden", re.I)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.I)
_TINY_STYLE = re.compile(r"(?<![-\w])(?:width|height)\s*:\s*[0-2]px", re.I)
_TABLE_EDGE = re.compile(r"(?=<table)|(?<=</table>)")
_TABLE_FRAME = re.compile(r"</?(?:table|thead|tbody|tfoot|tr)\b[^>]*>")
_TABLE_CELL = re.compile(r"<(/?)(?:td|th|caption)\b[^>]*>")
_CELL_START = re.compile(r"<t[dh]\b[^>]*>")
_SPAN = re.compile(r' (row|col)span="([0-9]+)"')
_PRESENTATION = re.compile(r'<table[^>]* role="(?:presentation|none)"')
_ADDRESS = re.compile(r"""https?://[^\s<>"]*[^\s<>"'.,;:!?)\]]""")
_QUOTE_MARKS = re.compile(r"(?:> ?){0,8}")
_LINE_END = "\u2029"
_HIDDEN_SPANS = [
    (re.compile(start, re.I), re.compile(end, re.I))
    for start, end in (("<!--", "-->"), (r"<title\b", "</title"), (r"<script\b", "</script"))
]
_HIDDEN_SPAN_START = re.compile(r"<(?:!--|title|script)", re.I)


def to_html(markup: Iterable[Markup]) -> str:
    """What arrived, made safe to show."""
    return "".join(
        clean_html(piece.content, piece.base_url) if piece.is_html else text_to_html(piece.content)
        for piece in markup
    )


def to_text(markup: Iterable[Markup]) -> str:
    """What a reader would see of it."""
    texts = (html_to_text(to_html([p])) if p.is_html else p.content.strip() for p in markup)
    return "\n\n".join(filter(None, texts))


def safe_link(url: str) -> str:
    """The address if a click may open it, else ""."""
    url = url.strip()
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    is_web = parts.scheme in ("http", "https") and parts.hostname
    return url if is_web or parts.scheme == "mailto" else ""


def clean_html(html: str, base_url: str = "") -> str:
    """Keep the structure of the text, and drop scripts, styles, trackers and layout tables."""
    if _HIDDEN_SPAN_START.search(html):
        html = _without_unclosed_start(html)
    if _nested_too_deeply(html):
        notice = f"[Shown as plain text: its markup is nested over {MAX_NESTING:,} levels deep.]"
        return text_to_html(f"{notice}\n\n{html_to_text(html)}")
    html = _SECTION_TAG.sub(r"\1div", html)
    if _MAY_HIDE_SOMETHING.search(html):
        html = _without_invisible(html)
    has_addresses = "=" in html
    clean = _cleaner(base_url if has_addresses else "").clean(html).strip()
    return _without_layout_tables(clean) if "<table" in clean else clean


def html_to_text(html: str) -> str:
    """The readable text, a line to a paragraph."""
    if "<" not in html:
        return " ".join(unescape(html).split())
    if _nested_too_deeply(html):
        return " ".join(unescape(re.sub(r"<[^<>]*>", " ", html)).split())
    tree = LexborHTMLParser(_SECTION_TAG.sub(r"\1div", html))
    tree.strip_tags(list(_UNSHOWN))
    for node in tree.css(",".join(_BLOCKS)):
        node.insert_before(_LINE_END)
        node.insert_after(_LINE_END)
    for cell in tree.css("td,th"):
        cell.insert_after(" ")
    lines = (" ".join(line.split()) for line in tree.text(separator="").split(_LINE_END))
    return "\n".join(line for line in lines if line)


def text_to_html(text: str) -> str:
    """Plain text as paragraphs, with its addresses as links and its "> " lines as quotes."""
    parts: list[str] = []
    depth, in_paragraph = 0, False
    for line in [*text.splitlines(), ""]:
        marks = match[0] if (match := _QUOTE_MARKS.match(line)) else ""
        content, step = line[len(marks) :].rstrip(), marks.count(">") - depth
        if in_paragraph and (step or not content):
            parts.append("</p>")
            in_paragraph = False
        parts.append("<blockquote>" * step + "</blockquote>" * -step)
        depth += step
        if content:
            parts += ["<br>" if in_paragraph else "<p>", _linked(content)]
            in_paragraph = True
    return "".join(parts)


def _linked(line: str) -> str:
    parts, done = [], 0
    for match in _ADDRESS.finditer(line):
        address = escape(match[0])
        parts += [escape(line[done : match.start()]), f'<a href="{address}">{address}</a>']
        done = match.end()
    return "".join([*parts, escape(line[done:])])


@lru_cache(maxsize=32)
def _cleaner(base_url: str) -> nh3.Cleaner:
    try:
        return _new_cleaner(("rewrite_with_base", safe_link(base_url)))
    except ValueError:  # no usable base, so relative addresses lead nowhere
        return _new_cleaner("deny")


def _new_cleaner(url_relative: "nh3.UrlRelative") -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=_BLOCKS | _INLINES,
        clean_content_tags=_UNSHOWN,
        attributes=_ATTRIBUTES,
        attribute_filter=_checked_attribute,
        link_rel=None,
        url_schemes={"http", "https", "mailto", "cid"},
        url_relative=url_relative,
    )


def _checked_attribute(_tag: str, name: str, value: str) -> str | None:
    if name in ("colspan", "rowspan", "width", "start"):
        most = _MAX_CELL_SPAN if name.endswith("span") else 9999
        return value if re.fullmatch("[0-9]{1,4}", value) and int(value) <= most else None
    return value


def _nested_too_deeply(html: str) -> bool:
    if html.count("<") <= MAX_NESTING:
        return False
    unclosed: Counter[str] = Counter()
    depth = 0
    for match in _TAG.finditer(html):
        name = match[2].lower()
        if name in _NEED_NO_END_TAG or (match[1] and not unclosed[name]):
            continue
        step = -1 if match[1] else 1
        unclosed[name] += step
        depth += step
        if depth > MAX_NESTING:
            return True
    return False


def _without_unclosed_start(html: str) -> str:
    """A comment, title or script that never ends would hide all that follows it."""
    for start, end in _HIDDEN_SPANS:
        after_last_end = max((match.end() for match in end.finditer(html)), default=0)
        html = html[:after_last_end] + start.sub("<span ", html[after_last_end:])
    return html


def _without_invisible(html: str) -> str:
    tree = LexborHTMLParser(f"<body>{html}")
    for node in reversed(tree.css("body [hidden], body [style], img")):
        if _is_invisible(node):
            node.decompose()
    return tree.html or ""


def _is_invisible(node: LexborNode) -> bool:
    attributes = node.attributes
    style = attributes.get("style") or ""
    if "hidden" in attributes or _HIDDEN_STYLE.search(style):
        return True
    sizes = {(attributes.get(side) or "").removesuffix("px") for side in ("width", "height")}
    return node.tag == "img" and bool(sizes & {"0", "1", "2"} or _TINY_STYLE.search(style))


def _without_layout_tables(clean: str) -> str:
    """Keep only grids of data. Qt's layout time doubles with each level of nested tables.

    Cleaned markup is well formed and escapes every "<" in text and attributes, so its tags
    can be matched as they stand.
    """
    kept_cells = 0

    def flatten_unless_grid(piece: str) -> str:
        nonlocal kept_cells
        rows = piece.count("<tr")
        cells = piece.count("</td>") + piece.count("</th>")
        is_table = piece.startswith("<table") and piece.endswith("</table>")
        is_grid = is_table and 2 <= rows < cells and not _PRESENTATION.match(piece)
        if is_grid and kept_cells + (area := _area(piece)) <= _MAX_TABLE_CELLS:
            kept_cells += area
            return piece
        return _TABLE_FRAME.sub("", _TABLE_CELL.sub(r"<\1div>", piece))

    return "".join(map(flatten_unless_grid, _TABLE_EDGE.split(clean)))


def _area(table: str) -> int:
    """The cells that Qt lays out, which include those spanned and those missing from a row."""
    widths: Counter[int] = Counter()
    for number, row in enumerate(table.split("<tr")[1:]):
        for cell in _CELL_START.findall(row):
            spans = {side: max(int(count), 1) for side, count in _SPAN.findall(cell)}
            for covered in range(number, number + spans.get("row", 1)):
                widths[covered] += spans.get("col", 1)
    return (max(widths) + 1) * max(widths.values())
