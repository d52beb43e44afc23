"""Which of a ruleset's traits, areas and abilities a typed name stands for."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.text import listed

if TYPE_CHECKING:
    from xpledger.rules.model import Ruleset


class Lookup:
    """Entries store the name that a trait is listed under, which a new name leaves alone."""

    def __init__(self, rules: "Ruleset") -> None:
        self._skills = skills = rules.skills
        self._areas, self._abilities = rules.areas, rules.ability_names()
        self._word, self._psa_word = rules.skill_word, rules.psa_word
        self._any_trait = rules.levels.any_trait
        self._stored = {names.key(name): name for name in skills}
        self._renamed = {name: trait.called for name, trait in skills.items() if trait.called}
        self._titles = [(trait.title, name) for name, trait in skills.items() if trait.title]
        others = (*self._titles, *((new, name) for name, new in self._renamed.items()))
        self._whole = self._stored | {names.key(label): name for label, name in others}
        self._aliased = {name for _, name in others}
        self._shown = [(self._renamed.get(name, name), name) for name in skills]

    def listed_as(self, name: str) -> str | None:
        """What a trait that entries name is listed under: itself, or its open kind.

        Under earlier rules, entries may have known it by what is now its title or its new name.
        """
        if own := self.whole(name):
            return own
        kind = self._stored.get(names.key(name.partition(" (")[0]))
        return kind if kind and self._skills[kind].open else None

    def called(self, name: str) -> str:
        own = self.listed_as(name) if self._renamed else None
        if own is None or own not in self._renamed:
            return name
        words = name.partition(" (")[1:] if self._skills[own].open else ()
        return self._renamed[own] + "".join(words)

    def whole(self, typed: str) -> str | None:
        """The listed trait, or open kind, of which this is a whole name."""
        return self._whole.get(names.key(typed))

    def sort_key(self, name: str) -> str:
        """For a trait, an open kind or a group, as the rules themselves name one."""
        return names.key(self.whole(name) or name)

    def trait(self, typed: str, known: Iterable[str] = ()) -> str:
        """One that the rules do not list takes the spelling that it has among `known`."""
        name, (kind, words) = self.whole(typed), bracketed(typed)
        if name is None and words is not None:
            name = self.whole(f"{kind} ({words})") or self._of_a_kind(kind, words)
        if name is None and self._any_trait:
            name = limits.name(typed, f"A {self._word}'s name")
        name = name or self._partly_named(typed, known)
        if name not in self._skills:
            wanted = names.key(name)
            return next((each for each in known if names.key(each) == wanted), name)
        if self._skills[name].open:
            raise self._which(name, known).about(typed)
        if name in self._aliased and name not in (known := list(known)):
            return next((each for each in known if self.whole(each) == name), name)
        return name

    def favourite(self, typed: str, known: Iterable[str] = ()) -> str:
        """An area, a single trait, or all the traits of an open kind."""
        kind, words = bracketed(typed)
        area = next((each for each in self._areas if names.key(each) == names.key(typed)), None)
        trait = self.whole(kind if words in ("", "...") else typed)
        if area and trait and area not in self._skills[trait].areas:
            problem = f'"{typed}" could be the {self._psa_word} or the {self._word} of that name.'
            raise InputError(
                "ambiguous-name", problem, "A house rule can rename the second."
            ).about(typed)
        if name := area or trait:
            return name
        if words is not None or self._any_trait:
            return self.trait(typed, known)
        what = f"{self._psa_word} or {self._word}" if self._areas else self._word
        areas = [(each, each) for each in self._areas]
        return names.match(typed, what, [*areas, *self._shown, *self._titles])

    def ability(self, typed: str) -> str:
        try:
            return names.match(typed, "ability", self._abilities)
        except InputError as error:
            if not (trait := self.whole(typed)):
                raise
            hint = f"{self.called(trait)} is a {self._word}, which is bought by the level."
            raise InputError(error.code, error.message, hint).about(typed) from None

    def _of_a_kind(self, typed: str, words: str) -> str | None:
        """The open trait, if what comes before the brackets is an open kind."""
        skills, kind = self._skills, self.whole(typed)
        if kind is None and not self._any_trait:
            start = names.key(typed)
            kinds = [
                (label, name)
                for label, name in self._shown
                if skills[name].open and names.starts_a_word(start, names.key(label))
            ]
            kind = names.match(typed, self._word, kinds) if kinds else None
        if not (kind and skills[kind].open):
            return None
        if not words.strip(". …"):
            return kind
        return f"{kind} ({limits.name(words, 'The words in brackets')})"

    def _partly_named(self, typed: str, known: Iterable[str]) -> str:
        try:
            return names.match(typed, self._word, self._shown, self._titles)
        except InputError as error:
            if error.code != "unknown-name":
                raise
            unknown = error
        wanted, known = names.key(typed), list(known)
        by_words = [each for each in known if wanted and names.key(_words_of(each)) == wanted]
        by_words = by_words or [  # Or some of them, as bolt is of Spell (Mana Bolt).
            each for each in known if f" {wanted} " in f" {names.key(_words_of(each))} "
        ]
        if by_words:
            return names.match(typed, self._word, [(self.called(s), s) for s in by_words])
        hint = self._other_meaning(typed)
        raise InputError(unknown.code, unknown.message, hint).about(typed) if hint else unknown

    def _which(self, kind: str, known: Iterable[str]) -> InputError:
        called = self.called
        own = [f'"{called(each)}"' for each in known if each.startswith(f"{kind} (")]
        example = listed(list(dict.fromkeys(own)), "or") if own else f'"{called(kind)} (WHICH)"'
        problem = f"{called(kind)} is not one {self._word}, but many."
        return InputError("open-trait", problem, f"Say which in brackets, as in {example}.")

    def _other_meaning(self, typed: str) -> str | None:
        """What a name is, if it is not a trait's."""
        wanted = names.key(typed)
        for label, ability in self._abilities:
            if names.key(label) == wanted:
                return f"{ability} is an ability, which is raised by points and not bought."
        skills = self._skills.items()
        if owners := [self.called(n) for n, s in skills if wanted in map(names.key, s.subskills)]:
            return f"It is a subskill, which comes with {listed(owners)}."
        kinds = [label for label, name in self._shown if self._skills[name].open]
        kind, words = bracketed(typed)
        if kinds and words is not None:
            near = names.nearest(kind[:200], kinds)
            if near and not self.whole(kind):
                return f"Did you mean {listed([f'{each} ({words[:100]})' for each in near], 'or')}?"
            return f"Words in brackets go with {listed(kinds, 'or')}."
        if kinds and not names.nearest(typed[:200], [label for label, _ in self._shown], 0.7):
            return f"One that is not listed goes in brackets after {listed(kinds, 'or')}."
        return None


def bracketed(name: str) -> tuple[str, str | None]:
    """The kind and the words of a name such as Lore (Taxes). Any other name has no words."""
    kind, bracket, rest = name.strip().partition("(")
    return (kind.strip(), rest[:-1].strip()) if bracket and rest.endswith(")") else (name, None)


def _words_of(name: str) -> str:
    return bracketed(name)[1] or ""
