"""An import gives the right balances or asks. True answers then give the right balances."""

from functools import partial

import pytest

from tests.importing.forms import as_text, as_xlsx
from tests.importing.random_logs import NAMES, RandomLog
from xpledger import InputError
from xpledger.importing.questions import Answer

SEEDS = range(120)
SAVES = (as_text, as_xlsx, partial(as_text, delimiter=";", encoding="cp1252"))


def true_answer(question, truth):
    """One that is offered or, where rows of one kind differ, the truth about each of them."""
    for answer in question.answers:
        if answer.options == (("running_totals", False),):
            return answer
        if answer.meanings and all(truth.get(place) == field for field, place in answer.meanings):
            return answer
    places = {place for answer in question.answers for _, place in answer.meanings}
    if not places <= truth.keys():  # They are called by the name of their kind.
        places = {place for place in truth if place.startswith("row ")}
    return Answer("", tuple((truth[place], place) for place in sorted(places)))


def import_truthfully(ledger, log, save, **options):
    """Gives the questions that were asked."""
    written, asked = log.written(), []
    file = save(written.rows)
    for _ in range(12):
        try:
            ledger.import_(file, **options)
            break
        except InputError as error:
            if not error.details["questions"]:
                raise
            asked.append(error.details["questions"][0])
            options = true_answer(asked[-1], written.truth).added_to(options)
    assert {name: ledger.sheet(name).xp.available for name in NAMES} == written.balances
    assert ledger.import_(file).count == 0
    return asked


@pytest.fixture
def ledger(new_ledger):
    ledger = new_ledger(rules="plain")
    for name in NAMES:
        ledger.character_add(name, opening=True)
    return ledger


@pytest.mark.parametrize("seed", SEEDS)
def test_a_log_in_any_shape_comes_in_right_and_stays_right_as_it_is_edited(ledger, seed):
    log, save = RandomLog(seed), SAVES[seed % len(SAVES)]
    import_truthfully(ledger, log, save)
    for _ in range(2):
        log.edit()
        asked = import_truthfully(ledger, log, save, update=True)
        first_time = {"Mood", "Luck"}  # These may have been empty until now.
        columns = [each for each in asked if each.code == "unaccounted"]
        assert all(each.answers[0].meanings[0][1] in first_time for each in columns)
