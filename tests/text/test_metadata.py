import pytest

from dejatext.errors import InputError
from dejatext.text.metadata import Filter


@pytest.mark.parametrize(
    ("condition", "passes", "fails"),
    [
        ("F = the  times", ["The Times", ["Sun", "THE TIMES"]], ["Times", ["Sun"]]),
        ("f!=Abara", ["Okoye"], ["abara", ["Okoye", "Abara"]]),
        ("f>9", [10, "10", "1,200", "9,5"], [9.0, "-20"]),
        ("f<=1850", ["1850-12-31T23:00:00Z", "Dec. 1850", 1850.0, "3/4/1850"], ["1851-01-01"]),
        ("f<1851-06", ["31.5.1851", "5/31/1851", "1840s", "c. 1850"], ["1 June 1851"]),
        ("f=1850-03-04", ["March 4th, 1850", "4. März 1850", 18500304], ["1850/4/3"]),
        ("f=", [None, " ", []], ["x", 0]),
        ("f!=", ["x", 0], [None, ""]),
    ],
)
def test_conditions(condition, passes, fails):
    chosen = Filter([condition])
    assert [value for value in passes + fails if chosen.accepts({"f": value})] == passes
    assert not any(chosen.doubts({"f": value}) for value in passes + fails)


@pytest.mark.parametrize("value", [None, "", "n.d.", "1850", "3/9/1850", "1/7/50", "1850-02-30"])
def test_a_value_that_cannot_decide_is_left_out_and_doubted(value):
    chosen = Filter(["date>=1850-06"])
    assert not chosen.accepts({"date": value})
    assert chosen.doubts({"date": value})


def test_a_missing_value_passes_an_exclusion_and_is_doubted():
    assert Filter(["author!=Abara"]).accepts({})
    assert Filter(["author!=Abara"]).doubts({})


def test_all_hold_but_equalities_on_one_field_are_a_choice():
    chosen = Filter(["series=Sun", "date<1850", "Series=Times"])
    assert str(chosen) == "(series=Sun or Series=Times) and date<1850"
    assert chosen.fields == {"series", "date"}
    assert chosen.accepts({"series": "Times", "date": "18490101"})
    assert not chosen.accepts({"series": "Times", "date": 1850})
    assert not Filter([])


@pytest.mark.parametrize("condition", ["date", "=x", "date=>1850", "date>soon", "date<3/4/1850"])
def test_a_malformed_condition_is_named(condition):
    with pytest.raises(InputError, match=condition):
        Filter([condition])
