"""A starting character of each game, through a year of advances.

Each price was worked out from the source that docs/games.md names, and not by xpledger. A line
with no price is some other step of the story, and "refused" is what the source does not allow.
"""

import shlex

import pytest

#: The options of `character add`, and then the ratings.
STARTS = {
    # Soma, a mystic adept, from a save among Chummer5a's test files.
    "shadowrun-5": (
        "--race Human",
        """Body 3, Agility 5, Reaction 2, Strength 2, Charisma 4, Intuition 5, Logic 6, Willpower 5,
        Edge 3, Magic 6, Arcana 6, Binding 6, Counterspelling 6, Spellcasting 6, Summoning 6,
        Perception 3, Group (Influence) 1, Group (Acting) 1, Knowledge (Magical Threats) 4,
        Knowledge (Parazoology) 3, Knowledge (Gangs) 2, Spell (Lightning Bolt) 1,
        Quality (Jack of All Trades Master of None) 2, Quality (College Education) 4,
        Quality (School of Hard Knocks) 4, Flaw (Dishevelled) 5, Flaw (Vendetta) 7""",
    ),
    # Made by the rules: an average human's 110 XP are on three characteristics, a rank of Ranged
    # and two talents.
    "genesys": (
        "--career Soldier --favour Athletics --favour Brawl --favour Coercion --favour Melee "
        "--favour Perception --favour Ranged --favour Survival --favour Vigilance",
        """Brawn 3, Agility 3, Intellect 2, Cunning 2, Willpower 3, Presence 2, Athletics 1,
        Brawl 1, Ranged 2, Vigilance 1, Cool 1, Stealth 1, Talent (Toughened) 1,
        Talent (Quick Draw) 1""",
    ),
    # Ferdinand Gruber, the wizard's apprentice of the Starter Set, from a fan's copy of his sheet.
    "wfrp-4": (
        "--career Wizard --favour WS --favour Int --favour WP --favour Channelling --favour Dodge "
        "--favour Intuition --favour 'Melee (Basic)' --credits 2/10",
        """Starting WS 32, Starting T 28, Starting Ag 31, Starting Int 40, Starting WP 33, WS 10,
        Int 8, WP 10, Bribery 10, Cool 20, Endurance 14, Intuition 11, Melee (Basic) 5, Heal 1,
        Channelling (Shyish) 10, Lore (Reikland) 3, Talent (Petty Magic) 1,
        Talent (Aethyric Attunement) 1, Petty Spell (Dart) 1, Petty Spell (Light) 1,
        Petty Spell (Shock) 1""",
    ),
    # Alan Cadd, a neonate, from an export among Progeny's test files.
    "vampire-5": (
        "--clan Brujah",
        """Strength 4, Dexterity 2, Stamina 3, Charisma 2, Manipulation 2, Composure 1,
        Intelligence 2, Wits 3, Resolve 3, Athletics 4, Brawl 3, Firearms 3, Insight 1,
        Intimidation 1, Leadership 1, Persuasion 3, Streetwise 2, Awareness 2, Investigation 2,
        Specialty (Grappling) 1, Celerity 3, Potence 1, Blood Potency 1, Humanity 6,
        Advantage (Haven) 1, Advantage (Resources) 1, Flaw (Known Blankbody) 2""",
    ),
    # Made by the rules: 7/5/3, 13/9/5, 3, 5 and 7 dots, and the 15 freebie points on a second
    # dot of Obfuscate, a fourth of Stealth, and Willpower.
    "vampire-20": (
        "--clan Nosferatu",
        """Strength 4, Dexterity 3, Stamina 3, Charisma 2, Manipulation 3, Appearance 0,
        Perception 3, Intelligence 2, Wits 3, Alertness 3, Athletics 2, Brawl 3, Streetwise 3,
        Subterfuge 2, Animal Ken 2, Larceny 2, Stealth 4, Survival 2, Computer 2, Investigation 3,
        Obfuscate 2, Potence 2, Background (Contacts) 4, Generation 12, Conscience 3,
        Self-Control 4, Courage 3, Humanity 7, Willpower 9""",
    ),
}
YEARS = {
    "shadowrun-5": """
        buy ana reaction | 15
        buy ana sneaking --to 3 | 9
        buy ana "Group (Stealth)" | refused
        buy ana "Group (Influence)" | 10
        buy ana etiquette | 5
        buy ana "Group (Influence)" | refused
        buy ana leadership | 5
        buy ana negotiation | 5
        buy ana "Group (Influence)" | 20
        buy ana "Spell (Heal)" | 5
        buy ana spellcasting | 16
        buy ana "Language (Sperethiel)" --to 2 | 2
        discount ana parazoology --less 1 -m "College Education"
        buy ana parazoology | 2
        discount ana gangs --less 1 -m "School of Hard Knocks"
        buy ana gangs | 1
        buy ana initiation | 13
        buy ana "Metamagic (Centering)" | 0
        buy ana magic | 35
        discount ana initiation --percent 10 -m Ordeal
        buy ana initiation | 15
        buy ana "Metamagic (Masking)" | 0
        buy ana "Metamagic (Shielding)" | 15
        buy ana "Specialization (Urban)" | 7
        buy ana "Quality (Hawk Eye)" --to 3 | 6
        lower ana vendetta --to 0 | 14
        buy ana edge | 20
    """,
    "genesys": """
        buy ana ranged | 15
        buy ana "Talent (Side Step)" --to 2 | 10
        buy ana toughened | refused
        buy ana "Talent (Grit)" --to 1 | 5
        buy ana toughened | 10
        buy ana medicine --to 2 | 25
        buy ana cool | 15
        buy ana "Talent (Parry)" --to 1 | 5
        buy ana grit | 10
        buy ana toughened | 15
        buy ana athletics --to 3 | 25
        buy ana "Talent (Dodge)" --to 3 | 15
        buy ana toughened | 20
        buy ana "Talent (Dedication)" --to 5 | refused
        buy ana ranged --to 5 | 45
        buy ana ranged | refused
    """,
    # For Teleport, Foundry's system counts one fewer as known, and charges 100.
    "wfrp-4": """
        buy ana "Petty Spell (Sleep)" | 0
        buy ana "Petty Spell (Gust)" | 50
        buy ana "Petty Spell (Rot)" | 100
        buy ana WP --to 17 | 300
        buy ana "Petty Spell (Drain)" | 100
        buy ana shyish --to 16 | 130
        buy ana dodge --to 6 | 65
        buy ana T --to 2 | 100
        buy ana cool | 80
        buy ana endurance --to 16 | 100
        character favour ana --add Ag --paid 100 | 100
        buy ana Ag --to 6 | 155
        buy ana "Talent (Arcane Magic)" | 100
        buy ana "Spell (Bolt)" | 100
        buy ana "Spell (Dome)" | 100
        buy ana "Spell (Flight)" | 100
        buy ana "Spell (Push)" | 100
        buy ana "Spell (Ward)" | 100
        buy ana "Spell (Teleport)" | 200
        buy ana "Spell (Dark Vision)" | 200
        buy ana Int --to 10 | 60
        buy ana "Spell (Fearsome)" | 200
        buy ana "aethyric attunement" | 200
    """,
    "vampire-5": """
        buy ana composure | 10
        buy ana brawl | 12
        buy ana "Specialty (Pistols)" | 3
        buy ana celerity | 20
        buy ana presence --to 2 | 15
        buy ana fortitude --to 2 | 21
        buy ana haven --to 3 | 6
        buy ana drive --to 2 | 9
        buy ana "Ritual (Ward)" --to 1 | refused
        buy ana "blood sorcery" | 7
        buy ana "Ritual (Ward)" --to 1 | 3
        buy ana "blood potency" | 20
        buy ana strength | 25
        buy ana strength | refused
    """,
    "vampire-20": """
        buy ana stealth | 8
        buy ana occult --to 2 | 5
        buy ana obfuscate | 10
        buy ana animalism | 10
        buy ana celerity --to 2 | 17
        buy ana appearance | refused
        buy ana wits | 12
        buy ana willpower | 9
        buy ana courage | 6
        buy ana humanity | 14
        buy ana strength | 16
        buy ana strength | refused
        lower ana generation --to 7
        buy ana strength | 20
    """,
}


