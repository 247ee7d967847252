import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.records.items import Authentication, Form
from newsfilter_app.records.mail import Addressed
from newsfilter_app.sources.mail.headers import asks_to_unsubscribe
from newsfilter_app.sources.mail.message import parse_message

PASSED, FAILED, NONE = Authentication.PASSED, Authentication.FAILED, Authentication.NONE
PASS = "Authentication-Results: mx.example.net; dmarc=pass header.from=bank.example"


def entry(*headers, sender="ann@bank.example", html="Hello"):
    lines = [*headers, f"From: {sender}", "Subject: Hi", "Content-Type: text/html", "", html]
    return parse_message("\n".join(lines).encode()).entry


def results(text, server="mx.example.net; "):
    return f"Authentication-Results: {server}{text}"


@pytest.mark.parametrize(
    ("headers", "verdict"),
    [
        ([], NONE),
        ([PASS], PASSED),
        ([results("DMARC = Pass")], PASSED),
        ([results("dkim=pass header.i=@mail.bank.example; spf=fail")], PASSED),
        ([results("spf=pass (good) smtp.mailfrom=bounce@bank.example")], PASSED),
        ([results("spf=pass smtp.mailfrom=bank.example;dmarc=pass action=none", "")], PASSED),
        # A pass for another domain says nothing of this sender.
        ([results("dkim=pass header.d=evilbank.example; spf=pass smtp.mailfrom=x.example")], NONE),
        ([results("dmarc=pass header.from=evil.example")], NONE),
        ([results("dkim=pass header.d=x.example; dmarc=fail (p=NONE)")], FAILED),
        ([results("dkim=none; spf=fail smtp.mailfrom=bank.example")], FAILED),
        ([results("spf=none; compauth=fail reason=001", "")], FAILED),
        ([results("dkim=fail header.d=bank.example; spf=pass smtp.mailfrom=list.example")], NONE),
        ([results("dmarc=temperror; spf=softfail")], NONE),
        # What the sender wrote is not believed: in a comment, a quoted string or a lower header.
        ([results("spf=none (of x; dmarc=pass (yes); @x.example)")], NONE),
        ([results('spf=none smtp.mailfrom="x; dmarc=pass"@x.example')], NONE),
        ([results('spf=pass smtp.mailfrom="@bank.example x"@x.example')], NONE),
        ([results("dmarc=fail"), PASS], FAILED),
        ([results("spf=none"), "Received: from x.example", PASS], NONE),
        ([results("spf=none"), results("dmarc=pass", "other.example.net; ")], NONE),
        ([PASS, results("dmarc=fail", "elsewhere.example; ")], PASSED),
        # One server may add several.
        ([results("spf=none"), "X-Spam: no", PASS], PASSED),
        (
            [
                results("bimi=none", "bimi.icloud.com; "),
                results("dmarc=fail", "dmarc.icloud.com; "),
            ],
            FAILED,
        ),
    ],
)
def test_only_the_verdict_of_the_users_own_server_counts(headers, verdict):
    mail = entry(*headers)
    assert (mail.authentication, "forged" in mail.warnings) == (verdict, verdict is FAILED)


@given(st.text('abdmrc=pass;()"\\ @.', max_size=60))
def test_nothing_below_a_failure_turns_it_into_a_pass(text):
    assert entry(results("dmarc=fail"), results(text), PASS).authentication is FAILED


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("List-Id: <talk.example>", Form.BULK),
        ("List-Unsubscribe: <https://bank.example/u>", Form.BULK),
        ("Precedence: Bulk", Form.BULK),
        ("Precedence: first-class", Form.LETTER),
        ("Auto-Submitted: auto-generated", Form.LETTER),
    ],
)
def test_list_headers_make_bulk_mail(header, form):
    assert entry(header).form is form


@pytest.mark.parametrize(
    ("text", "address", "warns"),
    [
        ("https://bank.example/pay", "https://evil.example/", True),
        ("Log in at <b>www.bank</b>.example today", "https://bank.example.evil.example/", True),
        ("paypal.com", "https://paypal.com@evil.example/", True),
        ("https://bank.example", "https://evil.example\\@bank.example/", True),
        ("https://bank.example", "https://bаnk.example/", True),
        (
            "https://bank.example",
            "https://a.safelinks.protection.outlook.com/?url=https://x.example",
            True,
        ),
        (
            "https://bank.example",
            "https://a.safelinks.protection.outlook.com/?url=https://bank.example",
            False,
        ),
        ("WWW.Bank.example", "https://login.bank.example/", False),
        ("https://bücher.example", "https://xn--bcher-kva.example/", False),
        ("Read more", "https://click.example/", False),
        ("README.md", "https://git.example/", False),
        ("Amazon.com buys a rival", "https://news.example/", False),
    ],
)
def test_a_link_that_names_another_host(text, address, warns):
    assert entry(html=f'<a href="{address}">{text}</a>').warnings == ("link-elsewhere",) * warns


def test_a_confirmed_newsletter_may_count_the_clicks_on_its_own_address():
    own, other = (f'<a href="https://click.example/">www.{n}.example</a>' for n in ("bank", "shop"))
    assert not entry(PASS, "Precedence: bulk", html=own).warnings
    assert entry(PASS, "Precedence: bulk", html=other).warnings
    assert entry("Precedence: bulk", html=own).warnings


@pytest.mark.parametrize(
    ("sender", "headers", "warns"),
    [
        ("ann@bank.example", ["Reply-To: ann@evil.example"], True),
        ("ann@bank.example", ["Reply-To: ann@bank.example, ann@evil.example"], True),
        ("ann@gmail.com", ["Reply-To: ann.2@gmail.com"], True),
        ("ann@gmail.com", ["Reply-To: Ann <ANN@gmail.com>"], False),
        ("ann@bank.example", ["Reply-To: desk@help.bank.example"], False),
        ("no-reply@bank.example", ["Reply-To: bank@desk.example"], False),
        ("ann@bank.example", ["Reply-To: talk@list.example", "List-Id: <talk.example>"], False),
    ],
)
def test_a_letter_whose_reply_goes_elsewhere(sender, headers, warns):
    assert entry(*headers, sender=sender).warnings == ("reply-elsewhere",) * warns


@pytest.mark.parametrize(
    ("address", "subject", "is_request"),
    [
        ("deals@shop.example", "Unsubscribe me, please", True),
        ("deals@shop.example", "STOP", True),
        ("talk-leave@list.example", "", True),
        ("unsubscribe+a81@shop.example", "a81", True),
        ("ann@example.org", "Stop by on Friday?", False),
        ("leaver@example.org", "Leave in May", False),
    ],
)
def test_a_request_to_unsubscribe_is_told_from_a_letter(address, subject, is_request):
    assert asks_to_unsubscribe(Addressed(address, subject)) == is_request
