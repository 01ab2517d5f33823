"""Write a page of blocks as HTML, with its figures and LaTeX tables as files."""

import base64
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.figures.style import save, styled
from analysis.report.blocks import Block, Picture, Table
from analysis.report.latex import to_latex

MOST_ROWS = 200


@dataclass(frozen=True)
class Page:
    """`stamp` marks the page and its figures when the data are not the study's own."""

    title: str
    subtitle: str
    stamp: str
    notices: list[str]
    sections: dict[str, Iterable[Block]]

    def write(self, path: Path, figures: Path, tables: Path, drawing: Callable[[float], None]) -> Path:
        kept = {title: [block for block in blocks if _has_content(block)] for title, blocks in self.sections.items()}
        blocks = [block for section in kept.values() for block in section]
        for table in (block for block in blocks if isinstance(block, Table)):
            tables.mkdir(exist_ok=True)
            latex = to_latex(
                table.name, table.caption, table.header, table.rows, table.words, f"{self.stamp} {table.note}"
            )
            (tables / f"{table.name}.tex").write_text(latex, encoding="utf-8")
        images = self._draw([block for block in blocks if isinstance(block, Picture)], figures, drawing)
        templates = Environment(
            loader=PackageLoader("analysis.report", ""),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        sections = {title: section for title, section in kept.items() if section}
        html = templates.get_template("page.html").render(
            page=self, sections=sections, images=images, most_rows=MOST_ROWS
        )
        path.write_text(html, encoding="utf-8")
        return path

    def _draw(self, pictures: list[Picture], folder: Path, drawing: Callable[[float], None]) -> dict[str, str]:
        images = {}
        folder.mkdir(exist_ok=True)
        with styled():
            for done, picture in enumerate(pictures):
                drawing(done / len(pictures))
                images[picture.name] = base64.b64encode(
                    save(picture.draw(), folder / picture.name, self.stamp)
                ).decode()
        return images


def _has_content(block: Block) -> bool:
    return bool(block.rows if isinstance(block, Table) else block)
