"""SARI and BLEU, against one reference for each sentence."""

import operator
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from studyplatform.language.extras import need

ORDERS = (1, 2, 3, 4)
Grams = Counter[tuple[str, ...]]


def corpus_bleu(outputs: Sequence[str], references: Sequence[str]) -> float:
    return float(need("sacrebleu").BLEU(force=True).corpus_score(outputs, [references]).score)


def sentence_bleu(outputs: Sequence[str], references: Sequence[str]) -> list[float]:
    bleu = need("sacrebleu").BLEU(effective_order=True)
    return [bleu.sentence_score(output, [wanted]).score for output, wanted in zip(outputs, references, strict=True)]


def sari(sources: Sequence[str], outputs: Sequence[str], references: Sequence[str]) -> float:
    """Corpus SARI (Xu et al. 2016) in lower case: the mean F1 of adding, keeping and deleting 1- to 4-grams."""
    tokenise = need("sacrebleu").BLEU().tokenizer
    rows = [[tokenise(text.lower()).split() for text in row] for row in zip(sources, outputs, references, strict=True)]
    scores = []
    for order in ORDERS:
        grams = [[Counter(zip(*(text[at:] for at in range(order)), strict=False)) for text in row] for row in rows]
        for operation in (_added, operator.and_, operator.sub):
            done = [(operation(source, output), operation(source, wanted)) for source, output, wanted in grams]
            right = sum((made & wanted).total() for made, wanted in done)
            scores.append(2 * right / max(sum(made.total() + wanted.total() for made, wanted in done), 1))
    return 100 * fmean(scores)


def _added(source: Grams, other: Grams) -> Grams:
    return Counter(other.keys() - source.keys())
