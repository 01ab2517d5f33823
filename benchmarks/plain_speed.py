"""Sentences rewritten in a second of one core, guard included, by the default and by any trained models.

python -m benchmarks.plain_speed FOLDER_OF_DOCUMENTS [MODEL ...]
"""

import statistics
import sys
import time
from pathlib import Path

from benchmarks.plain_safety import sample
from studyplatform.language.plain import load_engine, rewrite_texts

SENTENCES, REPEATS = 1000, 3


def speed(name: str, sentences: list[str]) -> float:
    engine, times = load_engine(name), []
    for _ in range(REPEATS):
        start = time.process_time()
        rewrite_texts(sentences, engine)
        times.append(time.process_time() - start)
    return len(sentences) / statistics.median(times)


def main() -> None:
    sentences = sample(Path(sys.argv[1]), SENTENCES, seed=1)
    speeds = {name: speed(name, sentences) for name in ("lexicon", *sys.argv[2:])}
    for name, each in speeds.items():
        print(f"{name}: {each:,.0f} sentences a second; the default is {speeds['lexicon'] / each:.1f} times as fast")


if __name__ == "__main__":
    main()
