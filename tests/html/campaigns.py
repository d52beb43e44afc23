"""Campaigns to make pages of."""

from decimal import Decimal

from tests.support.table import number

ABILITIES = ("STR", "STA", "DEX", "RS", "INT", "LOG", "PER", "LDR")
PARTY = (
    ("Zoë Marsh", "Human", "military", ["beam", "melee"]),
    ("Kzik’t", "Vrusk", "technological", ["technician", "computer"]),
    ("Dorbo", "Dralasite", "biosocial", ["medical", "environmental"]),
    ("Yalua Reen", "Yazirian", "military", ["gyrojet", "martial"]),
    ("Idris Vane", "Human", "technological", ["robotics", "beam"]),
    ("Ottoline", "Human", "biosocial", ["psycho", "thrown"]),
)


def expedition(ledger):
    """Five evenings, with every kind of correction, a ruling, a dispute and some downtime."""
    for index, (name, race, psa, skills) in enumerate(PARTY):
        scores = {a: 35 + 5 * ((index * 3 + i * i) % 6) for i, a in enumerate(ABILITIES)}
        ledger.character_add(name, race=race, psa=psa, skills=skills, credits=250, abilities=scores)
    ledger.item_add("kzik", "Survey scanner", kind="computer")
    ledger.item_add("dorbo", "Medkit")
    ledger.item_add("zoe", "Explorer", kind="machine")

    ledger.session_start("The wreck of the Halcyon")
    ledger.award(7, party=True, note="Got everyone out of the wreck alive")
    bonus = number(ledger.award(3, "yalua", note="Went back for the water"))
    ledger.buy("zoe", "beam")

    ledger.session_start("Across the salt flats")
    party = number(ledger.award(5, party=True, except_=["otto"], note="Nine days on foot"))
    ledger.award(20, "dorbo")
    ledger.undo(note="A slip of the finger")
    ledger.buy("kzik", "technician")
    ledger.buy("dorbo", "medical")
    ledger.breakdown("zoe", "explorer", severity="minor")
    ledger.repair("zoe", "explorer", field=True, mechanic="kzik", roll=31, time_roll=4)
    ledger.advance("1d", rolls=[80])

    ledger.session_start("The singing caves")
    ledger.award(9, party=True, note="Made peace with the cave dwellers")
    doubtful = number(ledger.award(4, "zoe", note="Held the bridge", private_note="She is watched"))
    ledger.amend(bonus, character="zoe", note="Given to the wrong character")
    ledger.buy("yalua", "gyrojet")
    ledger.train_start("idris", "robotics", method="hypno")
    ledger.advance("6d", rolls=[12])

    ledger.session_start("Ambush at the relay")
    ledger.award(8, party=True, note="Took the relay station")
    ledger.award(2, "kzik", note="Cracked the pirates’ code")
    ledger.amend(party, xp=7, batch=True, note="The party got 7, not 5")
    ledger.dispute_open(doubtful, "I make it 6 for the bridge", by="Sam")
    ledger.buy("zoe", "medical", paid=5, ruling="Taught on the march, so not doubled")
    ledger.item_give("dorbo", "medkit", "zoe")
    ledger.credits_add(400, party=True, note="Salvage")
    ledger.buy("otto", "psycho")

    ledger.session_start("The pirates’ moon")
    ledger.dispute_settle(doubtful, "It was 4: the other 2 were in the party’s award")
    twice = number(ledger.award(3, "idris", note="Reprogrammed the sentry"))
    ledger.award(6, party=True, note="Freed the prisoners")
    ledger.void(twice, note="Counted in the party’s award")
    ledger.buy("zoe", "beam")
    ledger.raise_("yalua", "DEX", 5)
    ledger.train_start("kzik", "computer", method="hypno")
    ledger.session_start("Homeward")
    ledger.amend(doubtful, xp=5, note="Split the difference")
    ledger.award(4, party=True, note="Brought the survey home")


def shadowrun(ledger):
    skills = {"Body": 3, "Agility": 5, "Logic": 4, "Pistols": 4, "Hacking": 5, "Spell (Heal)": 1}
    ledger.character_add("Ana", skills=skills, race="Elf", player="Sam", credits=Decimal("6500.25"))
    ledger.character_add("Bo", skills={"Body": 6, "Blades": 4}, race="Troll", credits=1_250_000)
    ledger.session_start("Food fight", date="2026-03-14")
    ledger.award(40, party=True, note="Milk run")
    ledger.credits_add(Decimal("12000.5"), party=True, note="The Johnson paid")
    ledger.buy("ana", "Sneaking", to=3)
    ledger.session_start(date="2026-03-21")
    ledger.exchange("ana", 2000, "nuyen", 1, "karma")
    ledger.credits_give(Decimal("99.75"), "ana", "bo")
    ledger.buy("ana", "Knowledge (Gangs)")


def vampire(ledger):
    skills = {"Strength": 3, "Wits": 2, "Brawl": 2, "Stealth": 1, "Celerity": 1, "Potence": 2}
    ledger.character_add("Ana", psa="Brujah", skills=skills, player="Sam")
    ledger.character_add("Bo", psa="Toreador", skills={"Charisma": 4, "Auspex": 2}, player="Kim")
    ledger.character_add("Cy", psa="Nosferatu", skills={"Obfuscate": 2}, player="Lee")
    ledger.session_start("Elysium", date="2026-03-14")
    ledger.table_seat("Crypt", "ana", "bo", "cy")
    ledger.award(30, table=["Crypt"], note="Kept the peace")
    ledger.request_approve(number(ledger.request_buy("ana", "Celerity", by="Sam")))
    ledger.session_start("The primogen’s debt", date="2026-03-21")
    ledger.table_seat("Crypt", "ana", "bo")
    ledger.award(3, table=["Crypt"], except_=["ana"])
    ledger.void(number(ledger.award(2, "cy", note="Fed in Elysium")))
    missing = number(ledger.dispute_open(character="ana", claim=23, text="I was there", by="Sam"))
    ledger.dispute_settle(missing, "You left before the fight")
    ledger.request_decline(number(ledger.request_buy("ana", "Wits", by="Sam")), "Not yet")
    ledger.request_buy("ana", "Stealth", by="Sam", note="Nights in the sewers")
    ledger.session_start(date="2026-03-28")


def warhammer(ledger):
    ledger.character_add("Ana", favour=["WS", "Dodge"], skills={"BS": 5})
    ledger.session_start("Mistaken identity")
    ledger.award(1200, "ana")
    ledger.buy("ana", "WS", to=7)


def fifth_edition(ledger):
    ledger.character_add("Ana", skills={"Strength": 16, "Class (Fighter)": 3}, credits=15)
    ledger.character_add("Bo", skills={"Wisdom": 17})
    ledger.session_start("The mine", date="2026-03-14")
    ledger.award(1000, party=True, note="Goblins")
    ledger.credits_add(Decimal("12.5"), party=True)
    ledger.award(10, "ana", in_="downtime")


def plain(ledger):
    ledger.character_add("Ana")
    ledger.session_start()
    ledger.award(9, "ana")
    ledger.buy("ana", "Juggling", paid=4)


GAMES = {
    "shadowrun-5": shadowrun,
    "vampire-5": vampire,
    "wfrp-4": warhammer,
    "fifth-edition": fifth_edition,
    "plain": plain,
}
