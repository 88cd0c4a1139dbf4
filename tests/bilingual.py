"""Seeded stand-ins for aligned collections: each language has its own word for each English one."""

import json
import random

from prose import Writer, vocabulary


def aligned_rows(count, languages=("de", "en"), lines=4, seed=0):
    """Words of equal rank stand for each other, so that only a trained model can relate them."""
    words = {language: vocabulary(language)[0][:600] for language in languages}
    weights = [1 / (rank + 10) for rank in range(600)]
    draw, rows = random.Random(seed), []
    for _ in range(count):
        ranks = [draw.choices(range(600), weights, k=draw.randint(9, 13)) for _ in range(lines)]
        rows.append(
            {
                language: "\n".join(Writer(0).join([own[n] for n in line]) for line in ranks)
                for language, own in words.items()
            }
        )
    return rows


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


TRANSLATIONS = [
    {
        "en": "The European Commission criticised the president of the central bank on Monday, "
        "because inflation is still rising.",
        "de": "Die Europäische Kommission kritisierte am Montag den Präsidenten der Zentralbank, "
        "weil die Inflation weiter steigt.",
        "zh": "由于通货膨胀仍在上升，欧盟委员会周一批评了中央银行行长。",
    },
    {
        "en": "The orchestra played a symphony and a concerto for piano, and the public in the "
        "theatre applauded for ten minutes.",
        "de": "Das Orchester spielte eine Symphonie und ein Konzert für Klavier, und das Publikum "
        "im Theater applaudierte zehn Minuten lang.",
        "zh": "管弦乐队演奏了一首交响曲和一首钢琴协奏曲，剧院里的观众鼓掌十分钟。",
    },
    {
        "en": "Doctors at the clinic are testing a therapy against bacteria that have become "
        "resistant to antibiotics in many patients.",
        "de": "Ärzte der Klinik testen eine Therapie gegen Bakterien, die bei vielen Patienten "
        "gegen Antibiotika resistent geworden sind.",
        "zh": "诊所的医生正在测试一种疗法，以对付许多患者体内对抗生素产生耐药性的细菌。",
    },
]
