"""Replacing an entry in its place, with whatever its own operation takes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, cast

from msgspec.structs import replace

from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import EntryNumber, LikeOnes
from xpledger.commands.declaration import options_in
from xpledger.commands.groups import operation_named, operations
from xpledger.commands.operation import read, write
from xpledger.domain.amendment import Changes
from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import Remark
from xpledger.domain.kinds import DECLARED, KINDS
from xpledger.errors import InputError
from xpledger.history.entry_ranges import trail_of_number
from xpledger.history.intent import is_derived
from xpledger.history.story import Story
from xpledger.history.trail import entry_numbered, trail_of
from xpledger.parameters import Parameter, parameter_of
from xpledger.suggestions import suggest
from xpledger.text import listed
from xpledger.writing.batch import Batch
from xpledger.writing.options import BackdateOptions, CorrectionOptions
from xpledger.writing.outcome import Outcome
from xpledger.writing.recipients import as_list

_NOTE = Parameter("The entry's own note", type="text")
_ROLL = Parameter("The d100 roll", type="whole")
_MOST_NAMED = 12
_PLACE = {"session": "Move it to game session", "before": "Move it to just before entry"}


def _amendable_by(operation: str | None) -> dict[str, Parameter]:
    """What `amend` takes for an operation's entries. Each has all its names in `amended_as`."""
    declared = operation_named(operation) if operation else None
    if not declared:
        return {}
    more = {name: parameter_of(hint) for name, hint in declared.amends_too.items()}
    found = {}
    for name, parameter in (declared.own_parameters | more).items():
        if names := (name,) if parameter.amended_as is None else parameter.amended_as:
            is_whose = parameter.names == "character"
            label, many = ("Character", False) if is_whose else (parameter.label, parameter.many)
            names = tuple(dict.fromkeys(names if is_whose else (*names, name)))
            found[names[0]] = replace(parameter, label=label, many=many, amended_as=names)
    if _PLACE.keys() <= declared.parameters.keys():
        for name, label in _PLACE.items():
            found[name] = replace(declared.parameters[name], label=label, help="", shown="at once")
    return found


def amendable_in(story: Story, entry: Entry) -> dict[str, Parameter]:
    """The same for one entry. Of one that followed by itself, only a roll can be amended."""
    if entry.corrects or isinstance(entry, Remark):
        return {}
    roll = {"roll": _ROLL} if entry.rolls else {}
    if is_derived(story, entry):
        return roll
    is_a_check = entry.derivation_key and roll
    own = roll if is_a_check else _amendable_by(DECLARED[type(entry)].operation)
    return own | {"new_note": _NOTE}


def _for_any_entry(wanted: Collection[str] | None) -> dict[str, Parameter]:
    """Where two operations have a parameter of one name, it takes what either does."""
    uses, shared = defaultdict[str, dict[str, Parameter]](dict), options_in(CorrectionOptions)
    recording = sorted({kind.operation for kind in KINDS.values() if kind.operation})
    for operation in dict.fromkeys(["award", "buy", *recording]):  # The most often amended first.
        if wanted is not None and {*wanted} <= {"batch", "new_note", *uses, *shared}:
            break
        taken = _amendable_by(operation)
        for name, first in _first_names(taken).items():
            uses[name][operation.strip("_").replace("_", " ")] = taken[first]
    found = {name: _for_all(dict(sorted(uses[name].items()))) for name in sorted(uses)}
    return {"new_note": _NOTE} | found | shared


def _for_all(uses: dict[str, Parameter]) -> Parameter:
    """One parameter in the place of those of several operations, with their usual label."""
    ((label, _),) = Counter(each.label for each in uses.values()).most_common(1)
    return replace(
        next(each for each in uses.values() if each.label == label),
        help=f"For {listed([*uses])}." if len(uses) < _MOST_NAMED else "For most entries.",
        required=False,
        positional=False,
        choices=(),
        many=any(each.many for each in uses.values()),
        may_be_empty=any(each.may_be_empty for each in uses.values()),
    )


