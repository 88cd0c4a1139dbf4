"""A copy in a language's other script has the same words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dejatext import Document, Index, Kind, align, check
from dejatext.text.scripts import in_one_script, in_other_scripts
from dejatext.text.tokens import tokenise

CYRILLIC = (
    "Љубазни чувар светионика свако јутро пењао се уз џиновске степенице, чистио ђаво би га знао "
    "колико стакала и бележио у свеску сваки брод који је те ноћи прошао поред острва. Његова "
    "жена је чекала ињекције и писма са копна, а деца су хранила галебове док дође краљ"
)
LATIN = (
    "Ljubazni čuvar svetionika svako jutro penjao se uz džinovske stepenice, čistio đavo bi ga "
    "znao koliko stakala i beležio u svesku svaki brod koji je te noći prošao pored ostrva. "
    "Njegova žena je čekala injekcije i pisma sa kopna, a deca su hranila galebove dok dođe kralj"
)
TRADITIONAL = (
    "燈塔的看守人每天早晨爬上樓梯，把玻璃擦乾淨，然後在筆記本裡記錄經過這座島嶼的漁船。"
    "他的頭髮已經白了，卻還為遠方的親戚寫著長信，談論颱風、麵包與歷史"
)
SIMPLIFIED = (
    "灯塔的看守人每天早晨爬上楼梯，把玻璃擦干净，然后在笔记本里记录经过这座岛屿的渔船。"
    "他的头发已经白了，却还为远方的亲戚写着长信，谈论台风、面包与历史"
)
RUSSIAN = (
    "Любезный смотритель маяка каждое утро поднимался по огромной лестнице, чистил стёкла и "
    "записывал в тетрадь каждый корабль, который той ночью прошёл мимо острова. Его жена ждала "
    "инъекции и письма с материка, а дети кормили чаек"
)
JAPANESE = (
    "灯台の看守人は毎日早朝に階段を登り、硝子を拭いて、筆記本にこの島嶼を経過する漁船を記録した。"
    "彼の頭髪はすでに白いが、遠方の親戚に長い手紙を書き、台風と歴史を談論する"
)
COPIES = [(CYRILLIC, LATIN), (TRADITIONAL, SIMPLIFIED)]
COPIES += [pair[::-1] for pair in COPIES]
NAMES = ["Cyrillic", "traditional", "Latin", "simplified"]


def matches(essay, against, **options):
    return check(Document(essay, "essay"), against, words_only=True, **options).documents[0].matches


@pytest.mark.parametrize(("ours", "theirs"), COPIES, ids=NAMES)
@pytest.mark.parametrize("way", ["file", "library", "class", "pair"])
def test_a_copy_in_the_other_script_is_verbatim(ours, theirs, way, tmp_path):
    essay, source = f"Uvod 1.\n\n{ours}.", Document(f"Glava 22, strana 7.\n\n{theirs}.", "source")
    if way == "library":
        Index(tmp_path / "library").add([source], words_only=True)
        found = matches(essay, tmp_path / "library")
    elif way == "class":
        found = check([Document(essay, "essay"), source], words_only=True).documents[0].matches
    elif way == "pair":
        found = align(Document(essay, "essay"), source, words_only=True)
    else:
        found = matches(essay, [source])
    (match,) = found
    assert match.kind is Kind.VERBATIM and match.is_counted
    assert match.span.of(essay).rstrip(".") == ours
    assert match.source_span.of(source.text).rstrip(".") == theirs


@pytest.mark.parametrize(
    ("one", "other"), [(LATIN, RUSSIAN), (SIMPLIFIED, JAPANESE)], ids=["ru", "ja"]
)
def test_related_languages_are_not_respelled(one, other):
    assert in_one_script(other) == other and not in_other_scripts(other)
    assert not matches(one, [Document(other, "source")])
    assert not matches(other, [Document(one, "source")])


def test_look_alike_letters_are_still_seen_through():
    disguised = CYRILLIC.translate(str.maketrans("рсух", "pcyx"))
    assert [m.kind for m in matches(disguised, [Document(CYRILLIC, "source")])] == [Kind.VERBATIM]


def test_english_is_searched_once():
    assert not in_other_scripts("“Žižek” is a name—and 灯塔 a word. " + "So it goes on. " * 400)


@settings(max_examples=50)
@given(st.text("LljJnNdDžŽzcsš\u030c\u0301ЉљЊџЂаб髮发𫝈㑮 -'\n.1"))
def test_respelling_keeps_the_offsets_of_words(tail):
    text = f"{CYRILLIC} {LATIN} {TRADITIONAL} {tail}"
    places = tokenise(text)[["start", "end", "size"]].tolist()
    for other in in_one_script(text), *in_other_scripts(text):
        assert tokenise(other)[["start", "end", "size"]].tolist() == places


def test_a_template_is_set_aside_in_either_script():
    essays = [Document(CYRILLIC, "a"), Document(LATIN, "b")]
    result = check(essays, template=Document(CYRILLIC, "task"), words_only=True)
    assert [m.group for each in result.documents for m in each.matches] == ["template"] * 2
