"""The strip above a mail's text: its warnings, reply, unsubscribe, and its attachments."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QFrame, QMenu, QSizePolicy

from newsfilter_app.gui.unsubscribe import leave_list
from newsfilter_app.gui.widgets import (
    button,
    column,
    label,
    open_link,
    row,
    tooltip,
    without_mnemonics,
)
from newsfilter_app.gui.worker import in_process
from newsfilter_app.jobs.catalogue import Job
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.items import Item
from newsfilter_app.records.mail import Attachment
from newsfilter_app.sources.mail.files import safe_name
from newsfilter_app.sources.mail.mailto import reply_link
from newsfilter_app.store.database import Database
from newsfilter_app.store.mail import attachments, messages

_MOST_LISTED = 40
_LONGEST_NAME = 260  # pixels
Attached = tuple[int, Attachment]  # with its item's id


class MailBar(QFrame):
    """Hidden unless the item is a mail."""

    sender_decided = Signal(bool)  # whether they are accepted

    def __init__(self, profile: Profile, db: Database) -> None:
        super().__init__()
        self._profile, self._db = profile, db
        self._item: Item | None = None
        self._reply_link = self._unsubscribe_link = ""
        self._attached: list[Attached] = []
        self._folder = Path(
            QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation)
        )
        self.reply_button = button("Reply", self.reply)
        self.unsubscribe_button = button("Unsubscribe", self.unsubscribe)
        self.save_button = button("", self.save_attachments)
        self.accept_button = button("Accept", partial(self.sender_decided.emit, True))
        self.block_button = button("Block", partial(self.sender_decided.emit, False))
        self.accept_button.setToolTip("Always show this sender’s mail (+)")
        self.block_button.setToolTip("Mute this sender (-)")
        self._deciding = self.accept_button, self.block_button
        self.warnings = label(role="error")
        self.menu = QMenu(self)
        self.note, self.problem = label(role="muted"), label(role="error")
        for one in (*self._deciding, self.reply_button, self.unsubscribe_button, self.save_button):
            one.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the list
        self.setLayout(
            column(
                self.warnings,
                row(
                    *self._deciding,
                    self.reply_button,
                    self.save_button,
                    None,
                    self.unsubscribe_button,
                ),
                self.note,
                self.problem,
            )
        )
        self.setProperty("role", "bar")
        self.setContentsMargins(20, 8, 12, 9)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.offer_decision(False)
        self.hide()

    def show_item(self, item: Item | None) -> None:
        mail = messages.of_item(self._db, item.id) if item and item.is_mail else None
        if not (item and self._item and item.id == self._item.id):
            self._say()
        self._item, self._attached = item, []
        self._reply_link = self._unsubscribe_link = ""
        if item and mail:
            self._reply_link = reply_link(mail.reply_to, item.title, mail.identity.message_id)
            self._unsubscribe_link = mail.unsubscribe
            self._attached = attachments.in_thread(self._db, item.id)
            self.reply_button.setToolTip(tooltip(f"To {mail.reply_to}, in your mail program"))
            self.unsubscribe_button.setToolTip(tooltip(mail.unsubscribe[:300]))
            self.save_button.setText(self._summary())
        self.warnings.setText(
            " ".join(warning.in_words for warning in item.warnings) if item else ""
        )
        self.warnings.setVisible(bool(self.warnings.text()))
        self.reply_button.setEnabled(bool(self._reply_link))
        self.unsubscribe_button.setVisible(bool(self._unsubscribe_link))
        self.save_button.setVisible(bool(self._attached))
        self.setVisible(mail is not None)

    def offer_decision(self, offered: bool) -> None:
        for one in self._deciding:
            one.setVisible(offered)

    def reply(self) -> None:
        if self._reply_link and not open_link(self._reply_link):
            self._say(problem="No mail program could be opened.")

    def unsubscribe(self) -> None:
        if self._unsubscribe_link:
            leave_list(self, self._unsubscribe_link, lambda cause: self._say(problem=cause))

    def save_attachments(self) -> None:
        if len(self._attached) == 1:
            self._save_one(self._attached[0])
        elif self._attached:
            self.menu.clear()
            for one in self._attached[:_MOST_LISTED]:
                self.menu.addAction(self._caption(one[1]), partial(self._save_one, one))
            self.menu.addSeparator()
            self.menu.addAction("Save all…", partial(self._save_all, self._attached))
            self.menu.popup(self.save_button.mapToGlobal(self.save_button.rect().bottomLeft()))

    def _summary(self) -> str:
        if len(self._attached) == 1:
            return f"Save {self._caption(self._attached[0][1])}"
        pictures = sum(bool(attachment.content_id) for _, attachment in self._attached)
        counts = {"attachment": len(self._attached) - pictures, "picture": pictures}
        return " and ".join(f"{n} {noun}{'s' * (n > 1)}" for noun, n in counts.items() if n) + "…"

    def _caption(self, attachment: Attachment) -> str:
        # The end of a name tells what kind of file it is, so that part always shows.
        name = self.fontMetrics().elidedText(
            safe_name(attachment.name), Qt.TextElideMode.ElideMiddle, _LONGEST_NAME
        )
        size = QLocale().formattedDataSize(
            attachment.size, 1, QLocale.DataSizeFormat.DataSizeSIFormat
        )
        return f"{without_mnemonics(name)} ({size})"

    def _save_one(self, attached: Attached) -> None:
        suggested = str(self._folder / safe_name(attached[1].name))
        if name := QFileDialog.getSaveFileName(self, "Save the attachment", suggested)[0]:
            self._folder = Path(name).parent
            self._download(Job.SAVE_ATTACHMENT, *attached, Path(name), saved=name)

    def _save_all(self, attached: Sequence[Attached]) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Save them all in", str(self._folder)):
            self._folder = Path(name)
            saved = f"{len(attached)} files in {name}"
            self._download(Job.SAVE_ATTACHMENTS, attached, Path(name), saved=saved)

    def _download(self, job: Job, *arguments: object, saved: str) -> None:
        self._say("Saving…")
        in_process(
            self,
            job,
            self._profile,
            *arguments,
            on_done=lambda _: self._say(f"Saved {saved}."),
            on_error=self._on_failed,
        )

    def _on_failed(self, cause: str) -> None:
        """Shown even if the reader has moved on to a feed's item."""
        self._say(problem=f"The attachment was not saved. {cause}")
        self.show()

    def _say(self, note: str = "", problem: str = "") -> None:
        for line, text in ((self.note, note), (self.problem, problem)):
            line.setText(text)
            line.setVisible(bool(text))
