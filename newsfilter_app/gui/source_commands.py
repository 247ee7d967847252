"""What the menus do to feeds, folders and accounts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from newsfilter_app.gui.dialogs.add_feed import AddFeedDialog
from newsfilter_app.gui.dialogs.ask import ask_for_folder, ask_for_name
from newsfilter_app.gui.live.open_profile import OpenProfile
from newsfilter_app.gui.live.refresher import Refresher
from newsfilter_app.gui.menus import Menus
from newsfilter_app.gui.widgets import confirm
from newsfilter_app.gui.worker import in_process
from newsfilter_app.records.sources import Source, SourceKind
from newsfilter_app.store import sources
from newsfilter_app.timeline.sidebar import SidebarEntry
from newsfilter_app.views import errands, triage
from newsfilter_app.views.errands import SyncRequest

_OPML_FILES = "OPML (*.opml *.xml *.OPML *.XML);;All files (*)"
_NOTES_SHOWN = 3


class SourceCommands(QObject):
    said = Signal(str)

    def __init__(
        self, window: QWidget, opened: OpenProfile, menus: Menus, refresher: Refresher
    ) -> None:
        super().__init__(window)
        self._window, self._opened, self._menus, self._refresher = window, opened, menus, refresher
        self._place: SidebarEntry | None = None
        menus.add_feed.triggered.connect(lambda: self.add_feed())
        menus.add_account.triggered.connect(lambda: self.open_account(None))
        menus.filing.triggered.connect(self._open_filing)
        menus.import_opml.triggered.connect(self._choose_opml)
        menus.export_opml.triggered.connect(self._export_opml)
        menus.refresh.triggered.connect(lambda: refresher.request(SyncRequest()))
        for action, command in {
            menus.rename: self._rename,
            menus.move: self._move,
            menus.always_images: self._set_images,
            menus.always_full_text: self._set_full_text,
            menus.edit_account: lambda place: self.open_account(place.account_id),
            menus.remove: self._remove,
        }.items():
            action.triggered.connect(lambda _=False, command=command: command(self._place))

    def act_on(self, place: SidebarEntry | None) -> None:
        self._place, menus = place, self._menus
        source = place.source if place else None
        is_folder = place is not None and place.folder is not None
        is_account = place is not None and place.account_id is not None
        is_feed = source is not None and source.kind is not SourceKind.MAIL
        menus.rename.setEnabled(source is not None or is_folder)
        menus.move.setEnabled(is_feed or is_folder)
        menus.remove.setEnabled(is_feed or is_folder or is_account)
        menus.edit_account.setEnabled(is_account)
        menus.always_images.setEnabled(source is not None)
        menus.always_images.setChecked(source is not None and source.load_images)
        menus.always_full_text.setEnabled(is_feed)
        menus.always_full_text.setChecked(source is not None and source.full_text)

    def add_feed(self, address: str = "") -> None:
        folder = self._place.folder if self._place else None
        dialog = AddFeedDialog(self._window, self._opened, address, folder or "")
        dialog.subscribed.connect(self._on_subscribed)
        dialog.open()
        if address:
            dialog.submit()

    def add_feeds(self, outlines: list[tuple[str, str, str]]) -> None:
        self._opened.edits.write(sources.add_feeds, outlines)
        self._opened.edits.after_writing(lambda: self._refresher.request(SyncRequest()))

    def import_opml(self, path: Path) -> None:
        def imported(outcome: tuple[str, tuple[str, ...]]) -> None:
            summary, notes = outcome
            self.said.emit(summary)
            if notes:
                more = f" And {len(notes) - _NOTES_SHOWN} more." * (len(notes) > _NOTES_SHOWN)
                self._opened.failed.emit(" ".join(notes[:_NOTES_SHOWN]) + more)
            self._refresher.request(SyncRequest(due_only=True))

        self._errand(errands.import_opml, path, then=imported)

    def _on_subscribed(self, source: Source) -> None:
        self._opened.catch_up()
        self._refresher.request(SyncRequest(feed_ids=(source.id,), with_mail=False))

    def _choose_opml(self) -> None:
        if name := QFileDialog.getOpenFileName(self._window, "Import OPML", "", _OPML_FILES)[0]:
            self.import_opml(Path(name))

    def _export_opml(self) -> None:
        name, _ = QFileDialog.getSaveFileName(
            self._window, "Export OPML", "feeds.opml", _OPML_FILES
        )
        if name:
            self._errand(
                errands.export_opml, Path(name), then=lambda _: self.said.emit("Exported.")
            )

    def open_account(self, account_id: int | None) -> None:
        from newsfilter_app.gui.mail.account_dialog import AccountDialog

        dialog = AccountDialog(self._opened.profile, self._opened.db, account_id, self._window)
        dialog.accepted.connect(lambda: self._refresher.request(SyncRequest(feed_ids=())))
        dialog.finished.connect(self._opened.catch_up)
        dialog.open()

    def _open_filing(self) -> None:
        from newsfilter_app.gui.mail.filing_dialog import FilingDialog

        dialog = FilingDialog(self._opened.profile, self._opened.db, self._window)
        dialog.finished.connect(self._opened.catch_up)
        dialog.open()

    def _rename(self, place: SidebarEntry) -> None:
        def rename(name: str) -> None:
            if place.source:
                self._opened.edits.step(triage.rename_source, place.source, name)
            elif place.folder and sources.folder_path(name):
                self._opened.edits.step(
                    triage.rename_folder,
                    place.folder,
                    place.folder.removesuffix(place.title) + name,
                )

        ask_for_name(self._window, place.title, rename)

    def _move(self, place: SidebarEntry) -> None:
        def move(folder: str) -> None:
            if place.source:
                self._opened.edits.step(triage.move_source, place.source, folder)
            elif f"{sources.folder_path(folder)}/".startswith(f"{place.folder}/"):
                self.said.emit("A folder cannot be moved into itself.")
            elif place.folder:
                self._opened.edits.step(
                    triage.rename_folder, place.folder, f"{folder}/{place.title}"
                )

        folders = (source.folder for source in sources.listed(self._opened.db))
        current = place.source.folder if place.source else (place.folder or "").rpartition("/")[0]
        ask_for_folder(self._window, folders, current, move)

    def _set_images(self, place: SidebarEntry) -> None:
        enabled = self._menus.always_images.isChecked()
        self._opened.edits.write(sources.set_load_images, *place.view.source_ids, enabled)

    def _set_full_text(self, place: SidebarEntry) -> None:
        enabled, edits = self._menus.always_full_text.isChecked(), self._opened.edits
        edits.write(sources.set_full_text, *place.view.source_ids, enabled)
        if enabled:
            request = SyncRequest(feed_ids=place.view.source_ids, with_mail=False)
            edits.after_writing(partial(self._refresher.request, request))

    def _remove(self, place: SidebarEntry) -> None:
        what = f"“{place.title}”" + (" and every feed in it" if place.folder else "")
        server = " Nothing changes on the server." if place.account_id else ""
        question = f"Remove {what}? What you rated or starred stays.{server}"
        if not confirm(self._window, question, "Remove"):
            return
        self._opened.edits.forget_steps()
        if place.account_id:
            self._errand(errands.remove_account, place.account_id)
        else:
            self._errand(errands.unsubscribe, place.view.source_ids)

    def _errand(
        self, job: Callable[..., Any], argument: object, then: Callable[[Any], object] = bool
    ) -> None:
        def done(outcome: Any) -> None:
            self._opened.catch_up()
            then(outcome)

        failed = self._opened.failed.emit
        in_process(self, job, self._opened.profile, argument, on_done=done, on_error=failed)
