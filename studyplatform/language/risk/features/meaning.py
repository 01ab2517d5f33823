"""Learned scores of how much of the meaning is at risk, each a sum over words so that the words can be named.

LaBSE gives each token a vector. A token's gap is one minus its best cosine with a token of the other text. A score
adds up a linear function of the vectors, weighted by the gaps: losing "not" counts for more than losing "the".
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from studyplatform.language.cache import cached
from studyplatform.language.encoders import LABSE, Encoded, Encoder, Vectors
from studyplatform.language.risk.features.base import Family, Reading, Readings, Request, tidy
from studyplatform.language.risk.model import Data

HEADS = Path(__file__).parent.parent / "defaults" / "heads.json"
LAYERS = 8
"""Of twelve. Tokens of two languages match best in the middle layers."""
PAIRS_A_SAVE = 256
MOST_WORDS, SHARE_OF_TOP = 4, 0.5
CHINESE = re.compile(r"[\u3400-\u9fff]+")


class Heads(Data):
    encoder: str
    weights: dict[str, list[float]]


class MiddleEncoder(Encoder):
    @property
    def made_by(self) -> str:
        return f"{super().made_by} layer {LAYERS}"

    @cached_property
    def model(self) -> Any:
        model = super().model
        stack = model[0].auto_model.encoder
        stack.layer = stack.layer[:LAYERS]
        return model


@cache
def encoder() -> MiddleEncoder:
    return MiddleEncoder(LABSE)


def weighted_tokens(rows: Sequence[Sequence[str]]) -> Iterator[dict[str, tuple[Vectors, list[int]]]]:
    """For each source, or source and other text: the vectors that each head sums over, and their tokens."""
    distinct = list(dict.fromkeys(text for row in rows for text in row))
    encoded = dict(zip(distinct, encoder().encode(list(map(tidy, distinct))), strict=True))
    for row in rows:
        source, *other = (encoded[text] for text in row)
        if not other:
            yield {"wording": _weighted(source, np.ones(len(source.tokens)))}
            continue
        similarity = source.tokens @ other[0].tokens.T
        lost, added = (1 - similarity.max(axis=axis, initial=0) for axis in (1, 0))
        yield {"lost": _weighted(source, lost), "added": _weighted(other[0], added**2)}


def _weighted(text: Encoded, weights: Any) -> tuple[Vectors, list[int]]:
    return text.tokens * weights[:, None] / np.sqrt(max(1, len(weights))), text.token_ids


def _top_words(tokens: list[str], shares: Vectors) -> list[str]:
    """The words that add most, in the text's order. Neighbouring Chinese characters are joined."""
    words: list[str] = []
    totals: list[float] = []
    for token, share in zip(tokens, shares, strict=True):
        if token.startswith("##") and words:
            words[-1] += token[2:]
            totals[-1] += share
        else:
            words.append(token)
            totals.append(share)
    real = (place for place, word in enumerate(words) if word.isalnum() and totals[place] > 0)
    ranked = sorted(real, key=totals.__getitem__, reverse=True)[:MOST_WORDS]
    top = sorted(place for place in ranked if totals[place] >= SHARE_OF_TOP * totals[ranked[0]])
    found: list[str] = []
    for place in top:
        joins = place - 1 in top and CHINESE.fullmatch(words[place - 1] + words[place])
        found.append((found.pop() if joins else "") + words[place])
    return found


def _read(heads: Heads, rows: list[list[str]]) -> list[dict[str, tuple[float, list[str]]]]:
    def reading(name: str, vectors: Vectors, ids: list[int]) -> tuple[float, list[str]]:
        shares = vectors @ weights[name]
        return float(shares.sum()), _top_words(encoder().model.tokenizer.convert_ids_to_tokens(ids), shares)

    weights = {name: np.array(each) for name, each in heads.weights.items()}
    return [{name: reading(name, *each) for name, each in row.items()} for row in weighted_tokens(rows)]


def _measure(prefix: str, request: Request) -> Iterator[Readings]:
    data = HEADS.read_bytes()
    maker = f"risk heads {hashlib.sha256(data).hexdigest()} {encoder().made_by}"
    rows = list(zip(request.sources, *filter(None, [request.others]), strict=True))
    compute = partial(_read, Heads.model_validate_json(data))
    for row in cached(maker, rows, compute, batch=PAIRS_A_SAVE, progress=request.progress, doing="Reading meaning"):
        yield {f"{prefix}_{name}": Reading(value, tuple(words)) for name, (value, words) in row.items()}


def _comparing(side: str) -> Family:
    titles = {
        f"{side}_lost": f"Words that the {side} may have lost or changed",
        f"{side}_added": f"Words of the {side} that match the source poorly",
    }
    return Family(side, titles, partial(_measure, side), side, counts=False, slow=True)


WORDING = {"source_wording": "Wording of a kind that is often mistranslated"}
FAMILIES = [
    Family("wording", WORDING, partial(_measure, "source"), counts=False, slow=True),
    *map(_comparing, ("translation", "backtranslation")),
]
