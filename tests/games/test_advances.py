"""A starting character of each game, through a year of advances.

Each price was worked out from the source that docs/games.md names, and not by xpledger. A line
with no price is some other step of the story.
"""

import pytest

STARTS = {
    # A human mystic adept, by the priority system.
    "shadowrun-5": """
        --skill body=3 --skill agility=5 --skill reaction=2 --skill strength=2 --skill charisma=4
        --skill intuition=5 --skill logic=6 --skill willpower=5 --skill edge=3 --skill magic=6
        --skill spellcasting=6 --skill summoning=6 --skill arcana=6 --skill "Group (Stealth)=2"
        --skill "Knowledge (Parazoology)=3" --skill "Flaw (Vendetta)=7"
    """,
    # A human with the Soldier career, after spending the starting XP.
    "genesys": """
        --career Soldier --favour Athletics --favour Brawl --favour Ranged --favour Vigilance
        --skill brawn=3 --skill agility=3 --skill athletics=1 --skill ranged=2
        --skill "Talent (Toughened)=1"
    """,
    # A Reiklander who is a wizard's apprentice.
    "wfrp-4": """
        --career Wizard --favour WS --favour Int --favour WP --favour Channelling --favour Dodge
        --skill "Starting Int=36" --skill "Starting WP=37" --skill Int=3 --skill WP=2
        --skill dodge=5 --skill "Channelling (Azyr)=8" --skill "Talent (Petty Magic)=1"
        --skill "Petty Spell (Dart)" --skill "Petty Spell (Light)" --skill "Petty Spell (Sleep)"
    """,
    # Two neonates.
    "vampire-5": """
        --clan Tremere --skill intelligence=4 --skill resolve=3 --skill stamina=2 --skill occult=3
        --skill "blood sorcery=2" --skill auspex=1 --skill "blood potency=1" --skill humanity=7
    """,
    "vampire-20": """
        --clan Nosferatu --skill strength=4 --skill appearance=0 --skill wits=3 --skill stealth=3
        --skill obfuscate=2 --skill potence=1 --skill courage=3 --skill humanity=6
        --skill willpower=3 --skill generation=12
    """,
}
YEARS = {
    "shadowrun-5": """
        buy ana reaction | 15
        buy ana "Group (Stealth)" | 15
        buy ana sneaking | 8
        buy ana "Spell (Heal)" | 5
        buy ana initiation | 13
        buy ana "Metamagic (Centering)" | 0
        buy ana magic | 35
        buy ana "Quality (Jack of All Trades)" --to 2 | 4
        buy ana disguise | 7
        buy ana palming | 7
        buy ana "Group (Stealth)" | 25
        buy ana etiquette --to 3 | 9
        buy ana parazoology | 3
        buy ana spellcasting | 16
        discount ana initiation --percent 10
        buy ana initiation | 15
        buy ana "Metamagic (Masking)" | 0
        buy ana "Metamagic (Shielding)" | 15
        buy ana "Specialization (Combat)" | 7
        lower ana vendetta --to 0 | 14
        buy ana edge | 20
    """,
    "genesys": """
        buy ana ranged | 15
        buy ana "Talent (Grit)" --to 1 | 5
        buy ana "Talent (Quick Draw)" --to 1 | 5
        buy ana toughened | 10
        buy ana medicine --to 2 | 25
        buy ana "Talent (Side Step)" --to 2 | 10
        buy ana "Talent (Parry)" --to 1 | 5
        buy ana grit | 10
        buy ana toughened | 15
        buy ana athletics --to 3 | 25
        buy ana "Talent (Dodge)" --to 3 | 15
        buy ana ranged | 20
    """,
    "wfrp-4": """
        buy ana "Petty Spell (Shock)" | 50
        buy ana WP --to 5 | 75
        buy ana "Petty Spell (Gust)" | 50
        buy ana "Petty Spell (Rot)" | 100
        buy ana Int --to 7 | 110
        buy ana azyr --to 12 | 70
        buy ana T --to 2 | 100
        buy ana swim | 20
        character favour ana --add Ag --paid 100 | 100
        buy ana Ag --to 6 | 155
        buy ana "Talent (Arcane Magic)" | 100
        buy ana "Spell (Bolt)" | 100
        buy ana "Spell (Dome)" | 100
        buy ana "Spell (Flight)" | 100
        buy ana "Spell (Push)" | 100
        buy ana "Spell (Ward)" | 100
        buy ana "Spell (Teleport)" | 200
        buy ana "Talent (Savvy)" --to 2 | 300
    """,
    "vampire-5": """
        buy ana "Ritual (Ward)" --to 2 | 6
        buy ana occult | 12
        buy ana "Specialty (Grimoires)" | 3
        buy ana "blood sorcery" | 15
        buy ana "Ritual (Firewalker)" --to 3 | 9
        buy ana stamina | 15
        buy ana dominate --to 2 | 15
        buy ana celerity --to 2 | 21
        buy ana "Advantage (Haven)" --to 2 | 6
        buy ana stealth | 3
        buy ana "blood potency" | 20
        buy ana intelligence | 25
    """,
    "vampire-20": """
        buy ana stealth | 6
        buy ana larceny --to 2 | 5
        buy ana obfuscate | 10
        buy ana animalism | 10
        buy ana celerity --to 2 | 17
        buy ana wits | 12
        buy ana willpower | 3
        buy ana courage | 6
        buy ana humanity | 12
        buy ana strength | 16
        lower ana generation --to 7
        buy ana strength | 20
    """,
}


@pytest.mark.parametrize("game", YEARS)
def test_every_advance_costs_what_the_game_charges(xp, game):
    for line in (
        f"init Year --rules {game}",
        f"character add Ana {STARTS[game]}",
        "award 5000 ana",
    ):
        assert xp(line).status == 0, line
    spent = 0
    for line in YEARS[game].strip().splitlines():
        command, _, price = map(str.strip, line.partition("|"))
        if command.startswith("buy"):
            assert xp(f"{command.replace('buy', 'quote', 1)} --json").json["xp"] == int(price), line
        assert xp(command).status == 0, line
        spent += int(price or 0)
        assert xp("sheet ana --json").json["xp"]["spent"] == spent, line
    audit = xp("audit --json").json
    assert (audit["findings"], audit["ruled"]) == ([], [])
