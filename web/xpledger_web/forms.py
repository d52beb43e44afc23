"""The form for any operation, from its declaration, the game's rules and what has been typed."""

from contextlib import suppress
from dataclasses import dataclass, field

from werkzeug.utils import cached_property

from xpledger import (
    CHARACTERS,
    Basket,
    Parameter,
    Ruleset,
    Setting,
    Sheet,
    XpledgerError,
    in_game_words,
)
from xpledger_web.access.gate import Gate
from xpledger_web.parameters import NONE, from_fields
from xpledger_web.sheet_editor import Section, favourites_of, sections_of
from xpledger_web.typed import Values
from xpledger_web.wording import action_of, game_title

Choices = list[tuple[str, str]]

#: For these sorts, what is not on the list can be typed too.
_OPEN_LISTS = ("trait", "trait or ability", "item", "race")
#: On a form with a sheet, these widgets and these fields come after the rest.
_LONG, _LAST = ("sheet", "grid", "favourites"), ("session", "before", "new_note", "note")


@dataclass
class Field:
    name: str
    label: str
    hint: str
    #: text, number, date, flag, lines, select, ticks, favourites, grid, sheet or rules.
    widget: str
    values: list[str]
    required: bool
    #: Values with their labels. For text they are only suggestions, and favourites have groups.
    choices: Choices = field(default_factory=list)
    #: Of a grid: what is typed in each box, by its name.
    cells: dict[str, str] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    #: Of a select: what it means to choose nothing.
    blank: str = ""
    error: str = ""

    @property
    def value(self) -> str:
        return "\n".join(self.values)


