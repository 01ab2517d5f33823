"""Tables as LaTeX. They need the booktabs and longtable packages."""

from collections.abc import Sequence

SYMBOLS = str.maketrans(
    {
        **{symbol: "\\" + symbol for symbol in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "−": "$-$",
        "–": "--",
        "′": "$'$",
        "±": r"$\pm$",
        "²": "$^2$",
        "χ": r"$\chi$",
        "η": r"$\eta$",
        "ε": r"$\varepsilon$",
        "→": r"$\rightarrow$",
    }
)
LONGEST_UNWRAPPED = 30
WIDTH_FOR_WORDS = 0.4


def escape(text: str) -> str:
    return " ".join(text.split()).translate(SYMBOLS)


def to_latex(
    name: str, caption: str, header: Sequence[str], rows: Sequence[Sequence[str]], words: int, note: str
) -> str:
    long = [any(len(row[index]) > LONGEST_UNWRAPPED for row in rows if len(row) > 1) for index in range(words)]
    wrapped = rf"p{{{WIDTH_FOR_WORDS / max(1, sum(long)):.2f}\linewidth}}"
    columns = "".join(wrapped if each else "l" for each in long) + "r" * (len(header) - words)
    lines = [
        r"% Needs \usepackage{booktabs,longtable}",
        r"{\footnotesize",
        rf"\begin{{longtable}}{{{columns}}}",
        rf"\caption{{{escape(caption)}}}\label{{tab:{name}}}\\",
        *(rf"\toprule {_row(header, len(header))} \midrule {end}" for end in (r"\endfirsthead", r"\endhead")),
        *(_row(row, len(header)) for row in rows),
        r"\bottomrule",
        r"\end{longtable}",
        escape(note) + r"\par}",
    ]
    return "\n".join(lines) + "\n"


def _row(row: Sequence[str], width: int) -> str:
    cells = [escape(cell) for cell in row]
    if len(cells) == 1 < width:
        cells = [rf"\multicolumn{{{width}}}{{p{{0.9\linewidth}}}}{{\textbf{{{cells[0]}}}}}"]
    elif len(cells) < width:
        cells[-1] = rf"\multicolumn{{{width - len(cells) + 1}}}{{p{{0.45\linewidth}}}}{{{cells[-1]}}}"
    return " & ".join(cells) + r" \\"
