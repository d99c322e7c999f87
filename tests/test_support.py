import json

import pytest
from conftest import SAMPLE

import cohorder
from cohorder import Document
from cohorder.analysis.mentions import Mentions
from cohorder.analysis.particulars import particulars

# Each in other words, with the start of the sentence that it retells.
PARAPHRASES = {
    "A storm pushed a barge into Keldmouth's harbour bridge, forcing it to shut.": "The harbour bridge in",
    "Motorists must now drive 40 kilometres out of their way.": "Drivers now face",
    "The pier has two deep cracks, divers discovered.": "Divers have found",
    "Tomas Oberlin, the county's engineer, ruled out a collapse but said traffic awaits repairs.": "County",
    "Some 3,200 passengers used the ferry on its opening day.": "The ferry runs",
    "Town-centre shops have lost a third of their income.": "Shops in the town",
}


def unsupported(sentence, sources=SAMPLE, **options):
    return [
        each.message for each in cohorder.score([sentence], sources, **options).faults if each.kind == "unsupported"
    ]


def test_paraphrases_are_traced_to_their_sentences():
    texts = {each.name: each.text for each in cohorder.read(SAMPLE)}
    score = cohorder.score(list(PARAPHRASES), sources=SAMPLE)
    for sentence, start in zip(score.sentences, PARAPHRASES.values(), strict=True):
        assert texts[sentence.source][sentence.start : sentence.end].startswith(start)
        assert 0.5 <= sentence.support <= 1
    assert "unsupported" not in {each.kind for each in score.faults}


def test_a_copy_has_full_support_however_short():
    [sentence] = cohorder.score(["He left."], Document("Ana Ruiz met Tom Hale on Monday. He left.", "a")).sentences
    assert (sentence.source, sentence.start, sentence.end, sentence.support) == ("a", 33, 41, 1)


def test_an_invented_sentence_has_no_source():
    score = cohorder.score(["The pier has two deep cracks.", "A choir sang to raise money for a puppy."], SAMPLE)
    assert score.to_dict()["sentences"][1] | {"support": 0} == {
        "text": "A choir sang to raise money for a puppy.", "source": None, "start": None, "end": None, "support": 0,
        "url": None, "metadata": {},
    }  # fmt: skip
    assert score.faults[-1].message.startswith("'A choir sang to raise money…' is like no sentence of the sources.")
    assert score.band != "good"


@pytest.mark.parametrize(
    ("sentence", "said"),
    [
        ("Drivers face a detour of 45 kilometres.", "'45' was not found in the sources; they have '40' in its place."),
        ("Drivers face a detour of 130 kilometres.", "'130' is in the sources, but seemingly on another matter"),
        ("Drivers face a detour of sixty kilometres.", "'sixty' was not found"),
        ("The bridge opened in 1964.", "'1964' was not found"),
        ("County engineer Tomas Keller said the bridge would not collapse.", "'Tomas Keller' was not found"),
        ("County engineer Petra Halloran said the bridge was in no danger of collapse.", "'Petra Halloran' is in"),
        ("Divers found two deep cracks in the Bristol harbour bridge.", "'Bristol' was not found"),
    ],
)
def test_a_changed_figure_or_name_is_unsupported(sentence, said):
    [message] = unsupported(sentence)
    assert said in message


@pytest.mark.parametrize(
    ("mine", "theirs", "is_there"),
    [
        ("They paid $1.2 million.", "It cost $1,230,000.", True),
        ("They paid $1.3 million.", "It cost $1,200,000.", False),
        ("More than 40 died.", "43 died.", True),
        ("40 died.", "43 died.", False),
        ("Twelve died.", "12 died.", True),
        ("It opened in 2000.", "It opened in 2010.", False),
        ("He left the U.S. then.", "He left the United States.", True),
        ("He left the United States.", "He left the US.", True),
        ("He is Syrian.", "He left Syria.", True),
        ("He met Muller.", "Müller's aide came.", True),
        ("He left Iran.", "He left Iraq.", False),
        ("He left Austria.", "He left Australia.", False),
        ("He met Johnson.", "He met John Hale.", False),
    ],
)
def test_the_forms_of_a_name_or_figure(mine, theirs, is_there):
    [particular] = particulars(mine, "en", frozenset())
    assert (particular in Mentions([Document(theirs)], "en")) == is_there


def test_a_credit_is_not_checked():
    assert unsupported("Divers have found two deep cracks in the pier, the Evening Herald reports.") == []


def test_figures_are_checked_in_other_languages():
    source = Document("Le pont a été fermé lundi. Les automobilistes font un détour de 40 kilomètres.", "a")
    assert unsupported("Les conducteurs doivent faire un détour de 40 kilomètres.", source, language="fr") == []
    assert "'45'" in unsupported("Les conducteurs doivent faire un détour de 45 kilomètres.", source, language="fr")[0]


def test_the_command_gates_on_support_and_says_what_it_is_worth(run):
    command = "score", "-", "--sources", SAMPLE, "--fail-on", "unsupported"
    assert "no proof of truth" in run(*command, stdin=" ".join(PARAPHRASES)).stdout
    assert "'45'" in run(*command, stdin=" ".join(PARAPHRASES).replace("40", "45"), status=1).stderr


def test_order_gives_the_same_fields_and_names_what_is_missing(run):
    lines = [*PARAPHRASES, "A choir sang to raise money for a puppy."]
    result = run("order", "--lines", "--sources", SAMPLE, "--format", "json", stdin="\n".join(lines))
    scored = cohorder.score(lines, SAMPLE).to_dict()["sentences"]
    ordering = json.loads(result.stdout)
    assert ordering["sentences"] == [scored[index] for index in ordering["permutation"]]
    assert "1 sentence of 7 could not be found in the sources: 'A choir sang to raise money…'" in result.stderr


def test_without_sources_a_sentence_has_only_its_text():
    assert cohorder.score(["Rain fell."]).to_dict()["sentences"] == [{"text": "Rain fell."}]


def test_a_batch_row_is_scored_against_its_documents(run, write, tmp_path):
    row = {"text": "The ferry carried 500 people.", "documents": [{"id": "a", "text": "The ferry carried 300 people."}]}
    run("batch", "score", write("in.jsonl", [row]), "-o", tmp_path / "out.jsonl")
    scored = json.loads((tmp_path / "out.jsonl").read_text())
    assert (scored["sentences"][0]["source"], scored["faults"][-1]["kind"]) == ("a", "unsupported")
