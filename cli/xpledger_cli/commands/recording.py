"""What characters earn, spend and learn."""

from xpledger_cli.making import group, write_command

write_command(
    "award",
    'award 5 --party --except klik -m "Pirate base"',
    'award 2 zoe --session 3 -m "Forgot the bonus"',
)
write_command("buy", "buy zoe medical", 'buy ana "Lore (Taxes)"')
write_command(
    "basket",
    'basket ana strength brawl=3 "Ritual (Ward)=1"',
    levels="TRAIT[=LEVEL]",
    points="STR=3",
)
write_command("raise", "raise zoe STR 3")
write_command("spend", 'spend 2 zoe -m "Learnt Vruskan"')
write_command("deduct", 'deduct 150 zoe -m "Drained by a wight"')
write_command("grant", "grant zoe environmental --to 2", "grant zoe DEX --to 55", to="N")
write_command(
    "discount",
    'discount ana "Trade (Smith)" --less 5 -m Craftsman',
    "discount ana initiation --percent 20",
)
write_command("lower", "lower ana humanity --to 6")
write_command("refund", 'refund 2 zoe -m "The lesson never happened"')
write_command(
    "exchange", "exchange ana 4000 nuyen 2 karma", in_="CURRENCY", gets="AMOUNT", gets_in="CURRENCY"
)
write_command(
    "give", "give 2 zoe klik", "give 50 zoe klik --in credits", giver="FROM", receiver="TO"
)

group("credits", "Add, spend and hand over money.")
write_command("credits give", "credits give 50 zoe klik", giver="FROM", receiver="TO")
write_command("credits add", "credits add 500 --party")
write_command("credits spend", 'credits spend 80 zoe -m "Power clips"')
