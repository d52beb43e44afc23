"""The form for any operation, from its parameters, the game's rules and what has been typed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from werkzeug.datastructures import MultiDict
from werkzeug.utils import cached_property

from xpledger import CREDITS, Ruleset, Sheet, XpledgerError
from xpledger_web.access.gate import Gate
from xpledger_web.access.roles import RIGHTS
from xpledger_web.parameters import REMOVABLE, REMOVED, FieldError, signature_of
from xpledger_web.wording import ACTIONS, action_of, label_of

Values = MultiDict[str, str]
Choices = list[tuple[str, str]]

_SENDING = ("key", "expect", "dry_run")
#: These come from the buttons of a refusal, which say what they will do. A form only keeps them.
_OFFERED = ("cascade", "reprice", "force", "party", "except_")
_CHARACTERS = ("name", "owner", "giver", "receiver", "character", "teacher", "mechanic")
_OWN_NAME = ("character_add", "amend")
_TRAITS = ("skill", "skill_or_ability", "for_")
#: A kind of entry can take one figure under several names, of which a form needs the first.
_SYNONYMS = {"xp": ("amount", "paid"), "credits": ("amount", "fee"), "skill": ("for_",)}
_FAULTY = {
    "bad-amount": ("xp", "amount", "points", "to", "claim"),
    "bad-duration": ("duration", "takes"),
    "bad-rules": ("rules", "settings"),
    "name-taken": ("new", "name"),
    "unknown-session": ("session",),
}


@dataclass
class Field:
    name: str
    label: str
    hint: str
    #: text, number, date, flag, lines, select, ticks, grid or rules.
    widget: str
    values: list[str]
    required: bool
    #: Values with their labels. For text they are only suggestions, and for a grid its groups.
    choices: Choices = field(default_factory=list)
    #: Of a grid: what is typed in each box, by its name.
    cells: dict[str, str] = field(default_factory=dict)
    error: str = ""

    @property
    def value(self) -> str:
        return "\n".join(self.values)


class Form:
    def __init__(
        self, gate: Gate, operation: str, values: Values, error: XpledgerError | None = None
    ) -> None:
        self._gate, self.operation, self._values = gate, operation, values
        self._rules: Ruleset = gate("rules_show")
        self.action = action_of(operation, self._rules)
        main, more = self._parameters()
        self.fields = [self._field(name) for name in main]
        self.more = [self._field(name) for name in more]
        self.faulty = error and self._faulty(error)
        if error and self.faulty:
            self.faulty.error = str(error)

    def _parameters(self) -> tuple[list[str], list[str]]:
        allowed = RIGHTS[self._gate.person.role][self.operation]
        typed = {name.partition(".")[0] for name, value in self._values.items(multi=True) if value}
        every = [n for n in signature_of(self.operation) if n in allowed and n not in _SENDING]
        main = ACTIONS[self.operation].fields.split()
        if self.operation == "amend":
            main = list(self._amendable())
            every = [n for n in every if n in (*main, *typed, "private_note", "ruling")]
        if self.operation == "dispute_open":
            main = [*(["entry"] if "entry" in typed else ["character", "claim"]), *main]
            every = [n for n in every if n in (*main, *typed)]
        if self.operation == "character_add" and not self._choices("race"):
            main.remove("race")
        if "settings" in typed and "rules" not in typed:
            main = [name for name in main if name != "rules"]
        shown = [n for n in every if n in typed or (n not in _OFFERED and self._is_in_the_game(n))]
        main = [n for n in main if n in shown or (n in every and self.operation == "amend")]
        # Nothing that will be sent is out of sight.
        main += [name for name in shown if name in typed and name not in main]
        return main, [name for name in shown if name not in main]

    @cached_property
    def _parts(self) -> list[str]:
        with suppress(XpledgerError):
            parts: list[str] = self._gate("amendable", entry=self._values.get("entry", 0, int))
            return parts
        return []

    def _amendable(self) -> Iterator[str]:
        parts = self._parts
        several = {"place": ["session", "before"], "party": ["batch"], "note": ["new_note", "note"]}
        yield "entry"
        for part in parts:
            if self._is_in_the_game(part) and not set(_SYNONYMS.get(part, ())) & set(parts):
                yield from several.get(part, [part])

    def _is_in_the_game(self, name: str) -> bool:
        rules, terms = self._rules, self._gate.overview.terms
        has = {
            "abilities": rules.abilities,
            "check_rolls": rules.breakdown,
            "credits": CREDITS in terms.currencies,
            "favour": rules.areas or rules.words.psa,
            "in_": len(terms.currencies) > 1,
            "psa": rules.areas or rules.words.psa,
            "rolls": rules.breakdown,
            "skills": rules.skills or rules.levels.any_trait,
            "stop_at_breakdown": rules.breakdown,
            "table": self.operation in ("table_seat", "amend"),
            **dict.fromkeys(("roll", "time_roll"), rules.repair.rolls),
        }
        return bool(has.get(name, True))

    def _field(self, name: str) -> Field:
        parameter = signature_of(self.operation)[name]
        values = [each for each in self._values.getlist(name) if each]
        can_remove = self.operation == "amend" and name in REMOVABLE and "mechanic" in self._parts
        named = [each for each in values if not (can_remove and each == REMOVED)]
        label, hint = label_of(self.operation, name, self._rules)
        required = parameter.required and (self.operation, name) != ("character_set", "player")
        made = Field(name, label, hint, "text", values, required or name == "text")
        typed = self._values.items()
        made.cells = {key.partition(".")[2]: v for key, v in typed if key.startswith(f"{name}.")}
        choices = self._choices(name) or [(each, each) for each in parameter.choices if each]
        if name == "rules":
            made.widget, made.choices = "rules", choices
        elif name == "names":
            made.widget, made.choices = "ticks", self._characters(values)
        elif name in _CHARACTERS and (name != "name" or self.operation not in _OWN_NAME):
            if self._gate.person.is_referee or name != "teacher":
                made.widget, made.choices = "select", self._characters(named)
        elif made.cells or (parameter.pairs and name != "skill"):
            choices = [] if name == "skill" else choices
            known = dict(choices)
            made.widget = "grid"
            made.choices = choices + [(key, "") for key in made.cells if key not in known]
        elif name in (*_TRAITS, "item", "player", "race") and not values[1:]:
            made.choices = choices
        elif choices:
            own = [(each, each) for each in named if each not in dict(choices)]
            made.widget, made.choices = "select", own + choices
        elif parameter.many and name != "table" and (parameter.type != "whole" or values[1:]):
            made.widget = "lines"
        elif parameter.type != "text" and not parameter.many:
            made.widget = "flag" if parameter.type == "flag" else "number"
        elif name == "date":
            made.widget = "date"
        made.choices += [(REMOVED, "Take out the one that I named")] * can_remove
        return made

    def _choices(self, name: str) -> Choices:
        rules, sheet = self._rules, self._sheet
        closed = [(rules.called(n), s.group) for n, s in rules.skills.items() if not s.open]
        if name == "skills":
            return closed
        if name == "abilities":
            return [(each, "") for each in rules.abilities]
        if name in ("in_", "gets_in"):
            return [(key, each.title) for key, each in self._gate.overview.terms.currencies.items()]
        if name == "field":
            return [("true", "In the field"), ("false", "In a shop")]
        if name == "rules":
            return [(each.name, each.description) for each in self._gate("rules_list")]
        traits = [*(sheet.skills if sheet else ()), *(trait for trait, _ in closed)]
        words = {
            "ability": [*rules.abilities],
            "for_": traits,
            "item": [*sheet.items] if sheet and self.operation != "item_add" else [],
            "kind": rules.item_kinds(),
            "method": [*rules.training.methods],
            "psa": [*rules.areas],
            "race": [each.race for each in rules.abilities.values() if each.race],
            "skill": traits,
            "skill_or_ability": [*traits, *rules.abilities],
        }
        return [(each, each) for each in dict.fromkeys(words.get(name, ()))]

    @cached_property
    def _sheet(self) -> Sheet | None:
        typed = self._values.get("owner") or self._values.get("name")
        return self._sheet_of(typed) if typed and self.operation not in _OWN_NAME else None

    def _sheet_of(self, typed: str) -> Sheet | None:
        with suppress(XpledgerError):
            sheet: Sheet = self._gate("sheet", name=typed)
            return sheet
        return None

    def _characters(self, chosen: list[str]) -> Choices:
        """Those that are chosen keep the id that they came as, so a renaming cannot mislead."""
        gate = self._gate
        if gate.person.is_referee:
            names = gate("character_names")
        else:
            names = [each.name for each in gate("character_list", player=gate.person.name)]
        choices = {name: name for name in names}
        for typed in chosen:
            sheet = self._sheet_of(typed)
            choices[sheet.name if sheet else typed] = typed
        return [(value, name) for name, value in choices.items()]

    def _faulty(self, error: XpledgerError) -> Field | None:
        """The library says what is wrong, and quotes it. This finds the field that holds it."""
        fields = {each.name: each for each in (*self.fields, *self.more)}
        if isinstance(error, FieldError):
            return fields.get(error.field)
        for each in fields.values():
            for value in (*each.values, *filter(None, each.cells.values())):
                marks = (f'"{value}"', f"not {value}.", f"characters, not {len(value):,}.")
                if any(mark in error.message for mark in marks):
                    return each
        likely = (fields[name] for name in _FAULTY.get(error.code, ()) if name in fields)
        return next((each for each in likely if each.values or each.cells), None)
