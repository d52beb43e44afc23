"""What each kind of entry declares, against what its examples in fact do.

The examples are the format 2 campaigns, the line of each command in `tests/support/commands.py`,
and `MORE`. A kind that changes an aggregate must have one.
"""

from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.commands import WRITES, stage  # noqa: F401
from tests.support.old_campaigns import FOLDERS, OldCampaign
from tests.support.table import run
from xpledger import Ledger
from xpledger.domain.aggregate import Aggregate
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.dice import Dice
from xpledger.domain.entry import Entry
from xpledger.domain.features.clock import pass_time
from xpledger.domain.kinds import KINDS, Reach
from xpledger.domain.world import KnowHow
from xpledger.history.story import Story
from xpledger.projections.sheet import sheet_of
from xpledger.projections.sheet_changes import change_of

#: Each is played on the stage, where a command's own line does not show all that it can do.
MORE = [
    ["item add ana Kit --for technician", "item give ana kit bo", "item remove bo kit"],
]
#: Each is played on a campaign whose rules have since been corrected.
ANSWERS = ["rules update", "rules update --keep"]
A_LONG_TIME = 10**7


class Example(NamedTuple):
    entry: Entry
    before: Aggregate
    after: Aggregate
    campaign: Campaign


def examples_in(path):
    with Ledger.open(path) as ledger:
        store = ledger.application
        story = Story(store, store.head().last)
        for stream in store.streams():
            after = store.empty(stream)
            for entry in story.of(stream):
                before, after = after, deepcopy(after)
                entry.apply(after)
                yield Example(entry, before, after, story.timeline.campaign_at(entry.place))


@pytest.fixture(scope="module")
def examples(stage, tmp_path_factory):  # noqa: F811
    folder = tmp_path_factory.mktemp("examples")
    old = [(OldCampaign(name).read("campaign.xpl"), []) for name in FOLDERS if name[0] == "2"]
    plays = [(stage, lines) for lines in (*([line] for line in WRITES), *MORE)]
    plays += [(OldCampaign("2/genesys").read("campaign.xpl"), [line]) for line in ANSWERS]
    found = {}
    for index, (content, lines) in enumerate([*old, *plays]):
        path = Path(folder, f"{index}.xpl")
        path.write_bytes(content)
        for line in lines:
            assert run(f"{line} --by referee -c '{path}'").status == 0, line
        for example in examples_in(path):
            found.setdefault(example.entry.kind, []).append(example)
    return found


def once_courses_end(character):
    later, no_dice = character.copy(), Dice(lambda *_: 1, lambda _: {})
    for _, entry in pass_time([character], A_LONG_TIME, no_dice)[0]:
        entry.apply(later)
    return later


def helps_differently(one, other):
    """Whether a pupil, or the owner of something repaired, could tell two characters apart."""
    tools = (item.skill for each in (one, other) for item in each.items.values() if item.skill)
    skills = {"any other", *one.skills, *other.skills, *tools}
    return any(KnowHow.of(one, skill) != KnowHow.of(other, skill) for skill in skills)


def reach_of(example):
    _, before, after, _ = example
    if isinstance(before, Character):
        moments = [(before, after), (once_courses_end(before), once_courses_end(after))]
        return Reach.HELPED if any(helps_differently(*pair) for pair in moments) else Reach.NOBODY
    if (before.rules, before.days) != (after.rules, after.days):
        return Reach.EVERYONE
    if before.session_day != after.session_day:
        return Reach.SESSION
    return Reach.WAITING if before.clock != after.clock else Reach.NOBODY


@pytest.mark.parametrize("name", KINDS)
def test_a_kind_reaches_just_those_whom_it_can_affect(examples, name):
    kind = KINDS[name]
    if kind.event.apply is not Entry.apply:
        assert name in examples, f"Add an example of {name} to MORE."
    reaches = [Reach.NOBODY, *map(reach_of, examples.get(name, []))]
    assert kind.reach is max(reaches, key=list(Reach).index)


@pytest.mark.parametrize("name", [name for name in KINDS if KINDS[name].event.shown_in_story])
def test_whatever_a_kind_does_to_a_sheet_is_reported_as_a_change(examples, name):
    for entry, before, after, campaign in examples.get(name, []):
        if isinstance(before, Character):
            differs = sheet_of(before, campaign) != sheet_of(after, campaign)
            assert bool(change_of(before, campaign, after, campaign)) == differs, entry
