"""The answers to a player's requests and disputes, which stay in sight until they are seen."""

from typing import NamedTuple

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue

from xpledger import EntryView
from xpledger_web.context import back, campaign, gate

screen = Blueprint("answers", __name__)


class Answer(NamedTuple):
    asked: EntryView
    answer: EntryView
    status: str

    @property
    def moment(self) -> str:
        """A time and not an entry's number, which is used again after a recovery."""
        return self.answer.recorded_at.isoformat(timespec="microseconds")


@screen.app_template_global()
def new_answers() -> list[Answer]:
    """For all of the player's characters, the newest first."""
    person = gate().person
    if person.is_referee:
        return []
    requests, disputes = gate().read("request_list", all=True), gate().read("dispute_list")
    answers = [Answer(each.asked, each.answer, each.status) for each in requests if each.answer]
    answers += [Answer(each.opened, each.settled, "settled") for each in disputes if each.settled]
    seen = campaign().credentials.last_seen(person.name)
    new = (each for each in answers if each.moment > seen and each.answer.by != person.name)
    return sorted(new, key=lambda each: each.moment, reverse=True)


@screen.post("/answers/seen")
def mark_seen() -> ResponseReturnValue:
    """Up to the newest that the page showed. One that has come since stays new."""
    if (moment := request.form.get("moment", "")) in (each.moment for each in new_answers()):
        campaign().credentials.mark_seen(gate().person.name, moment)
    return redirect(back(), 303)
