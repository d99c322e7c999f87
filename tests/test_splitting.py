import textwrap
import unicodedata

import pytest
from conftest import SAMPLE
from hypothesis import given
from hypothesis import strategies as st

from cohorder.characters import count_words
from cohorder.reading.blocks import normalise
from cohorder.reading.sentences import split_document, split_text

PIECES = [*"aZé9.?!\"“”'()[] \n\t。大-*,", "\r\n", "\n\n", "Dr. ", "The ", "word ", ". ", "e\u0301", "[1]", "\xad"]
PROSE = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


@pytest.mark.parametrize(
    "sentences",
    [
        ["John F. Kennedy won on Jan. 5 in the U.S. Senate.", "He left at 5 p.m.", "The rest stayed."],
        ['"Is it open?" Ana Ruiz asked.', "Nobody knew."],
        ['He said "no."', "Then he left."],
        ["The ship sank.[1]", "Divers came (they were late. Very late) at dawn."],
        ["Sens. Ada Bell and Tom Roe voted.", "It passed."],
        ["A court found Army Spc. Ada Bell, Pfc. Tom Roe and SSgt. Ana Ruiz guilty.", "Cllr. Dunn objected."],
        ["we tested it .", "it worked ."],
        ["Prices rose.", "iPhones sold out."],
        ["It bought Varde Mills VARD.L on Monday.", "Shares rose."],
    ],
)
def test_english(sentences):
    assert split_text(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("fr", ["Le pont est fermé.", "« Il tiendra. Nous le savons », dit M. Roux.", "Les travaux commencent."]),
        ("de", ["Die Brücke ist seit dem 3. März gesperrt.", "Dr. Abt prüft z. B. die Pfeiler."]),
        ("es", ["El puente cerró.", "¿Cuándo abrirá?", "Nadie lo sabe."]),
        ("el", ["Η γέφυρα έκλεισε.", "Οι εργασίες αρχίζουν τον Ιούνιο."]),
        ("hi", ["पुल सोमवार को बंद हुआ।", "मरम्मत जून में शुरू होगी।"]),
        ("ar", ["أغلق الجسر يوم الاثنين، بعد العاصفة.", "متى يفتح؟", "لا أحد يعرف."]),
        ("he", ["הגשר נסגר ביום שני.", "התיקונים יחלו ביוני."]),
        ("cs", ["Most byl uzavřen 3. března.", "Opravy začnou v červnu."]),
    ],
)
def test_other_languages(language, sentences):
    assert split_text(" ".join(sentences), language) == sentences


@pytest.mark.parametrize("width", [40, 55, 72, 80, 100])
@pytest.mark.parametrize("path", sorted(SAMPLE.glob("*.txt")), ids=lambda path: path.stem)
def test_wrapping_changes_nothing(path, width):
    paragraphs = path.read_text().split("\n\n")[1:]
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert split_text(wrapped) == split_text("\n\n".join(paragraphs))


@given(PROSE)
def test_no_letter_is_lost_or_invented(text):
    normal = normalise(text)
    sentences = split_document(normal, "en")
    assert all(normal[each.start : each.end] == each.text == each.text.strip() != "" for each in sentences)
    expected = unicodedata.normalize("NFC", text.replace("\xad\n", "").replace("\xad\r\n", "").replace("\xad", ""))
    assert [c for each in sentences for c in each.text if c.isalpha()] == [c for c in expected if c.isalpha()]


@given(st.text(max_size=200), st.sampled_from(["en", "zh", "ar", "el"]))
def test_any_text_splits_into_ordered_slices(text, language):
    normal = normalise(text)
    assert normalise(normal) == normal
    offsets = [offset for each in split_document(normal, language) for offset in (each.start, each.end)]
    assert offsets == sorted(offsets)


def test_words_are_counted_without_spaces_too():
    assert count_words("It cost $2.5 million - roughly.") == 6
    assert count_words("大桥周一关闭。") == 3
    assert count_words("橋は月曜日に閉鎖された。") == 6


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "Shift work raises the risk of diabetes.12| Night nurses sleep less.3,4| Naps help.⁵| Few allow them."),
        ("en", "Cotton came by canal.[citation needed]| Output peaked in 1912.[note 3]| Fire closed the site."),
        (
            "en",
            "Two sailors fell ill.| Doctors blamed the water.| The answer was no.| Talks resume in May.| It rained.",
        ),
        ("en", "The yard was sold to Norwell Inc.| Workers were told.| Norwell Inc. President Ana Ruiz said so."),
        ("en", 'Profits doubled in 2019.|The firm grew.|Analysts were wary.|"We expected more," one said.'),
        ("en", 'He said "it is over."|Nobody agreed.| Write to Ana.Ruiz@example.org about version 2.5 Beta.'),
        ("en", "The claim arises under Fed. R. Civ. P. 12(b)(6)."),
        ("de", "»Die Brücke bleibt zu.«| Das Rathaus stammt aus dem 19. Jahrhundert.| Es feiert den 750. Geburtstag."),
        ("de", "»Sie bleibt zu. Das ist klar.«| Die Zahl stieg auf 19.| Die Stadt zahlt."),
        ("de", "Die Zahl stieg auf 120.| Viele flohen am 3. Mai.| Er wurde 65.| Seine Frau feierte mit."),
        ("en", "It rose in men.12,13| However, it fell in the USA.7| Costs fell 5%.4| See Fig.3 Left for more."),
        ("en", "The Norwell Inc. Board of Directors met.| Norwell Co. Ltd said that it would appeal."),
        ("fr", "« Le pont est fermé. Il rouvrira », dit-il.| La ville paie."),
    ],
)
def test_marks_numbers_and_abbreviations_beside_a_stop(language, marked):
    assert split_text(marked.replace("|", ""), language) == [each.strip() for each in marked.split("|")]
