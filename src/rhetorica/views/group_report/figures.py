"""The report's figures, each with its number, its place in the page and its file."""

from typing import NamedTuple

from rhetorica.views.group_report.markup import Html, element

FOLDER = "figures"
_LONGEST_NAME = 60


class Figure(NamedTuple):
    number: int
    name: str
    svg: str
    caption: str

    @property
    def place(self) -> str:
        return f"figure-{self.number}"

    @property
    def label(self) -> str:
        return f"Figure {self.number}"

    @property
    def stem(self) -> str:
        return f"figure-{self.number:02}-{self.name[:_LONGEST_NAME]}"

    @property
    def path(self) -> str:
        """From the report's folder."""
        return f"{FOLDER}/{self.stem}.svg"

    def html(self, way_back: Html) -> Html:
        # The script shows the buttons, which do nothing without it.
        buttons = (
            element("button", f"Save as {format.upper()}", value=format, hidden="")
            for format in ("svg", "png")
        )
        file = element("code", self.path)
        caption = element("figcaption", f"{self.label}. {self.caption} Its file is ", file, ".")
        controls = element("p", *buttons, way_back, class_="controls")
        return element(
            "figure", Html(self.svg), controls, caption, id=self.place, data_stem=self.stem
        )


class Figures(list[Figure]):
    """Numbered in the order in which they are added, which should be that of the page."""

    def add(self, name: str, svg: str, caption: str) -> Figure:
        self.append(Figure(len(self) + 1, name, svg, caption))
        return self[-1]
