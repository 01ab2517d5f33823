"""Power against the number of participants and the number of items."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.figures.style import GREY, look, offsets, panels
from analysis.naming import capital

TARGET = 0.8


def curves(table: pd.DataFrame) -> Figure:
    claims = list(table["claim"].unique())
    figure, grid = panels(len(claims), 6.2, 2, sharey=True)
    for row, (along, lines) in enumerate([("participants", "items"), ("items", "participants")]):
        for axes, claim in zip(grid[row * len(claims) :], claims, strict=False):
            _panel(axes, table[table["claim"] == claim], along, lines)
            axes.set_title(capital(claim))
        grid[row * len(claims)].set_ylabel("Power (%)")
        axes.legend(title=capital(lines), loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def _panel(axes: Axes, table: pd.DataFrame, along: str, lines: str) -> None:
    axes.axhline(100 * TARGET, color=GREY, linestyle="--", linewidth=0.8)
    shifts = offsets(table[lines].nunique(), 0.04 * (table[along].max() - table[along].min() or 1))
    for index, (size, rows) in enumerate(table.groupby(lines)):
        style, x = look(index), rows[along] + shifts[index]
        axes.vlines(x, 100 * rows["ci_low"], 100 * rows["ci_high"], color=style["color"], linewidth=1)
        axes.plot(x, 100 * rows["power"], label=str(size), markersize=5, linewidth=1.2, **style)
    axes.set(xlabel=capital(along), ylim=(0, 103))
    if table[along].nunique() <= 6:
        axes.set_xticks(table[along].unique())
    axes.grid(axis="y")
