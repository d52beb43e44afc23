"""What characters earn, spend and learn."""

from click import Argument, Option

from xpledger_cli import completion
from xpledger_cli.making import group, write_command
from xpledger_cli.options import (
    AMOUNT,
    CURRENCY,
    PAID,
    PARTY,
    TO_LEVEL,
    amount,
    character,
    figures,
    levels,
    skill,
)

award = write_command(
    "award",
    [
        amount("xp"),
        character("names", nargs=-1),
        Option(["--split"], is_flag=True),
        CURRENCY,
        Option(["--everyone"], is_flag=True),
        *PARTY,
    ],
    'award 5 --party --except klik -m "Pirate base"',
    'award 2 zoe --session 3 -m "Forgot the bonus"',
)
buy = write_command(
    "buy", [character(), skill(), TO_LEVEL, PAID], "buy zoe medical", 'buy ana "Lore (Taxes)"'
)
basket = write_command(
    "basket",
    [
        character(),
        Argument(["levels"], metavar="[TRAIT[=LEVEL]]...", nargs=-1, callback=levels),
        Option(
            ["--points"],
            metavar="STR=3",
            multiple=True,
            callback=lambda ctx, param, given: figures(given, "--points"),
        ),
        Option(["--total"], type=AMOUNT, metavar="XP"),
    ],
    'basket ana strength brawl=3 "Ritual (Ward)=1"',
)
raise_ = write_command(
    "raise",
    [
        character(),
        Argument(["ability"], shell_complete=completion.abilities),
        Argument(["points"], type=int),
    ],
    "raise zoe STR 3",
)
spend = write_command(
    "spend", [amount("xp"), character(), CURRENCY], 'spend 2 zoe -m "Learnt Vruskan"'
)
deduct = write_command(
    "deduct", [amount("xp"), character(), CURRENCY], 'deduct 150 zoe -m "Drained by a wight"'
)
grant = write_command(
    "grant",
    [
        character(),
        Argument(["skill_or_ability"], shell_complete=completion.skills_and_abilities),
        Option(["--to"], type=int, metavar="N", required=True),
        Option(["--ranks"], type=int, metavar="N"),
    ],
    "grant zoe environmental --to 2",
    "grant zoe DEX --to 55",
)
discount = write_command(
    "discount",
    [
        character(),
        skill(),
        Option(["--less"], type=AMOUNT, metavar="N"),
        Option(["--percent"], type=int, metavar="N"),
    ],
    'discount ana "Trade (Smith)" --less 5 -m Craftsman',
    "discount ana initiation --percent 20",
)
lower = write_command(
    "lower",
    [
        character(),
        skill(),
        Option(["--to"], type=int, metavar="LEVEL", required=True),
        Option(["--paid"], type=AMOUNT, metavar="XP"),
    ],
    "lower ana humanity --to 6",
)
refund = write_command(
    "refund", [amount(), character(), CURRENCY], 'refund 2 zoe -m "The lesson never happened"'
)
exchange = write_command(
    "exchange",
    [
        character(),
        amount(),
        Argument(["in_"], metavar="CURRENCY", shell_complete=completion.currencies),
        amount("gets", metavar="AMOUNT"),
        Argument(["gets_in"], metavar="CURRENCY", shell_complete=completion.currencies),
    ],
    "exchange ana 4000 nuyen 2 karma",
)

_handed_over = [amount(), character("giver", metavar="FROM"), character("receiver", metavar="TO")]
give = write_command(
    "give", [*_handed_over, CURRENCY], "give 2 zoe klik", "give 50 zoe klik --in credits"
)

credits = group("credits", "Add, spend and hand over money.")
write_command("give", _handed_over, "credits give 50 zoe klik", group=credits)
_for_each = [amount(), character("names", nargs=-1), *PARTY]
write_command("add", _for_each, "credits add 500 --party", group=credits)
write_command("spend", _for_each, 'credits spend 80 zoe -m "Power clips"', group=credits)
