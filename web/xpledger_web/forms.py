"""The form for any operation, from its declaration, the game's rules and what has been typed."""

from contextlib import suppress
from dataclasses import dataclass, field

from werkzeug.datastructures import MultiDict
from werkzeug.utils import cached_property

from xpledger import CHARACTERS, Parameter, Ruleset, Sheet, XpledgerError, in_game_words
from xpledger_web.access.gate import Gate
from xpledger_web.parameters import NONE
from xpledger_web.wording import action_of

Values = MultiDict[str, str]
Choices = list[tuple[str, str]]

#: For these sorts, what is not on the list can be typed too.
_OPEN_LISTS = ("trait", "trait or ability", "item", "race")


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
        self._typed = {name.partition(".")[0] for name, value in values.items(multi=True) if value}
        self.action = action_of(operation, self._rules)
        self.fields, self.more = list[Field](), list[Field]()
        # Whose it is comes first.
        for name, each in sorted(self._parameters.items(), key=lambda p: p[1].names != "character"):
            is_of_use = not each.needs or each.needs(self._rules)
            # Nothing that will be sent is out of sight.
            if name in self._typed or (is_of_use and each.shown == "at once"):
                self.fields.append(self._field(name, each))
            elif is_of_use and each.shown == "folded":
                self.more.append(self._field(name, each))
        shown = (*self.fields, *self.more)
        self.faulty = next((each for each in shown if error and each.name == error.field), None)
        if self.faulty:
            self.faulty.error = str(error)

    @cached_property
    def _parameters(self) -> dict[str, Parameter]:
        declared = self._gate.check(self.operation)
        found = {n: p for n, p in declared.parameters.items() if self._gate.may(self.operation, n)}
        if self.operation == "amend":
            own = {"entry": found["entry"]}
            with suppress(XpledgerError):
                own |= self._gate.amend_parameters(self._values.get("entry", 0, int))
            found = own | {name: found[name] for name in self._typed & found.keys() - own.keys()}
        if self.operation == "dispute_open" and "entry" in self._typed:
            found = {name: each for name, each in found.items() if name in ("entry", "text")}
        if "settings" in self._typed and "rules" not in self._typed:
            found.pop("rules", None)
        sent_by_the_form = ("key", "expect", "dry_run")
        return {name: each for name, each in found.items() if name not in sent_by_the_form}

    def _field(self, name: str, parameter: Parameter) -> Field:
        values = [each for each in self._values.getlist(name) if each]
        named = [each for each in values if each != NONE]
        label, hint = (
            in_game_words(each, self._rules) for each in (parameter.label, parameter.help)
        )
        required = (parameter.required and not parameter.may_be_empty) or name == "text"
        made = Field(name, label, hint, "text", values, required, self._choices(name, parameter))
        typed = self._values.items()
        made.cells = {key.partition(".")[2]: v for key, v in typed if key.startswith(f"{name}.")}
        sort = parameter.names
        if sort == "rules" and not parameter.pairs:
            made.widget = "rules"
        elif sort in CHARACTERS and (self._gate.person.is_referee or sort == "character"):
            made.widget = "ticks" if parameter.many else "select"
            made.choices = self._characters(named)
        elif parameter.pairs:
            made.widget = "grid"
            made.choices += [(key, "") for key in made.cells if key not in dict(made.choices)]
        elif made.choices and sort not in _OPEN_LISTS:
            made.widget = "select"
            made.choices[:0] = [(each, each) for each in named if each not in dict(made.choices)]
        elif parameter.many and parameter.type == "whole" and not values[1:]:
            made.hint = f"{hint} Put spaces between them.".strip()
        elif parameter.many:
            made.widget, made.hint = "lines", f"{hint} One on each line.".strip()
        elif parameter.type != "text":
            made.widget = "flag" if parameter.type == "flag" else "number"
        elif sort == "date":
            made.widget = "date"
        if parameter.may_be_empty and self.operation == "amend" and made.widget == "select":
            made.choices.append((NONE, "Take out the one that I named"))
        return made

    def _choices(self, name: str, parameter: Parameter) -> Choices:
        rules, sheet, sort = self._rules, self._sheet, parameter.names
        closed = [(rules.called(n), s.group) for n, s in rules.skills.items() if not s.open]
        if parameter.pairs:
            boxes = {"trait": closed, "ability": [(each, "") for each in rules.abilities]}
            return boxes.get(sort or "", [])
        if sort == "currency":
            return [(key, each.title) for key, each in self._gate.overview.terms.currencies.items()]
        if sort == "rules":
            return [(each.name, each.description) for each in self._gate("rules_list")]
        if name == "field":
            return [("true", "In the field"), ("false", "In a shop")]
        traits = [*(sheet.skills if sheet else ()), *(trait for trait, _ in closed)]
        words = {
            "ability": [*rules.abilities],
            "area": [*rules.areas],
            "item": [*sheet.items] if sheet else [],
            "kind of item": rules.item_kinds(),
            "method": [*rules.training.methods],
            "race": [each.race for each in rules.abilities.values() if each.race],
            "trait": traits,
            "trait or ability": [*traits, *rules.abilities],
        }
        return [(each, each) for each in dict.fromkeys(words.get(sort or "", parameter.choices))]

    @cached_property
    def _sheet(self) -> Sheet | None:
        whose = (name for name, each in self._parameters.items() if each.names == "character")
        typed = self._values.get(next(whose, ""))
        return self._sheet_of(typed) if typed else None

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
