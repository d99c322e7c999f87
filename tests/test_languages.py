import pytest
from conftest import ROOT

import cohorder
from cohorder import Document
from cohorder.characters import count_words

TEXTS = {
    "fr": "Le pont de Varde a fermé lundi après une tempête. Les réparations du pont commencent en juin. "
    "Un bac relie les deux rives de Varde.",
    "de": "Die Brücke in Varde wurde am Montag gesperrt. Die Reparatur der Brücke beginnt im Juni. "
    "Eine Fähre verbindet die Ufer.",
    "es": "El puente de Varde cerró el lunes tras una tormenta. Las obras del puente empiezan en junio. "
    "Un barco une las dos orillas.",
    "cs": "Most ve Varde byl v pondělí uzavřen. Opravy začnou v červnu a most otevřou na podzim. "
    "Oba břehy spojuje přívoz.",
    "el": "Η γέφυρα έκλεισε τη Δευτέρα μετά την καταιγίδα. Οι εργασίες στη γέφυρα αρχίζουν τον Ιούνιο. "
    "Ένα πλοίο ενώνει τις όχθες.",
    "ar": "أغلق الجسر يوم الاثنين بعد العاصفة. تبدأ أعمال إصلاح الجسر في يونيو. تربط عبارة بين الضفتين.",
    "he": "הגשר נסגר ביום שני לאחר הסערה. תיקון הגשר יתחיל בחודש יוני. מעבורת מחברת בין שתי הגדות.",
    "hi": "तूफ़ान के बाद सोमवार को पुल बंद हो गया। पुल की मरम्मत जून में शुरू होगी। एक नाव दोनों किनारों को जोड़ती है।",
    "zh": "暴风雨过后大桥于周一关闭。大桥的维修工作将在六月开始。一艘渡轮连接着河的两岸。",
    "ja": "嵐の後、橋は月曜日に閉鎖された。橋の修理は六月に始まる予定だ。フェリーが両岸を結んでいる。",
}


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("order", ["neural", "ga"])
def test_summaries(language, order):
    budget = count_words(TEXTS[language]) - 2
    summary = cohorder.summarize(Document(TEXTS[language]), words=budget, order=order, metric="flow")
    assert len(summary.sentences) == 2
    assert count_words(summary.text) <= budget
    assert f"language:{language}" in summary.signature
    assert "model:multilingual" in summary.signature
    assert summary.scores.coherence > 0
    assert summary.scores.flow is None


def test_the_fallback_for_entities_is_named(run):
    result = run("score", "-", "--metric", "entity-grid", stdin=TEXTS["fr"])
    assert "capitalised words as names" in result.stderr
    assert "entity-grid was learned from English" in result.stderr


def test_an_english_model_on_other_text_gets_a_warning(run):
    assert "reads English, but the text is in 'es'" in run("order", "--model", "base", stdin=TEXTS["es"]).stderr


def test_an_installed_pipeline_is_used(tmp_path, monkeypatch):
    import spacy

    pipeline = spacy.blank("it")
    pipeline.add_pipe("entity_ruler", name="ner").add_patterns([{"label": "LOC", "pattern": "ponte"}])
    package = tmp_path / "it_core_news_sm"
    package.mkdir()
    pipeline.to_disk(package / "data")
    (package / "__init__.py").write_text(
        f"import spacy\ndef load(**overrides): return spacy.load({str(package / 'data')!r})"
    )
    (tmp_path / "it_core_news_sm-1.dist-info").mkdir()
    (tmp_path / "it_core_news_sm-1.dist-info" / "METADATA").write_text("Name: it_core_news_sm\nVersion: 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    result = cohorder.score(["Il ponte è chiuso.", "Il ponte riapre a giugno."], language="it")
    assert result.transitions[0].shared_names == ("ponte",)
    assert "entities:it_core_news_sm" in result.signature


def test_one_word_does_not_make_a_text_english():
    dutch = "De brug is sinds maandag dicht. Automobilisten kunnen de tunnel of de veerboot nemen."
    assert cohorder.score(dutch).language == "nl"


def test_thai_is_split_and_its_limits_are_named(run):
    thai = ROOT / "tests" / "cases" / "thai.txt"
    assert len(cohorder.score(thai.read_text()).sentences) == 4
    result = run("summarize", thai, "--words", 16)
    assert (len(result.stdout.splitlines()), "Thai is not fully supported" in result.stderr) == (1, True)


def test_sumy_without_its_stemmer():
    polish = Document("Most zamknięto w poniedziałek po burzy. Naprawa mostu potrwa trzy miesiące.")
    assert len(cohorder.summarize(polish, extractor="sumy-lexrank", language="pl").sentences) == 2
