import pytest

from tests.support.stores import both_stores  # noqa: F401
from xpledger.projections.chronicle import chronicle_of


@pytest.mark.parametrize("viewpoint", [{}, {"session": 8}, {"as_recorded": 60}])
def test_each_step_equals_the_sheets_at_that_viewpoint(viewpoint, played):
    played.session_start(number=10)
    played.award(2, "zoe", session=8)
    advance = next(iter(played.log(kind="clock-advanced").entries))
    played.amend(advance.number, takes="2d", cascade=True)
    played.character_retire("otto")
    played.session_start()
    played.undo()
    played.character_rename("idris", "Idris Two")
    played.session_start()
    with played._view(viewpoint) as view:
        chronicle = chronicle_of(view, 0, False)

    def figures(sheets):
        return {s.name: (s.xp, s.skills, s.items, s.courses, s.retired) for s in sheets if s}

    for index, ending in enumerate(chronicle.endings):
        now = {**viewpoint, "session": ending.session}
        last = ending is chronicle.endings[-1] and "as_recorded" in viewpoint
        then = now if last else {"session": ending.session, "as_then": True}
        members = chronicle.members
        assert figures(m.sheets[index] for m in members) == figures(played.character_list(**now))
        assert figures(m.sheets_then[index] for m in members) == figures(
            played.character_list(**then)
        )
        assert (ending.clock, ending.clock_then) == tuple(
            played.status(**v).clock for v in (now, then)
        )
