"""Reference lists in several styles, each with entries that open in an unusual way."""

LISTS = {
    "APA": [
        "Abara, N., & Lindqvist, T. (2014). Lamps and ledgers: Daily work on rock stations in "
        "the north of the country. Journal of Coastal History, 12(3), 211–240. "
        "https://doi.org/10.1000/jch.2014.12",
        "Baumeister, R. F., & Leary, M. R. (1995). The need to belong: Desire for interpersonal"
        " attachments as a fundamental human motivation. Psychological Bulletin, 117(3), "
        "497–529.",
        "Office for National Statistics. (2021, March 4). Coastal towns in England and Wales "
        "and how their population has changed over the last ten years. Retrieved from "
        "https://www.ons.gov.uk/coastal",
        "World Health Organization. (n.d.). Drowning. https://www.who.int/news-room/fact-"
        "sheets/detail/drowning",
    ],
    "MLA": [
        "Bathurst, Bella. The Lighthouse Stevensons. HarperCollins, 1999.",
        "An Inconvenient Truth. Directed by Davis Guggenheim, performances by Al Gore and Billy"
        " West, Paramount, 2006.",
        "Woolf, Virginia. To the Lighthouse. Hogarth Press, 1927.",
        "---. A Room of One’s Own. Hogarth Press, 1929.",
        "O’Brien, Tim. The Things They Carried. Houghton Mifflin, 1990.",
    ],
    "IEEE": [
        "[2] C. E. Shannon, “A mathematical theory of communication,” Bell Syst. Tech. J., vol."
        " 27, no. 3, pp. 379–423, 1948.",
        "[3] IEEE Standard for Floating-Point Arithmetic, IEEE Standard 754, 2019.",
        "[5] S. Haykin, Adaptive Filter Theory, 4th ed. Upper Saddle River, NJ, USA: Prentice "
        "Hall, 2002.",
    ],
    "Vancouver": [
        "1. Halpern SD, Ubel PA, Caplan AL. Solid-organ transplantation in HIV-infected "
        "patients. N Engl J Med. 2002 Jul 25;347(4):284-7.",
        "3. Diabetes Prevention Program Research Group. Hypertension, insulin, and proinsulin "
        "in participants with impaired glucose tolerance. Hypertension. 2002;40(5):679-86.",
        "5. Abood S. Quality improvement initiative in nursing homes: the association acts in "
        "an advisory role for the whole of the profession. Am J Nurs. 2002;102(6):23.",
    ],
    "German": [
        "Beck, Ulrich (1986): Risikogesellschaft. Auf dem Weg in eine andere Moderne. Frankfurt"
        " am Main: Suhrkamp.",
        "Bundeszentrale für politische Bildung (Hrsg.) (2018): Datenreport 2018. Ein "
        "Sozialbericht für die Bundesrepublik Deutschland. Bonn.",
        "LUHMANN, Niklas: Soziale Systeme. Grundriß einer allgemeinen Theorie, Frankfurt a. M. "
        "1984.",
        "Ders. (2001): Über die Grenzen des Wandels. In: Zeitschrift für Soziologie 30 (2), S. "
        "101–120.",
    ],
    "Russian": [
        "1. Бахтин М. М. Проблемы поэтики Достоевского. — М.: Советская Россия, 1979. — 320 с.",
        "4. Об образовании в Российской Федерации: федеральный закон от 29.12.2012 № 273-ФЗ // "
        "Собрание законодательства РФ. 2012. № 53. Ст. 7598.",
        "5. Лотман Ю. М. Структура художественного текста. М., 1970.",
    ],
    "Chinese": [
        "[1] 费孝通. 乡土中国[M]. 北京: 人民出版社, 2008: 23-30.",
        "[2] 李强, 王昊. 中国社会分层结构的四个世界[J]. 社会科学战线, 2014(9): 174-187.",
        "[4] 中华人民共和国国家统计局. 中国统计年鉴[M]. 北京: 中国统计出版社, 2021.",
        "[5] 王力：《汉语史稿》，北京：中华书局，1980年，第12页。",
    ],
}
