"""Tabs whose pages are built when they are first shown."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QTabWidget, QWidget

from gazelab_ui.shell.controls import column
from gazelab_ui.shell.libraries import loading_libraries


class LazyTabs(QTabWidget):
    def add_pages(self, pages: Mapping[str, Callable[[], QWidget]]) -> None:
        """Each title, and the function that gives its page."""
        self._pages = pages
        for title in pages:
            self.addTab(QWidget(), title)
        self.currentChanged.connect(self._fill_tab)
        self._fill_tab()

    def show_page(self, title: str) -> None:
        self.setCurrentIndex(list(self._pages).index(title))

    def _fill_tab(self) -> None:
        holder = self.currentWidget()
        if not holder.layout():
            with loading_libraries():
                page = self._pages[self.tabText(self.currentIndex())]()
            holder.setLayout(column(page))
            page.show()
