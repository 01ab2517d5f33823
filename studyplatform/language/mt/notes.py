"""Turn notes into a table with one row for each sentence."""

from pathlib import Path

import pandas as pd

from studyplatform.language.frames import (
    add_column,
    column,
    empty_cell,
    has_column,
    header_problem,
    read_frame,
    row_problem,
)
from studyplatform.language.sentences import split_sentences
from studyplatform.problems import InputError, Problem, quote
from studyplatform.tables import fold, read_bytes, to_text

TEXT_COLUMNS = ("note_text", "text", "notes", "note")
ID_COLUMNS = ("note", "note_id", "id")


def read_notes(path: Path | str, text: str = "") -> pd.DataFrame:
    """A table; or a .txt file, which is one note; or a folder of those. `text` is a header to look for."""
    path = Path(path)
    if not path.is_dir() and path.suffix.lower() != ".txt":
        return read_frame(path, expect=(text, "source", "translation", *TEXT_COLUMNS))
    files = sorted(path.glob("*.txt")) if path.is_dir() else [path]
    texts = {file.stem: to_text(read_bytes(file), str(file)).strip() for file in files}
    if not texts or not all(texts.values()):
        empty = next((file for file in files if not texts[file.stem]), path)
        raise InputError(Problem(str(empty), "", "There is no note here.", "Put each note in a .txt file."))
    return pd.DataFrame({"note": list(texts), "note_text": list(texts.values())})


def split_notes(frame: pd.DataFrame, *, text: str = "") -> pd.DataFrame:
    """One row for each sentence, with `item`, `note`, `source`, `note_text` and the note's other columns.

    `text` is the column of notes: by default the first there is of note_text, text, notes and note.
    """
    text = text or next((name for name in TEXT_COLUMNS if _holds_text(frame, name)), "")
    if not text:
        fix = "Call it note_text if each row is a note, or source if each is a sentence, or name it."
        raise InputError(header_problem(frame, "The column of text was not found.", fix))
    texts = column(frame, text)
    named = next((name for name in ID_COLUMNS if has_column(frame, name) and name != fold(text)), "")
    ids = column(frame, named) if named else pd.Series(range(1, len(frame) + 1), frame.index).astype(str)
    _check(frame, text, texts, named, ids)
    rows = [(row, sentence) for row, note in enumerate(texts) for sentence in split_sentences(note)]
    positions = [row for row, _ in rows]
    result = pd.DataFrame({"item": [str(number) for number in range(1, len(rows) + 1)]})
    result["note"], result["source"] = list(ids.iloc[positions]), [sentence for _, sentence in rows]
    result["note_text"] = list(texts.iloc[positions])
    for title in frame.columns:
        if fold(str(title)) not in (fold(text), named):
            name = f"note_{title}" if has_column(result, title) else title
            result = add_column(result, name, frame[title].iloc[positions])
    return result


def _holds_text(frame: pd.DataFrame, name: str) -> bool:
    """A column called note may hold only the notes' ids."""
    return has_column(frame, name) and (name != "note" or bool(column(frame, name).str.count(" ").max() > 2))


def _check(frame: pd.DataFrame, text: str, texts: "pd.Series[str]", named: str, ids: "pd.Series[str]") -> None:
    problems = []
    for position, (note, note_id, repeated) in enumerate(zip(texts, ids, ids.duplicated(), strict=True)):
        if not note or not note_id:
            problems.append(empty_cell(frame, position, named if note else text))
        elif repeated:
            cause = f"{quote(note_id)} is also the id of a note above."
            problems.append(row_problem(frame, position, named, cause, "Give each note one row."))
    if problems:
        raise InputError(*problems)
