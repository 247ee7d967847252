"""Fetches and decodes an item's pictures, away from the GUI thread."""

import threading
from collections import deque
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QBuffer, QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QImage, QImageReader

from newsfilter_app.errors import SourceError
from newsfilter_app.gui.worker import in_thread
from newsfilter_app.profile.folders import Profile
from newsfilter_app.store.database import open_store
from newsfilter_app.store.mail import attachments
from newsfilter_app.timeline.article import Picture

MAX_MEGAPIXELS = 50
_WIDEST = 1600
_AT_ONCE = 4
_FORMATS = (b"png", b"jpeg", b"gif", b"webp", b"bmp")  # not SVG, which can name local files
_one_mail_download = threading.Lock()  # the first brings all of a mail's pictures


def is_remote(picture: Picture) -> bool:
    return not picture[1].startswith("cid:")


class Pictures(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, profile: Profile) -> None:
        super().__init__(parent)
        self.loaded: dict[Picture, QImage] = {}
        self.errors: list[str] = []
        self._profile = profile
        self._asked: set[Picture] = set()
        self._waiting: deque[Picture] = deque()
        self._running: set[Picture] = set()

    def clear(self) -> None:
        for held in (self.loaded, self.errors, self._asked, self._waiting, self._running):
            held.clear()

    def load(self, pictures: Iterable[Picture]) -> None:
        self._waiting += [picture for picture in pictures if picture not in self._asked]
        self._asked.update(self._waiting)
        while self._waiting and len(self._running) < _AT_ONCE:
            self._running.add(picture := self._waiting.popleft())
            arrived = partial(self._on_arrived, picture)
            in_thread(self, _fetch, self._profile, picture, on_done=arrived, on_error=arrived)

    def _on_arrived(self, picture: Picture, image_or_error: QImage | str) -> None:
        if picture not in self._running:  # the reader has moved on
            return
        self._running.remove(picture)
        if isinstance(image_or_error, str):
            self.errors.append(image_or_error)
        else:
            self.loaded[picture] = image_or_error
        self.load(())
        self.changed.emit()


def _fetch(profile: Profile, picture: Picture) -> QImage:
    item_id, address = picture
    if is_remote(picture):
        from newsfilter_app.sources.http import fetch_image

        return decode(fetch_image(address))
    with open_store(profile.store_path) as db:
        if attachments.picture(db, item_id, address) is None:
            from newsfilter_app.sync.accounts.imap.attachments import fetch_pictures

            with _one_mail_download:
                fetch_pictures(profile, item_id)
        if (content := attachments.picture(db, item_id, address)) is None:
            raise SourceError("It is missing from the mail, or too large to show.")
    return decode(content)


def decode(content: bytes) -> QImage:
    buffer = QBuffer()
    buffer.setData(QByteArray(content))
    reader = QImageReader(buffer)
    if reader.format().data() not in _FORMATS:
        raise SourceError("It is not a PNG, JPEG, GIF, WebP or BMP picture.")
    if reader.size().width() * reader.size().height() > MAX_MEGAPIXELS * 1_000_000:
        raise SourceError(f"It is over the limit of {MAX_MEGAPIXELS} megapixels.")
    reader.setAutoTransform(True)
    if (image := reader.read()).isNull():
        raise SourceError("The picture is damaged.")
    if image.width() > _WIDEST:
        return image.scaledToWidth(_WIDEST, Qt.TransformationMode.SmoothTransformation)
    return image
