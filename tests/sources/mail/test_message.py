import base64
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.sources.html import to_html
from newsfilter_app.sources.mail.files import safe_name
from newsfilter_app.sources.mail.mailto import reply_link
from newsfilter_app.sources.mail.message import parse_message
from tests.support.dovecot import letter, multipart

PICTURE = b"Content-Type: image/png\nContent-Transfer-Encoding: base64\nContent-ID: <a@b>\n\nUE5H"
PAGE = b'Content-Type: text/html\n\n<p>Look</p><img src="cid:a@b">'


def with_headers(*headers, body=b"Hello."):
    return parse_message(b"\n".join([*headers, b"", body]))


@pytest.mark.parametrize(
    ("label", "body", "text"),
    [
        (b"us-ascii", "Grüße".encode(), "Grüße"),
        (b"ANSI_X3.4-1968", "✓ done".encode(), "✓ done"),
        (b"us-ascii", b"\x93Hi\x94", "“Hi”"),
        (b"CP932", "①髙橋".encode("cp932"), "①髙橋"),
        (b"iso-8859-1", "café".encode(), "café"),
        (b"utf-7", b"+AKM-5", "£5"),
        (b"no-such-thing", b"caf\xe9", "café"),
    ],
)
def test_charset_labels_are_read_as_they_were_meant(label, body, text):
    assert with_headers(b"Content-Type: text/plain; charset=" + label, body=body).entry.text == text


@pytest.mark.parametrize(
    ("charset", "encoding", "subject"),
    [(b"koi8-r", "koi8-r", "Привет"), (b"utf-8", "latin-1", "Café"), (b"gbk", "gbk", "你好")],
)
def test_a_raw_8_bit_subject(charset, encoding, subject):
    kind = b"Content-Type: text/plain; charset=" + charset
    assert with_headers(b"Subject: " + subject.encode(encoding), kind).entry.title == subject


@pytest.mark.parametrize(
    ("header", "author", "sender"),
    [
        (b"Doe, Jane <Jane@Example.org>", "Doe, Jane", "jane@example.org"),
        (b"jane@example.org (Jane)", "Jane", "jane@example.org"),
        (b'"boss@example.org" <x@spam.example>', "boss@example.org", "x@spam.example"),
        (b"=?utf-8?q?=3Cboss=40example.org=3E?= <x@y>", "<boss@example.org>", "x@y"),
        (b"Mail Delivery System", "Mail Delivery System", ""),
    ],
)
def test_a_name_cannot_pass_for_the_senders_address(header, author, sender):
    entry = with_headers(b"From: " + header).entry
    assert (entry.author, entry.sender) == (author, sender)


@pytest.mark.parametrize("header", [b"X-Original-From", b"Reply-To"])
def test_the_author_is_found_behind_a_list_that_rewrites_from(header):
    mail = with_headers(
        b"From: Ann via Garden <garden@example.org>",
        b"List-Post: <mailto:garden@example.org>",
        header + b": Ann <ann@example.org>",
    )
    assert (mail.entry.sender, mail.mailing_list.title) == ("ann@example.org", "garden")


@pytest.mark.parametrize(
    ("header", "link"),
    [
        (b"<mailto:u@x.example>,\n <https://x.example/u?\n a=1>", "https://x.example/u?a=1"),
        (b"=?us-ascii?Q?=3Chttps=3A=2F=2Fx=2Ee?=\n =?us-ascii?Q?x=2Fu=3E?=", "https://x.ex/u"),
        (b"https://x.example/u", "https://x.example/u"),
        (
            b"<mailto:u+1@x.example?Subject=a+b&attach=/etc/passwd>",
            "mailto:u+1@x.example?subject=a%2Bb",
        ),
        (b"<javascript:alert(1)>, <file:///etc/passwd>", ""),
    ],
)
def test_the_unsubscribe_link(header, link):
    mail = with_headers(b"From: a@x", b"List-Id: <news.x>", b"List-Unsubscribe: " + header)
    assert mail.mailing_list.unsubscribe == link


@pytest.mark.parametrize(
    ("list_id", "key"),
    [(b"<weekly.example.org>", "weekly.example.org"), (b"mc list <5f2e.81234.x>", "w@example.org")],
)
def test_a_newsletter_is_named_after_its_sender_and_keyed_by_what_lasts(list_id, key):
    found = with_headers(
        b"From: The Weekly <w@example.org>",
        b"List-Unsubscribe: <https://x>",
        b"List-Id: " + list_id,
    ).mailing_list
    assert (found.key, found.title) == (key, "The Weekly")


