"""Keeps a small store of the current format for the tests: `python -m scripts.keep_store_format`.

Beside it goes what the commands say of it, which later releases must still say.
"""

import json
import lzma
import tempfile
from pathlib import Path

from newsfilter_app.profile.folders import Profile
from newsfilter_app.store import backup, migrations
from newsfilter_app.sync.accounts import demo
from tests.support.dovecot import Dovecot, letter
from tests.support.http_server import HttpServer, Story, rss
from tests.support.programs import json_of
from tests.support.store_formats import FORMATS, what_is_stored


def use(folder, server, mailbox):
    def run(*arguments):
        return json_of(folder, *arguments)

    demo.fill(Profile.locate(data_dir=folder))
    feed = rss([Story("Bridge reopens", "Open from noon."), Story("東京の天気", "晴れ")])
    run("feeds", "add", "--folder", "Local/News", server.serve("/feed", feed))
    mailbox.deliver(letter("Plans", to="ann@example.org", sender="me@example.org"), folder="Sent")
    mailbox.deliver(letter("Lunch?", message_id="<a@x>"), letter("Re: Lunch?", in_reply_to="<a@x>"))
    run(*mailbox.add_command())
    run("sync")
    for first in range(1, 60, 6):
        run("rate", "--up", first, first + 1, "--down", first + 2, first + 3)
    run("rate", "--clear", 1, "--down", 2, "--up", 204)
    run("mark", "--read", 70, 201, "--star", 71, 202)
    run("mark", "--opened", 72, "--passed", 73)
    run("interests", "add", "ice hockey")
    run("rules", "mute", "--word", "football")
    run("interests", "forget")
    run("rate", "--up", 80, "--down", 81)


def main():
    name = migrations.SCRIPTS[-1].stem
    with tempfile.TemporaryDirectory() as scratch, HttpServer() as server, Dovecot() as dovecot:
        use(folder := Path(scratch), server, dovecot.new_user())
        backup.copy_out(Profile.locate(data_dir=folder).store_path, folder / "copy")
        with (FORMATS / f"{name}.sqlite.xz").open("xb") as kept:
            kept.write(lzma.compress((folder / "copy").read_bytes()))
        (FORMATS / f"{name}.json").write_text(json.dumps(what_is_stored(folder)) + "\n")


if __name__ == "__main__":
    main()
