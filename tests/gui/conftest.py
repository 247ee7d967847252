import pytest
from PySide6.QtCore import QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices

from newsfilter_app.sync.accounts import demo
from tests.support.window import Driver


@pytest.fixture
def launch(qtbot, profile):
    drivers = []

    def launch():
        drivers.append(Driver(qtbot, profile))
        return drivers[-1]

    yield launch
    for driver in drivers:
        driver.close()


@pytest.fixture
def app(launch, profile):
    """The window, on the demo's items."""
    demo.fill(profile)
    return launch()


class _Browser(QObject):
    def __init__(self):
        super().__init__()
        self.opened = []

    @Slot(QUrl)
    def open(self, url):
        self.opened.append(url.toString())


@pytest.fixture
def browser(qapp):
    """The addresses handed to the desktop."""
    browser, schemes = _Browser(), ("http", "https", "mailto", "file", "javascript")
    for scheme in schemes:
        QDesktopServices.setUrlHandler(scheme, browser, "open")
    yield browser.opened
    for scheme in schemes:
        QDesktopServices.unsetUrlHandler(scheme)
