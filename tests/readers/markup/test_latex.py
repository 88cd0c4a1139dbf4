import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from marked_up import having, marked

from dejatext.readers.markup.latex import read_latex
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Flag, Role


def read(source):
    return read_latex(source.encode(), ReadOptions())


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "one\ntwo % no\n% nor this\nthr%\n  ee % no\n\nfour\n% no\n\nfive",
            "one two three\n\nfour\n\nfive",
        ),
        (
            r"G\"odel G{\"o}del \c{c}a \v Skoda na\"\i ve Stra\ss e Vi\d{\^e}t \~{}",
            "Gödel Gödel ça Škoda naïve Straße Việt ~",
        ),
        (r"``So,'' 5\% \& more---1--2~kg\ldots", "“So,” 5% & more—1–2 kg…"),
        (r"\enquote{She said \enquote{no}}.", "“She said ‘no’”."),
        (r"mi\textbf{l}\-l {\em pond}\label{a} \includegraphics[width=2cm]{a.png}", "mill pond"),
        (r"\unknown[size=2]{one}{two} \other[three]{four}", "one two three four"),
        (r"\url{a.org/b%20c} \href{a.org/%}{link} \verb|%{| x", "a.org/b%20c link %{ x"),
        ("\\begin{verbatim}\n50% {\n\\end{verbatim}", "50% {"),
        (r"a \iffalse no \ifx x \fi no \else b \fi \begin{comment}no\end{comment}c", "a b c"),
        (r"\begin{itemize}\item one \item[b)] two\end{itemize}", "one\nb) two"),
        (r"\begin{tabular}[t]{l|r}a&b\\[2pt]\hline c&d\end{tabular}", "a b\nc d"),
        (r"\begin{tikzpicture}\draw (0,0) -- (1,1) node {Mill};\end{tikzpicture}", "Mill"),
        (r"Let $\alpha + x$ be", "Let α+ x be"),
        (
            r"\newcommand{\m}[2][old]{#1 #2 mill}\def\p{pond}\m{grey}, \m[new]{red} \p",
            "old grey mill, new red mill pond",
        ),
        ('\\usepackage[ngerman]{babel}\n"`Gr"o"se"\'', "„Größe“"),
    ],
)
def test_text_is_what_would_be_printed(source, text):
    assert read(source).text == text


def test_of_the_preamble_only_the_title_is_read():
    document = read(
        r"\documentclass{article}\custom{no}\title{Mills}\author{Ada}"
        "\n% \\begin{document}\n"
        r"\begin{document}\maketitle Text.\end{document} Notes to self."
    )
    assert document.text == "Mills\n\nAda\n\nText."


def test_regions():
    document = read(
        r"\section*[M]{Mills} Mine. \begin{quote}Theirs.\end{quote}"
        r"\begin{thebibliography}{99}\bibitem[H]{hale} Hale 1990.\end{thebibliography}"
    )
    assert document.text == "Mills\n\nMine.\n\nTheirs.\n\nHale 1990."
    assert having(Role.HEADING, document) == ["Mills"]
    assert having(Role.BLOCK_QUOTE, document) == ["Theirs."]
    assert having(Role.BIBLIOGRAPHY, document) == ["Hale 1990."]


def test_notes_and_citations():
    document = read(
        r"It fell\footnote{See \cite{a}.} in May~\citep[see][p.~3]{a,b}. \nocite{c}"
        r"As \textcite{a} says \autocites[1]{a}[2]{b}."
    )
    assert marked(document) == "It fell^ in May^. As^ says^.\n\nSee^."
    assert having(Role.NOTE, document) == ["See."]


def test_other_files_are_never_opened(tmp_path):
    (tmp_path / "other.tex").write_text("Elsewhere.")
    assert read(rf"one \input{{{tmp_path}/other.tex}} two").text == "one two"


@pytest.mark.parametrize(
    "source",
    [
        r"The\textcolor{white}{x}mill",
        r"The{\color[rgb]{1, 1, 1}x}mill",
        r"\definecolor{paper}{HTML}{FFFFFF}\newcommand\s{\textcolor{paper}{x}}The\s{}mill",
        r"The mi{\fontsize{0.1pt}{1pt}\selectfont zz}ll",
    ],
)
def test_hidden_text(source):
    document = read(source)
    assert (document.text, document.flags) == ("The mill", (Flag.HIDDEN_TEXT,))


@pytest.mark.parametrize(
    "source",
    [
        r"\colorbox{black}{\textcolor{white}{Seen}}",
        r"\begin{tabular}{l}\rowcolor{black}\color{white}Seen\end{tabular}",
        r"\pagecolor{black}\color{white}Seen",
        r"\phantom{0}\textcolor{red}{Seen}",
    ],
)
def test_innocent_colours(source):
    document = read(source)
    assert (document.text, document.flags) == ("Seen", ())


@pytest.mark.parametrize(
    "flaw",
    [
        "{",
        "}",
        "$",
        r"\label{",
        r"\cite[",
        r"\iffalse",
        r"\begin{quote}",
        r"\begin{comment}",
        r"\end{x}",
    ],
)
def test_unbalanced_source_loses_and_excuses_nothing(flaw):
    document = read(f"one {flaw} two\n\nthree")
    assert [word for word in document.text.split() if word.isalpha()] == ["one", "two", "three"]
    assert not having(Role.BLOCK_QUOTE, document)


def test_deep_nesting_loses_nothing():
    assert read(r"\emph{word " * 3000 + "}" * 3000).text.split() == ["word"] * 3000


def test_macros_that_never_end_are_bounded():
    assert read(r"\def\again{word \again} \again end").text == "word end"
    with pytest.raises(NotReadError, match="macros"):
        read(r"\def\twice#1{#1#1}" + r"\twice{" * 40 + "a long word " * 20 + "}" * 40)


PIECES = (
    r"{ } [ ] $ % \ #1 a \" \def \newcommand \x \cite \footnote \section \title \maketitle \color "
    r"\enquote \begin{quote} \end{quote} \begin{document} \end{document} \iffalse \fi \abstract"
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=30))
def test_any_source_is_read(pieces):
    document = read("".join(pieces))
    assert all(each.span.end <= len(document.text) for each in document.regions)
