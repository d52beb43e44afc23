"""The answer to a claim."""

from collections.abc import Sequence

from msgspec import Struct

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.history.view import View
from xpledger.projections.claims.causes import Cause, habits_among
from xpledger.projections.claims.left_out import LeftOut
from xpledger.projections.claims.night_sets import MissedNight
from xpledger.projections.claims.own_entries import OwnEntries
from xpledger.projections.claims.prices import Prices
from xpledger.projections.claims.ranking import MOST_LISTED, likeliest
from xpledger.rules.currencies import Amount, Currency, tidy


class Explanation(Struct, frozen=True):
    slip: str
    entries: list[int]
    message: str
    #: Whether nothing but an equal amount points to it.
    coincidence: bool = False


class Claim(Struct, frozen=True):
    """`difference` is the claim less what is available. The likeliest explanation is first."""

    xp: Amount
    difference: Amount
    explanations: list[Explanation]
    verdict: str
    missed: list[MissedNight]
    #: How many less likely explanations fit too.
    more: int = 0


class Evidence:
    """Gathers the causes in a character's own story, as the statement folds it."""

    def __init__(self, view: View, currency: Currency) -> None:
        self._view, self._currency = view, currency
        self._own, self._prices = OwnEntries(currency), Prices(view.story.timeline, currency)

    def see(
        self, entry: Entry, change: Amount | None, character: Character, history: list[Entry]
    ) -> None:
        """`change` is None for an entry that no longer stands on this character."""
        if change is None:
            self._own.see_void(entry)
        else:
            self._own.see(entry, change, history)
            self._prices.see(entry, character)

    def explain(
        self, claim: Amount, character: Character, events: list[Entry], sees_others: bool
    ) -> Claim:
        balance, written = character.balance(self._currency.key), self._currency.written
        left_out = LeftOut(self._view, character, events, self._currency, sees_others)
        if not (gap := tidy(claim - balance.available)):
            verdict = f"The claim is right: {character.name} has {written(claim)} available."
            return Claim(claim, 0, [], verdict, left_out.nights)
        causes = [*self._own.causes(character), *self._prices.causes()]
        causes += list(habits_among(causes))
        causes += left_out.causes(gap, {cause.gap for cause in causes})
        fits = likeliest(gap, [*causes, *self._own.other_totals(balance)])
        bare = [*self._own.coincidences(gap), *self._prices.coincidences(gap)]
        found = [_explanation(fit.causes, fit.is_coincidence) for fit in fits[:MOST_LISTED]]
        found += (_explanation([cause], is_coincidence=True) for cause in bare)
        found.sort(key=lambda each: each.coincidence)
        if not found:
            finding = "Nothing in the ledger explains it."
        elif found[0].coincidence:
            finding = "Nothing on record points to a cause."
        else:
            finding = "It would fit if:"
        shown, way = self._currency.shown, "more" if gap > 0 else "less"
        verdict = (
            f"The claim of {written(claim)} is {shown(max(gap, -gap))} {way} than "
            f"the {shown(balance.available)} that {character.name} has. {finding}"
        )
        return Claim(claim, gap, found, verdict, left_out.nights, len(fits[MOST_LISTED:]))


def _explanation(causes: Sequence[Cause], is_coincidence: bool) -> Explanation:
    sentences = [cause.in_words() for cause in causes]
    if is_coincidence:
        sentences.append("Only the amount fits, so this may be a coincidence.")
    return Explanation(
        "+".join(cause.slip for cause in causes),
        [entry for cause in causes for entry in cause.entries],
        " ".join(["Both:", *sentences] if len(causes) > 1 else sentences),
        is_coincidence,
    )