def play(xp, year):
    spent = 0
    for line in year.strip().splitlines():
        command, _, price = map(str.strip, line.partition("|"))
        if price == "refused":
            assert xp(command).status != 0, line
            continue
        if command.startswith("buy") and "--paid" not in command:
            assert xp(f"{command.replace('buy', 'quote', 1)} --json").json["xp"] == int(price), line
        assert xp(command).status == 0, line
        spent += int(price or 0)
        assert xp("sheet ana --json").json["xp"]["spent"] == spent, line
    audit = xp("audit --json").json
    assert (audit["findings"], audit["ruled"]) == ([], [])


def start(xp, game, options, ratings):
    pairs = (" ".join(each.split()).rpartition(" ") for each in ratings.split(","))
    skills = " ".join(shlex.quote(f"--skill={trait}={level}") for trait, _, level in pairs)
    for line in (f"init Year --rules {game}", f"character add Ana {options} {skills}"):
        assert xp(line).status == 0, line


@pytest.mark.parametrize("game", YEARS)
def test_every_advance_costs_what_the_game_charges(xp, game):
    start(xp, game, *STARTS[game])
    xp("award 5000 ana")
    play(xp, YEARS[game])


def test_a_runner_pays_what_chummer_charged(xp):
    """Every purchase in the Karma log of Munin, from a save among Chummer5a's test files."""
    start(xp, "shadowrun-5", "--xp 57", "Magic 5")
    log = """
        buy ana "Quality (Apt Pupil)" --to 5 --paid 5 | 5
        buy ana "Quality (Privileged Family Name)" --to 7 | 14
        buy ana "Quality (Hawk Eye)" --to 3 | 6
        buy ana "Quality (Spirit Whisperer)" --to 8 | 16
        buy ana "Group (Engineering)" | 5
        discount ana initiation --percent 20 -m "Ordeal and schooling"
        buy ana initiation | 11
    """
    play(xp, log)


def test_a_level_comes_at_each_threshold_and_not_a_point_before(xp):
    """Zanna, a starter hero of the dnd5e system for Foundry."""
    scores = "Strength 8, Dexterity 12, Constitution 15, Intelligence 17, Wisdom 13, Charisma 10"
    start(xp, "fifth-edition", "--psa Wizard --credits 10", scores)
    hundreds = (3, 9, 27, 65, 140, 230, 340, 480, 640, 850, 1000, 1200, 1400, 1650, 1950, 2250)
    earned = 0
    for level, threshold in enumerate((100 * n for n in (*hundreds, 2650, 3050, 3550)), 2):
        for amount, expected in ((threshold - 1 - earned, level - 1), (1, level)):
            xp(f"award {amount} ana")
            assert xp("sheet ana --json").json["level"] == expected
        earned = threshold
