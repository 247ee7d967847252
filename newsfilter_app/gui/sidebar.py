"""The sidebar: shelves, folders, feeds and accounts with their unread counts, and the pages."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from newsfilter_app.gui.theme import colours
from newsfilter_app.gui.widgets import icon, tooltip
from newsfilter_app.timeline.arrange import Shelf
from newsfilter_app.timeline.loader import Timeline
from newsfilter_app.timeline.sidebar import SidebarEntry, flattened

PAGES = {"insights": "Insights", "simulation": "Simulation"}
_KEY = Qt.ItemDataRole.UserRole
_UNCOUNTED = (Shelf.STARRED,)


class Sidebar(QTreeWidget):
    chosen = Signal(str)  # the key of a place or a page

    def __init__(self) -> None:
        super().__init__()
        self.places: dict[str, SidebarEntry] = {}
        self.open_folders: set[str] = set()
        self.current_key = ""
        self._tree: tuple[SidebarEntry, ...] = ()
        self._nodes: dict[str, QTreeWidgetItem] = {}
        self._counts: dict[str, int] = {}
        self.setAccessibleName("Views and sources")
        self.setObjectName("sidebar")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, self.fontMetrics().horizontalAdvance("8,888") + 14)
        self.currentItemChanged.connect(self._on_chosen)
        self.itemExpanded.connect(lambda node: self.open_folders.add(node.data(0, _KEY)))
        self.itemCollapsed.connect(lambda node: self.open_folders.discard(node.data(0, _KEY)))

    def show_timeline(self, timeline: Timeline) -> None:
        if timeline.places != self._tree:
            self._rebuild(timeline.places)
        for key, place in self.places.items():
            count = 0 if place.view.shelf in _UNCOUNTED else timeline.unread_counts[place.view]
            if count != self._counts.get(key):
                self._counts[key] = count
                self._show_count(self._nodes[key], count)

    def choose(self, key: str) -> None:
        """Go there, or reopen it if it is already the current one."""
        self.mark(key)
        self.chosen.emit(key)

    def mark(self, key: str) -> None:
        self.current_key = key
        if node := self._nodes.get(key):
            with QSignalBlocker(self):
                self.setCurrentItem(node)

    def step(self, direction: int) -> bool:
        """Go to the next or previous source in view that has unread items."""
        following = self.itemBelow if direction > 0 else self.itemAbove
        node = self.currentItem()
        while node := node and following(node):
            place = self.places.get(key := node.data(0, _KEY))
            is_source = place and place.view.shelf is Shelf.SOURCES and not node.isExpanded()
            if is_source and self._counts[key]:
                self.choose(key)
                return True
        return False

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.PaletteChange:
            for key, count in self._counts.items():
                self._show_count(self._nodes[key], count)

    def _rebuild(self, tree: tuple[SidebarEntry, ...]) -> None:
        self._tree, self.places = tree, {place.key: place for place in flattened(tree)}
        scrolled = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self._nodes, self._counts = {}, {}
            root = self.invisibleRootItem()
            self._add_places(root, (p for p in tree if p.view.shelf is not Shelf.SOURCES))
            for key, title in PAGES.items():
                self._add_node(root, key, title, key)
            QTreeWidgetItem(root).setFlags(Qt.ItemFlag.NoItemFlags)  # a gap
            self._add_places(root, (p for p in tree if p.view.shelf is Shelf.SOURCES))
        self.mark(self.current_key)
        self.verticalScrollBar().setValue(scrolled)

    def _add_places(self, parent: QTreeWidgetItem, places: Iterable[SidebarEntry]) -> None:
        for place in places:
            node = self._add_node(parent, place.key, place.title, place.icon)
            if place.error:
                node.setIcon(0, icon("warning"))
                node.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, place.error)
            node.setToolTip(0, tooltip(f"{place.title}\n{place.error or ''}".strip()))
            self._add_places(node, place.children)
            node.setExpanded(bool(place.children) and place.key in self.open_folders)

    def _add_node(
        self, parent: QTreeWidgetItem, key: str, title: str, picture: str
    ) -> QTreeWidgetItem:
        node = self._nodes[key] = QTreeWidgetItem(parent, [title])
        node.setData(0, _KEY, key)
        node.setIcon(0, icon(picture))
        node.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return node

    def _show_count(self, node: QTreeWidgetItem, count: int) -> None:
        node.setText(1, f"{count // 1000}k" if count > 9999 else f"{count:,}" if count else "")
        node.setForeground(1, QBrush(QColor(colours().muted)))
        node.setData(0, Qt.ItemDataRole.AccessibleTextRole, f"{node.text(0)}, {count} unread")

    def _on_chosen(self, node: QTreeWidgetItem | None) -> None:
        if node and (key := node.data(0, _KEY)) != self.current_key:
            self.choose(key)
