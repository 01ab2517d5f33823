"""The tables that the shipped risk models are trained and tested on."""

import json
import random
import re
from pathlib import Path

import pandas as pd

from studyplatform.language.frames import read_frame
from studyplatform.language.mt.corpora import ERROR_COLUMNS, read_unquoted
from studyplatform.language.sentences import split_sentences

# Model-written and model-labelled. Each template is English, then Chinese; [a|b] is a word and its opposite.
TEMPLATES = (
    ("Take {dose} of {drug} {often}.", "服用{drug}{dose}，{often}。"),
    ("Continue {drug} for {length}.", "继续服用{drug}{length}。"),
    ("Your {drug} has been changed to {dose}.", "您的{drug}已改为{dose}。"),
    ("Do not take {drug} on an empty stomach.", "[不要|请]空腹服用{drug}。"),
    ("Do not drive for {length} after the operation.", "手术后{length}内[不要|可以]开车。"),
    ("Check your blood sugar {often} and write it down.", "请检查血糖并记录下来，{often}。"),
    ("See your doctor again in {length}.", "请在{length}后再去看医生。"),
    ("Never take more than {dose} of {drug} at one time.", "{drug}单次用量[不要|应当]超过{dose}。"),
    ("Keep the wound dry for {length}.", "保持伤口干燥{length}。"),
    ("The scan did not show any bleeding.", "扫描[没有显示|显示]出血。"),
    ("Call the clinic if the pain does not ease within {length}.", "如果疼痛在{length}内[没有|有所]缓解，请致电诊所。"),
    ("Rinse your mouth {often} for {length}.", "请漱口，{often}，持续{length}。"),
    ("We have given you {drug} to take at home.", "我们给您开了{drug}，带回家服用。"),
    ("You must not drink alcohol while you are on {drug}.", "服用{drug}期间您[不能|可以]饮酒。"),
    ("Give your child {dose} {often} with food.", "随餐给孩子服用{dose}，{often}。"),
)
SLOTS = {
    "dose": {"5 mg": "5毫克", "50 mg": "50毫克", "250 mg": "250毫克", "5 ml": "5毫升", "2 tablets": "两片"},
    "drug": {"aspirin": "阿司匹林", "ibuprofen": "布洛芬", "warfarin": "华法林", "amoxicillin": "阿莫西林"},
    "often": {
        "once a day": "每天一次",
        "twice a day": "每天两次",
        "every 6 hours": "每6小时一次",
        "once a week": "每周一次",
    },
    "length": {"3 days": "3天", "10 days": "10天", "two weeks": "两周", "two months": "两个月"},
}
OPPOSITES = re.compile(r"\[(.*?)\|(.*?)]")


def planted(count: int = 400, seed: int = 0) -> pd.DataFrame:
    """Care instructions, half of them with one wrong dose, drug, frequency, duration or negation.

    The public data has almost no such errors, so a model could not learn from it what a failed check is worth.
    """
    rng, rows = random.Random(seed), []
    for index in range(count):
        template = index // 2 % len(TEMPLATES)
        english, chinese = TEMPLATES[template]
        chosen = {slot: rng.choice(list(words)) for slot, words in SLOTS.items()}
        words = {slot: SLOTS[slot][word] for slot, word in chosen.items()}
        places = [*re.findall(r"{(\w+)}", english), *["negation"] * bool(OPPOSITES.search(chinese))]
        wrong = rng.choice(places) if index % 2 else ""
        if wrong in SLOTS:
            words[wrong] = rng.choice([word for word in SLOTS[wrong].values() if word != words[wrong]])
        translation = OPPOSITES.sub(r"\2" if wrong == "negation" else r"\1", chinese).format(**words)
        rows.append((english.format(**chosen), translation, "ERR" if wrong else "NOT", f"template {template}"))
    return pd.DataFrame(rows, columns=["source", "translation", "label", "document"]).drop_duplicates(ignore_index=True)


def written_pairs() -> pd.DataFrame:
    """Model-written medical sentences, each with a right translation and a wrong one, mostly a word's other sense."""
    pairs = read_frame(Path(__file__).with_name("risk_pairs.csv")).rename(columns={"right": "NOT", "wrong": "ERR"})
    rows = pairs.melt("source", var_name="label", value_name="translation")
    # The right ones were written more politely. Each is given in both forms, so that this cannot be what is learned.
    plain = rows["translation"].str.replace("(?<!申)请", "", regex=True)
    forms = [rows.assign(translation=plain.str.replace("[你您]", you, regex=True)) for you in "你您"]
    return pd.concat(forms).drop_duplicates(ignore_index=True).assign(document=lambda both: both["source"])


def anchors() -> pd.DataFrame:
    """Without these, the pairs would teach that a literal translation is bad and any loose one is good."""
    literal = read_frame(Path(__file__).with_name("risk_literal.csv")).assign(label="NOT")
    right = pd.concat([literal, written_pairs().query("label == 'NOT'").drop_duplicates("source")], ignore_index=True)
    unrelated = right.assign(translation=list(right["translation"].sample(frac=1, random_state=1)))
    cut = right.assign(translation=[text[: len(text) // 3] for text in right["translation"]])
    wrong = pd.concat([unrelated[unrelated["translation"] != right["translation"]], cut]).assign(label="ERR")
    return pd.concat([literal, wrong], ignore_index=True).assign(document=lambda rows: rows["source"])


def health_sentences(folder: Path, count: int = 1000) -> list[str]:
    """Sentences from MedQuAD's answers, as examples of what medical English looks like."""
    lines = [line for path in sorted(folder.glob("*.jsonl")) for line in path.read_bytes().splitlines()]
    answers = (json.loads(line)["answer"] for line in random.Random(0).sample(lines, count))
    found = ([each for each in split_sentences(answer) if 20 < len(each) < 200] for answer in answers)
    return list(dict.fromkeys(each[len(each) // 2] for each in found if each))


def critical_errors(path: Path) -> pd.DataFrame:
    """A WMT21 table, with `share`: the part of its three annotators who found a critical error."""
    rows = read_unquoted(path.read_bytes(), ERROR_COLUMNS)
    return rows.assign(share=[json.loads(votes).count(1) / 3 for votes in rows["votes"]])
