import json

import pytest

from studyplatform.language.plain import changes_between, default_lexicon, guard
from studyplatform.language.plain.corpus import build_corpus
from studyplatform.language.plain.documents import Document, read_documents
from studyplatform.problems import InputError
from tests.support import needs

DOCUMENTS = [
    Document(
        "leaflets",
        f"leaflet {number}",
        f"Edema\n\nOn day {number} you had edema and pruritus. By week {number} the vertigo had gone. "
        f"Read about edema at www.example.org today. Rest well on day {number} please. Tell us about any new dyspnea.",
    )
    for number in range(20)
]


def test_snippets_are_dropped_for_the_papers_reasons():
    counts = build_corpus(DOCUMENTS, default_lexicon()).counts
    assert counts == {"kept": 41, "too short": 20, "with a link": 20, "no hard term": 20, "duplicate": 19}


def test_one_term_is_replaced_at_random_and_documents_are_not_divided():
    pairs = build_corpus(DOCUMENTS, default_lexicon(), held_out=0.2).pairs
    changes = [changes_between(source, target) for source, target in zip(pairs["source"], pairs["target"], strict=True)]
    assert {len(each) for each in changes} == {1}
    assert {each[0].original for each in changes} == {"edema", "pruritus", "vertigo", "dyspnea"}
    assert pairs.groupby("split")["document"].nunique().to_dict() == {"train": 12, "validation": 4, "test": 4}


def test_the_seed_decides_the_corpus():
    first, again, other = (build_corpus(DOCUMENTS, default_lexicon(), seed=seed).pairs for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first["target"].equals(other["target"])


def test_a_folder_of_every_kind_of_file(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "a.md").write_text("One.")
    (tmp_path / "LICENSE.txt").write_text("Not a document.")
    (tmp_path / "b.jsonl").write_text("\n".join(json.dumps({"url": "u", "answer": each}) for each in ("Two.", "3.")))
    (tmp_path / "c.csv").write_text("id,Text\n1,Four.\n")
    assert read_documents(tmp_path) == [
        Document("b", "u", "Two."),
        Document("b", "u", "3."),
        Document("c", "c.csv, row 2", "Four."),
        Document("site", "site/a.md", "One."),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"text": "a"}\n{oops', "line 2: The line is not one JSON object"), ('{"txt": "a"}', 'Did you mean "txt"')],
)
def test_a_bad_record_is_named(tmp_path, content, message):
    (tmp_path / "a.jsonl").write_text(content)
    with pytest.raises(InputError, match=message):
        read_documents(tmp_path)


def test_too_few_documents_cannot_be_split():
    with pytest.raises(InputError, match="A split needs three"):
        build_corpus(DOCUMENTS[:2], default_lexicon())


def test_a_grammar_model_that_mangles_a_sentence_is_overruled():
    needs.module("transformers")
    from studyplatform.language.plain.neural.grammar import Corrector

    translator = Corrector("google-t5/t5-small", "translate English to German: ", default_lexicon())
    sentence = "Do not take more than two tablets for the swelling."
    assert guard(sentence, translator._generate([sentence])[0])
    assert translator([sentence]) == [sentence]
