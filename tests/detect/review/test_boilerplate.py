"""Declarations of authorship, interests, funding and the like are set aside, and nothing more."""

import textwrap

import pytest
from prose import Writer

import dejatext
from dejatext import Document, Group

COPIED = (
    "The keepers trimmed the wicks every four hours and logged each passing vessel in a ledger. "
    "Storms sometimes cut the rock off for weeks, so flour and lamp oil were stored in the cellar."
)
DECLARATIONS = [
    "Declaration of Authorship\n\nI hereby declare that this essay is my own work. All sources "
    "that I have used are acknowledged in the text. It has not been submitted for any other "
    "course. I understand that plagiarism is a serious offence.",
    "I certify that the attached assignment was written by me alone, and that the words of others "
    "appear in quotation marks with a full reference.",
    "On my honor, I have neither given nor received unauthorized aid on this examination, nor have "
    "I seen anyone else do so.",
    "By submitting this work I confirm that I have read and understood the university's policy on "
    "academic integrity and have kept to it.",
    "This dissertation is the result of my own work and includes nothing which is the outcome of "
    "work done in collaboration except where stated in the text.",
    "The authors declare that they have no known competing financial interests or personal "
    "relationships that could have appeared to influence the work reported in this paper.",
    "Funding: This research received no specific grant from any agency in the public, commercial, "
    "or not-for-profit sectors.\nCompeting interests: The authors have none to declare.",
    "The datasets generated during the current study are not public, but are available from the "
    "corresponding author on reasonable request.",
    "During the preparation of this work the author used ChatGPT to improve the language. After "
    "using this tool, the author reviewed the content and takes full responsibility for it.",
    "Eidesstattliche Erklärung\n\nHiermit versichere ich, dass ich die vorliegende Arbeit "
    "selbstständig verfasst und keine anderen als die angegebenen Quellen benutzt habe. Alle "
    "Stellen, die wörtlich oder sinngemäß übernommen wurden, sind als solche kenntlich gemacht. "
    "Die Arbeit wurde bisher keiner anderen Prüfungsbehörde vorgelegt.",
    "Die Autorinnen und Autoren geben an, dass im Zusammenhang mit diesem Beitrag kein "
    "Interessenkonflikt besteht. Diese Studie erhielt keine externe Förderung.",
    "Je soussignée déclare sur l’honneur que ce mémoire est le fruit d’un travail personnel. "
    "Toutes les sources sont citées. Je suis consciente que le plagiat est une faute grave.",
    "Les auteurs déclarent n’avoir aucun conflit d’intérêts en relation avec cet article. Cette "
    "recherche n’a reçu aucun financement extérieur. Les données anonymisées sont disponibles "
    "auprès de l’auteur correspondant sur demande motivée.",
    "Declaro que este trabajo es de mi autoría y que no ha sido presentado en otra asignatura. "
    "Todas las fuentes consultadas han sido debidamente citadas.",
    "Los autores declaran no tener ningún conflicto de intereses en relación con este artículo. "
    "Esta investigación no recibió financiación externa.",
    "Я подтверждаю, что данная работа выполнена мною самостоятельно и не содержит плагиата. Все "
    "заимствования из печатных и электронных источников имеют соответствующие ссылки.",
    "Авторы заявляют об отсутствии явных и потенциальных конфликтов интересов, связанных с "
    "публикацией настоящей статьи. Исследование не имело спонсорской поддержки. Обезличенные "
    "данные исследования предоставляются авторами по обоснованному запросу.",
    "原创性声明\n本人郑重声明：所呈交的论文是本人在导师指导下独立进行研究所取得的成果。"
    "除文中已经注明引用的内容外，本论文不包含任何他人已经发表的成果。本人完全意识到本声明的法律后果由本人承担。",
    "所有作者均声明在本文的研究和写作过程中不存在任何利益冲突。本研究未接受任何机构或者个人的基金资助。",
]
DISCUSSIONS = [
    "Plagiarism is presenting the words of others as your own work. Most universities ask students "
    "to declare that an essay is their own work and that all sources have been acknowledged.",
    "In this essay I argue that plagiarism is a failure of teaching. I understand why a frightened "
    "student copies from sources, and I have seen that penalties do little to prevent it.",
    'Every student signs the line "I declare that this essay is my own work" without reading it, '
    "and so the form protects the university rather than the honest.",
    "There is no conflict of interest when a judge merely knows a lawyer. Authors who have "
    "competing interests must disclose them, and journals rarely check what they are told.",
    "The authors declared no conflicts of interest, although two of them held shares in the firm "
    "that made the drug and a third had been paid to promote it.",
    "Ein Plagiat liegt vor, wenn jemand fremde Texte als eigene ausgibt. Studierende müssen daher "
    "erklären, dass sie ihre Arbeit selbstständig verfasst und alle Quellen genannt haben.",
    "Конфликт интересов возникает, когда личная выгода чиновника влияет на его решения. Плагиат в "
    "диссертациях стал предметом громких расследований последних лет.",
]


def checked(shared, students=3):
    essays = [Document(f"{Writer(n).paragraph(60)}\n\n{shared}", str(n)) for n in range(students)]
    return dejatext.check(essays, words_only=True)


@pytest.mark.parametrize("width", [72, 999])
@pytest.mark.parametrize("declaration", DECLARATIONS)
def test_a_declaration_in_every_text_is_set_aside(declaration, width):
    result = checked("\n".join(textwrap.fill(line, width) for line in declaration.split("\n")))
    assert {m.group for each in result.documents for m in each.matches} == {Group.BOILERPLATE}
    assert result.pairs == []


@pytest.mark.parametrize("students", [2, 300])
def test_in_a_class_of_any_size(students):
    result = checked(DECLARATIONS[0], students)
    assert {m.group for each in result.documents for m in each.matches} == {Group.BOILERPLATE}
    assert {each.reused_share for each in result.documents} == {0}


@pytest.mark.parametrize("paragraph", DISCUSSIONS)
def test_a_paragraph_about_declarations_is_counted(paragraph):
    matches = checked(paragraph, students=2).documents[1].matches
    assert [(match.text, match.is_counted) for match in matches] == [(paragraph, True)]


@pytest.mark.parametrize("form", ["{0} {1}", "{1} {0}", "{0}\n\n{1}"])
@pytest.mark.parametrize("copied", [COPIED, DISCUSSIONS[0]])
@pytest.mark.parametrize("declaration", [DECLARATIONS[1], DECLARATIONS[5], DECLARATIONS[13]])
def test_a_declaration_does_not_excuse_the_text_next_to_it(declaration, copied, form):
    matches = checked(form.format(copied, declaration), students=2).documents[1].matches
    assert {match.text: match.group for match in matches} == {
        copied: Group.UNMARKED,
        declaration: Group.BOILERPLATE,
    }