class Amending(CommandBase):
    @write(
        "Amend an entry",
        "Amend",
        "Fill in only what was wrong. The rest stays as it is.",
        note="Why you are amending it",
        corrects=True,
        keywords=_for_any_entry,
    )
    def amend(
        self,
        entry: EntryNumber,
        *,
        batch: Annotated[
            LikeOnes, "Amend the like entries of its batch too, such as the rest of the party's."
        ] = False,
        **changes: Any,
    ) -> Outcome:
        """Replace an entry in its place. It takes the options of the entry's own command.

        The note is your reason for amending. The entry's own is the new note.
        """
        from xpledger.writing.amending import amend_entry
        from xpledger.writing.amendment import Amendment, not_amendable

        options = {n: changes.pop(n) for n in CorrectionOptions.__annotations__ if n in changes}
        with self._batch(cast(BackdateOptions, options), BackdateOptions) as amending:
            trail = trail_of_number(amending.story, entry)
            if not trail.stands:
                back = suggest("To bring it back first", "restore", entries=[entry])
                raise InputError("not-standing", f"Entry {entry} is void.", back)
            subject, allowed = trail.latest, amendable_in(amending.story, trail.latest)
            asked, refused = _sorted_out(changes, allowed)
            if refused or not (asked or ("new_note" in allowed and amending.notes["private"])):
                raise not_amendable(amending, subject, refused, list(allowed))
            asked = {name: _resolved(amending, name, allowed[name], v) for name, v in asked.items()}
            amend_entry(amending, trail, Amendment.of(subject, asked), like_ones_too=batch)
        return amending.outcome

    @read(gives="amendable")
    def amendable(self, entry: EntryNumber) -> list[str]:
        """What `amend` can change in an entry: its parameters, "place", "party" and "note"."""
        names = _first_names(self._amendable(entry))
        joint = {"session": "place", "before": "place", "new_note": "note"}
        return list(dict.fromkeys(joint.get(name, name) for name in names))

    def amend_parameters(self, entry: int) -> dict[str, Parameter]:
        """What a form asks, to amend one entry. Nothing in it is required."""
        found, general = self._amendable(entry), operations()["amend"].parameters
        shared = ["batch"] * ("party" in found) + [*CorrectionOptions.__annotations__]
        found |= {name: general[name] for name in shared}
        return {name: replace(each, required=False) for name, each in found.items()}

    def _amendable(self, entry: int) -> dict[str, Parameter]:
        with self._view({}) as view:
            subject = entry_numbered(view.story, entry)
            if subject.corrects or not subject.shown_in_story:
                return {}
            return amendable_in(view.story, trail_of(view.story, subject).latest)


def _first_names(parameters: dict[str, Parameter]) -> dict[str, str]:
    """For each name that a parameter goes by, the one under which its kind reads it."""
    return {n: first for first, each in parameters.items() for n in each.amended_as or [first]}


def _sorted_out(changes: Changes, allowed: dict[str, Parameter]) -> tuple[Changes, Changes]:
    """What the entry takes, each by its first name, and what it does not."""
    first_name, asked, refused = _first_names(allowed), Changes(), Changes()
    for name, value in changes.items():
        if value is None or value in ((), [], {}) or (value is False and name not in first_name):
            continue
        if name not in first_name:
            refused[name] = value
        elif asked.setdefault(first_name[name], value) != value:
            problem = f"The {allowed[first_name[name]].label.lower()} is given twice, differently."
            raise InputError("usage", problem).at(name)
    return asked, refused


def _resolved(batch: Batch, name: str, parameter: Parameter, value: Any) -> Any:
    """In the one shape that its kind expects."""
    if parameter.many and isinstance(value, Mapping):
        return [key if each is None else f"{key}={each}" for key, each in value.items()]
    if parameter.many:
        return as_list(value)
    if isinstance(value, Iterable) and not isinstance(value, str) and not parameter.pairs:
        value, *others = value
        if others:
            raise InputError("usage", f"This entry has one {name}, so give only one.").at(name)
    is_person = parameter.names in ("other character", "teacher")
    return batch.person(value) if is_person and (value or not parameter.may_be_empty) else value
