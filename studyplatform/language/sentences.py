"""Split clinical English into sentences, keeping `Dr.`, `p.o.`, `0.5 mg` and list items whole."""

import re

LIST_MARK = re.compile(r"(?:[-*•–·]|\(?(?:\d{1,2}|[a-zA-Z])[.)])\s+")
CANDIDATE = re.compile(r"""[.!?…]+["'”’)\]]*\s+|[。！？]+["”’）]*\s*""")
# These stand before a name or an example, so they never end a sentence.
LEADING = re.compile(r"(?:Dr|Drs|DR|Mr|Mrs|Ms|Mx|Prof|St|Mt|Sr|Sra|Dra|(?i:vs|e\.g|i\.e|cf|approx|incl|esp))\.")
BEFORE_NUMBER = re.compile(r"(?i:no|nos|ext|tel|ph|rm|ste|apt|fig|max|min|jan|feb|mar|apr|aug|sept?|oct|nov|dec)\.")
SHORTENED = re.compile(
    r"(?i:(?:[a-z]\.){2,}|(?:etc|tabs?|caps?|tsp|tbsp|oz|lbs?|hrs?|mins?|wks?|appt|dept|pt|inj|ave|blvd|jr)\.)"
)
NAMED_BY_LETTER = re.compile(r"(?i:vitamins?|hepatitis|hep|type|group|influenza|flu|strep|part|plan|room|and|or|\d+°?)")
# After a shortened word, a capital starts a sentence unless it is more of the order or a date.
CONTINUES = re.compile(r"[A-Z]{2,4}\b|Q\d|[A-Z]\.|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b")


def split_sentences(text: str) -> list[str]:
    """The sentences in order. Only white space is lost; a list item keeps its number or bullet."""
    return [sentence for block in _blocks(text) for sentence in _sentences(block)]


def _blocks(text: str) -> list[str]:
    """Lines, with those that were only wrapped joined up again."""
    blocks = [""]
    for line in (" ".join(each.split()) for each in text.splitlines()):
        if blocks[-1] and line and not LIST_MARK.match(line) and _wrapped(blocks[-1], line):
            blocks[-1] += f" {line}"
        else:
            blocks.append(line)
    return list(filter(None, blocks))


def _wrapped(before: str, line: str) -> bool:
    last = before.rpartition(" ")[2]
    dangling = re.fullmatch(r"a|an|and|at|by|for|from|in|of|on|or|the|than|to|with|your|every|take|call|.*,", last)
    return bool(dangling or LEADING.fullmatch(last) or (line[0].islower() and not before.endswith(":")))


def _sentences(block: str) -> list[str]:
    sentences, start = [], 0
    for stop in CANDIDATE.finditer(block):
        if stop.end() < len(block) and _ends(block[start : stop.end()], block[stop.end() : stop.end() + 20]):
            sentences.append(block[start : stop.end()].strip())
            start = stop.end()
    return [*sentences, block[start:].strip()]


def _ends(before: str, after: str) -> bool:
    *earlier, last = (word.lstrip("([\"'“") for word in before.rsplit(maxsplit=2))
    if last.endswith(tuple("。！？")):
        return True
    if LIST_MARK.fullmatch(before) or LEADING.fullmatch(last):
        return False
    if earlier and earlier[-1].endswith(":") and re.fullmatch(r"1\.", last):
        return False
    if BEFORE_NUMBER.fullmatch(last) and after[0].isdigit():
        return False
    if LIST_MARK.match(after) or after[0].islower():
        return bool(LIST_MARK.match(after))
    if SHORTENED.fullmatch(last):
        return after[0].isupper() and not CONTINUES.match(after)
    if re.fullmatch(r"[A-Z]\.", last):
        return bool(earlier and NAMED_BY_LETTER.fullmatch(earlier[-1]))
    return True