@pytest.mark.parametrize("parts", [(PAGE, PICTURE), (PICTURE, PAGE)], ids=["after", "before"])
def test_a_picture_shows_where_the_page_names_it(parts):
    mail = parse_message(multipart("related", *parts))
    assert to_html(mail.entry.markup) == '<p>Look</p><img src="cid:a@b">'
    assert [(one.content_id, one.data) for one in mail.attachments] == [("a@b", b"PNG")]


def test_a_text_file_marked_inline_is_shown_and_can_be_saved():
    patch = b"Content-Disposition: inline; filename*=utf-8''f%C3%BCr.patch\n\n+ fixed"
    mail = parse_message(multipart("mixed", b"\nSee this.", patch))
    assert mail.entry.text == "See this.\n\n+ fixed"
    assert [(one.name, one.data) for one in mail.attachments] == [("für.patch", b"+ fixed")]


def test_a_forwarded_message_in_base64_can_be_saved():
    inner = letter("Inner")
    headers = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    mail = parse_message(multipart("mixed", b"\nFYI", headers + base64.encodebytes(inner)))
    assert mail.entry.text == "FYI"
    assert [(one.name, one.data) for one in mail.attachments] == [("message.eml", inner)]


def test_an_empty_alternative_yields_to_one_with_words():
    raw = multipart("alternative", b"\nWords", b"Content-Type: text/html\n\n<html></html>")
    assert parse_message(raw).entry.text == "Words"


def test_parts_are_found_when_the_header_names_another_boundary():
    raw = multipart("related", PAGE, PICTURE).replace(b'boundary="', b'boundary="other')
    mail = parse_message(b"From someone\nSubject: Hi\n" + raw)
    assert (mail.entry.title, mail.entry.text, mail.attachments[0].data) == ("Hi", "Look", b"PNG")


@pytest.mark.parametrize(
    ("header", "text"), [(b"Subject: Hi", "Hi"), (b"Content-Type: text/plain", "<html>Hi</html>")]
)
def test_a_page_is_shown_as_one_unless_it_is_labelled_as_plain_text(header, text):
    assert with_headers(header, body=b"<html>Hi</html>").entry.text == text


@pytest.mark.parametrize("unclosed", [b"<!--#rotate>", b"<TITLE>", b"<script type=x>"])
def test_markup_that_is_never_closed_hides_no_text(unclosed):
    page = b"<title>No</title><!-- no -->One " + unclosed + b"two"
    assert with_headers(b"Content-Type: text/html", body=page).entry.text == "One two"


def test_a_date_is_turned_into_utc():
    published = with_headers(b"Date: 5 Mar 24 09:00 +0700").entry.published
    assert published == datetime(2024, 3, 5, 2, tzinfo=UTC)


_PIECES = [
    *(
        b"\n",
        b"\r\n",
        b"\n\n",
        b" ",
        b"\0",
        b"\xff",
        b"<",
        b">",
        b'"',
        b"@",
        b"=",
        b"--b",
        b"--b--",
    ),
    *(
        b"\nFrom: ",
        b"\nSubject: ",
        b"\nDate: ",
        b"\nMessage-ID: ",
        b"\nList-Id: ",
        b"\nReferences: ",
    ),
    *(b"\nList-Unsubscribe: <mailto:", b"\nContent-Transfer-Encoding: base64", b"; charset="),
    *(b"\nContent-Type: multipart/mixed; boundary=b", b"\nContent-Type: message/rfc822"),
    *(b"\nContent-Type: a/b; name*=utf-7''+2AA-", b"=?utf-7?q?+2AA-?=", b"=?utf-8?b?", b"?="),
]


@given(st.lists(st.sampled_from(_PIECES) | st.binary(max_size=4), max_size=40))
def test_any_bytes_are_decoded_into_text_that_can_be_stored(pieces):
    mail = parse_message(b"X: y" + b"".join(pieces))
    texts = [
        mail.entry.title,
        mail.entry.text,
        to_html(mail.entry.markup),
        mail.entry.author,
        mail.message_id,
    ]
    assert "could not be decoded" not in mail.entry.text
    assert "".join([*texts, *mail.references, *(one.name for one in mail.attachments)]).encode()


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("../../.bashrc", "bashrc"),
        ("C:\\Windows\\nul.txt", "_nul.txt"),
        ("photo\u202egnp.exe", "photognp.exe"),
        ("-rf a:b?.txt. ", "rf a_b_.txt"),
        ("..", "attachment"),
        ("é" * 300 + ".pdf", "é" * 98 + ".pdf"),
    ],
)
def test_an_attachments_name_is_made_safe(name, safe):
    assert safe_name(name) == safe


def test_a_reply_goes_to_one_address_and_sets_no_other_field():
    assert reply_link("a?bcc=x@y", "RE: Hi", "") == "mailto:a%3Fbcc=x@y?subject=RE%3A%20Hi"
    assert reply_link("a@x,b@y", "Hi", "") == reply_link("", "Hi", "") == ""
