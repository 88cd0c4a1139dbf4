"""Texts with every kind of space, mark and control in them, drawn from a seeded `Random`."""

import re
import unicodedata

_CHARACTERS = list(map(chr, range(0x3100)))
SPACES = [each for each in _CHARACTERS if each.isspace()]
_KINDS = [
    SPACES,
    *(
        [each for each in _CHARACTERS if unicodedata.category(each) in categories]
        for categories in (("Cc",), ("Cf",), ("Mn", "Mc", "Me"), ("Nd", "No", "Nl"), ("Po", "Pd"))
    ),
    list("\ud800\udc80\udfff\ufdd0\ufeff\ufffd\uffff\ufe0f\U0001fffe\U000e0041\U0010ffff"),
    list("İıßẞŉǅſﬁﷺΐKÅ²½①٣𝐀😀中あ한ก"),
    list(".!?…。,;:()[]{}（）\"'“”«»„-–#*|\\/&@\n"),
    ["\n\n", "\r\n", ". ", " B", "...", "0", "0000", "9" * 30, "(1)", "[2]", "et al.", "-\n"],
]
PASSAGES = [
    "We call this plan B. It works. Dr. Lind, of St. Olaf's, lit the lamp at 5 p.m. on Jan. 3.",
    'According to Abara (2014, p. 46), "the keeper wrote the weather into a log" (12). She goes '
    "on to argue [3, 5-7] that nobody read it.² See paragraph 3 (Lind et al. 2001; cf. Moor 44).",
    "\n\nReferences\n\nAbara, N. (2014). Lamps. Coast Review, 3(2), 40-52.\n"
    "[2] J. Lind and K. Moor, “Fog,” 2001. https://example.org/fog\n\n",
    "I declare that this essay is my own work, and that I have named all of my sources.\n"
    "Name: A. Lind\nDate: 3 May 2021\n\n",
    "Contents\nLamps ... 1\nFog ... 4\nBells ... 12\nLogs ... 31\n\nCHAPTER IV. The rock\n",
    "Der Wärter zündete am 3. Mai die Lampe an, z. B. bei Nebel (vgl. Moor 2001, S. 4). Es half.",
    "Le gardien écrit : « M. Roux allume la lampe à 5 h. » Personne ne lit son journal du soir !",
    "Смотритель зажёг лампу в 1901 г. и записал погоду, т. е. туман. Никто не читал его журнал.",
    "Ο φαροφύλακας άναψε τη λάμπα το σούρουπο; Κανείς δεν διάβασε το ημερολόγιό του, κ. Ρου.",
    "守塔人在黄昏时点亮了灯。王（2014）认为：“没有人读他的日志。”灯台守は日記を書いた。",
    "أشعل الحارس المصباح عند الغسق، وكتب حالة الطقس في سجل لم يقرأه أحد. هل نجح ذلك؟ نعم.",
    "This is NOT very good :) but I can't recommend it enough 👍🏽 lol!!! @lind #fog <br> &amp;",
]


def odd(draw):
    return draw.choice(draw.choice(_KINDS))


def spoil(draw, text, changes):
    """Put odd characters in, or in place of others, mostly at the edges of words."""
    edges = [found.start() for found in re.finditer(r"\b|\W|$", text)]
    places = draw.choices(edges, k=changes) + draw.choices(range(len(text) + 1), k=changes // 3)
    for at in sorted(places, reverse=True):
        text = (
            text[:at]
            + odd(draw) * draw.choice([1, 1, 1, 2, 5])
            + text[at + (draw.random() < 0.3) :]
        )
    return text


def odd_text(draw, passages=3):
    """Mostly spoilt prose, but also nothing, one word, or odd characters alone."""
    if draw.random() < 0.15:
        return spoil(draw, draw.choice(["", "Lamp"]), draw.choice([0, 1, 3, 30]))
    text = " ".join(draw.choices(PASSAGES, k=passages))
    return spoil(draw, text, draw.choice([1, 3, 10]) * passages)


def odd_class(draw, size, passages=3):
    """Texts that have copied from each other."""
    shared = [odd_text(draw, passages) for _ in range(3)]
    return [
        draw.choice(["", odd_text(draw, passages)])
        + spoil(draw, draw.choice([*shared, ""]), draw.choice([0, 2, 9]))
        for _ in range(size)
    ]
