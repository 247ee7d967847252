"""Makes the README's picture from the demo's items: `python -m scripts.screenshot`."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from newsfilter_app.gui.app import open_window
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import Settings, save_settings
from newsfilter_app.sync.accounts import demo
from tests.support.programs import json_of
from tests.support.stock import DEMO_TOPICS

IMAGES = Path(__file__).parents[1] / "docs" / "images"
LIKED_TOPICS = ("space", "cooking")
RATINGS = 40


def rate_the_oldest(folder):
    for item in json_of(folder, "list", "--order", "date")[-RATINGS:]:
        option = "--up" if DEMO_TOPICS[item["title"]] in LIKED_TOPICS else "--down"
        json_of(folder, "rate", option, item["id"])
        json_of(folder, "mark", "--read", item["id"])


def pause():
    loop = QEventLoop()
    QTimer.singleShot(200, loop.quit)
    loop.exec()


def photograph(app, profile, theme):
    save_settings(profile, Settings(theme=theme))
    window = open_window(app, profile)
    window.resize(1200, 700)
    while "For:" not in window.pane.why.text.text() or window.opened.busy:
        pause()
    for row in range(window.sidebar.topLevelItemCount()):
        node = window.sidebar.topLevelItem(row)
        node.setExpanded(node.childCount() > 0)
    pause()
    window.grab().save(str(IMAGES / f"window-{theme}.png"))
    window.close()


def main():
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
    app = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        demo.fill(profile := Profile.locate(data_dir=Path(folder)))
        rate_the_oldest(folder)
        for theme in ("light", "dark"):
            photograph(app, profile, theme)


if __name__ == "__main__":
    main()