class Form:
    def __init__(
        self, gate: Gate, operation: str, values: Values, error: XpledgerError | None = None
    ) -> None:
        self._gate, self.operation, self.values = gate, operation, values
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
        if self.has_sheet:
            self.fields.sort(key=lambda each: each.widget in _LONG or each.name in _LAST)
        shown = (*self.fields, *self.more)
        self.faulty = next((each for each in shown if error and each.name == error.field), None)
        if self.faulty:
            self.faulty.error = str(error)
            if self.faulty.name == "settings":
                for key, words in self.faulty.choices:
                    self.faulty.error = self.faulty.error.replace(key, words)

    @property
    def has_sheet(self) -> bool:
        return any(each.sections for each in self.fields)

    @cached_property
    def basket(self) -> Basket | None:
        """The running price, if this is the form of a basket and its character is known."""
        declared = self._gate.check(self.operation)
        if (declared.asks_for or declared).name != "basket" or not self._sheet:
            return None
        asked = {"name": self._sheet.id, "waiting": bool(declared.asks_for)}
        chosen = (e for e in self.values.items(multi=True) if e[0].startswith(("levels", "points")))
        with suppress(XpledgerError):  # A slip is explained when the form is sent.
            asked |= from_fields("quote_basket", chosen)
        basket: Basket = self._gate("quote_basket", **asked)
        return basket

    @cached_property
    def _parameters(self) -> dict[str, Parameter]:
        declared = self._gate.check(self.operation)
        found = {n: p for n, p in declared.parameters.items() if self._gate.may(self.operation, n)}
        if self.operation == "amend":
            own = {"entry": found["entry"]}
            with suppress(XpledgerError):
                own |= self._gate.amend_parameters(self.values.get("entry", 0, int))
            found = own | {name: found[name] for name in self._typed & found.keys() - own.keys()}
        if self.operation == "dispute_open" and "entry" in self._typed:
            found = {name: each for name, each in found.items() if name in ("entry", "text")}
        if not self._gate.person.is_referee:
            found.pop("player", None)  # It can only be their own name.
        if "settings" in self._typed and "rules" not in self._typed:
            found.pop("rules", None)
        sent_by_the_form = ("key", "expect", "dry_run", "total")
        return {name: each for name, each in found.items() if name not in sent_by_the_form}

    def _field(self, name: str, parameter: Parameter) -> Field:
        values = [each for each in self.values.getlist(name) if each]
        named = [each for each in values if each != NONE]
        label, hint = (
            in_game_words(each, self._rules) for each in (parameter.label, parameter.help)
        )
        required = (parameter.required and not parameter.may_be_empty) or name == "text"
        made = Field(name, label, hint, "text", values, required, self._choices(name, parameter))
        typed = self.values.items(multi=True)
        made.cells = {key.partition(".")[2]: v for key, v in typed if key.startswith(f"{name}.")}
        sort = parameter.names
        is_open_list = sort in _OPEN_LISTS or (sort == "area" and self._rules.creation.own_areas)
        has_coins = any(each.coins for each in self._rules.currencies.values())
        if sort == "rules" and not parameter.pairs:
            made.widget = "rules"
        elif sort in CHARACTERS and (self._gate.person.is_referee or sort == "character"):
            made.widget = "ticks" if parameter.many else "select"
            made.choices = self._characters(named)
        elif sort == "trait" and parameter.pairs and parameter.many:
            made.widget, is_buying = "sheet", name == "levels"
            made.sections = sections_of(self._rules, self._held, made.cells, is_buying=is_buying)
        elif sort == "favourite":
            made.widget = "favourites"
        elif parameter.pairs:
            made.widget = "grid"
            for key in (each for each in made.cells if each not in dict(made.choices)):
                title = Setting.of(key, None, self._rules).title if name == "settings" else key
                made.choices.append((key, title))
        elif made.choices and not is_open_list:
            made.widget = "select"
            made.choices[:0] = [(each, each) for each in named if each not in dict(made.choices)]
        elif parameter.many and parameter.type == "whole" and not values[1:]:
            made.hint = f"{hint} Put spaces between them.".strip()
        elif parameter.many:
            made.widget, made.hint = "lines", f"{hint} One on each line.".strip()
        elif parameter.type == "flag":
            made.widget = "flag"
        elif parameter.type == "whole" or (parameter.type == "amount" and not has_coins):
            made.widget = "number"  # A phone's keypad for it has no letters for "2GC 3/6".
        elif sort == "date":
            made.widget = "date"
        if made.widget == "select" and self.operation == "amend":
            made.blank = "As it is"
            made.choices += [(NONE, "Take out the one that I named")] * parameter.may_be_empty
        elif name == "in_" and not named:
            made.blank, made.hint = made.choices.pop(0)[1], ""
        return made

    def _choices(self, name: str, parameter: Parameter) -> Choices:
        rules, sheet, sort = self._rules, self._sheet, parameter.names
        if parameter.pairs:
            on_the_sheet = (key.partition(".")[2] for key, level in self.values.items() if level)
            ranked = [each for each in (*self._held, *on_the_sheet) if rules.for_trait(each).ranked]
            boxes = {"trait": ranked, "ability": [*rules.abilities]}
            return [(each, each) for each in dict.fromkeys(boxes.get(sort or "", []))]
        if sort == "favourite":
            return [*favourites_of(rules).items()]
        if sort == "area fee":
            return [(str(fee), f"{fee:,}: {case}") for case, fee in rules.area_fees.items()]
        if sort == "currency":
            return [(key, each.title) for key, each in self._gate.overview.terms.currencies.items()]
        if sort == "rules":
            return [(each.name, game_title(each.name)) for each in self._gate("rules_list")]
        if name == "field":
            return [("true", "In the field"), ("false", "In a shop")]
        closed = (rules.called(name) for name, each in rules.skills.items() if not each.open)
        traits = [*(sheet.skills if sheet else ()), *closed]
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
    def _held(self) -> dict[str, int]:
        """The ratings that a sheet starts from: a buyer's, or those of an entry to be amended."""
        if self.basket:
            return self.basket.held
        if self.operation == "amend":
            with suppress(XpledgerError):
                made = self._gate("show", entry=self.values.get("entry", 0, int))
                sheet: Sheet = self._gate("sheet", name=made.character_id or "", entry=made.number)
                return sheet.skills
        return {}

    @cached_property
    def _sheet(self) -> Sheet | None:
        whose = (name for name, each in self._parameters.items() if each.names == "character")
        typed = self.values.get(next(whose, ""))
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
            lists = (gate(n, player=gate.person.name) for n in ("character_list", "account_list"))
            names = [each.name for sheets in lists for each in sheets]
        choices = {name: name for name in names}
        for typed in chosen:
            sheet = self._sheet_of(typed)
            choices[sheet.name if sheet else typed] = typed
        return [(value, name) for name, value in choices.items()]
