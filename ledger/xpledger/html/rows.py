"""The markup that a page repeats for every entry, game session and chance.

It is written here because a template takes several times as long over it. Nothing is escaped by
itself, so every text goes through `escape`. The templates call these as filters.
"""

from collections.abc import Callable, Iterable
from html import escape
from urllib.parse import quote

from xpledger.html.chart import Chart
from xpledger.projections.entries import EntryView
from xpledger.projections.presentation import look_of, moment, purchases_joined, signature_of
from xpledger.projections.sheet import Sheet
from xpledger.projections.statement import Line
from xpledger.projections.statement_by_session import SessionLines
from xpledger.rules.currencies import Amount, Currency, tidy

#: Gives the address for an entry's number, or for a game session's.
Link = Callable[[int], str | None] | None


def figure(value: Amount, sign: str = "", currency: Currency | None = None) -> str:
    if currency and (coins := currency.in_coins(max(value, -value))):
        return f"{'−' if value < 0 else sign}{escape(coins)}"
    return f"{tidy(value):{sign},}".replace("-", "−")


def entry_number(number: int, link: Link = None) -> str:
    if address := link and link(number):
        return f'<a class="number" href="{escape(address)}">{number}</a>'
    return f'<span class="number">{number}</span>'


def entry_words(
    entry: EntryView, beside: EntryView | None = None, who: str | None = "", signed: bool = True
) -> str:
    """`beside` is the entry in whose history it is listed."""
    look = look_of(entry, beside)
    name = f'<b class="who">{escape(who)}</b> ' if who else ""
    if look.tag:
        html = f'<p>{name}<s>{escape(look.summary)}</s> <span class="tag">{look.tag}</span></p>'
    else:
        html = f"<p>{name}{escape(look.summary)}</p>"
    if look.note:
        html += f'<p class="note">{escape(look.note)}</p>'
    for detail in look.details:
        if detail.quoted and detail.text:
            words = f'{escape(detail.label)}: <span class="note">{escape(detail.text)}</span>'
        else:
            words = escape(str(detail))
        html += f'<p class="{detail.role}">{words}</p>'
    if signed:
        html += f'<p class="signature">{escape(signature_of(entry))}</p>'
    return html


def entry_history(others: Iterable[EntryView], beside: EntryView, link: Link = None) -> str:
    """The other versions of an entry, and each correction, ruling and dispute."""
    return "".join(
        f'<div class="remark {other.kind}">{entry_number(other.number, link)}'
        f"<div>{entry_words(other, beside)}</div></div>"
        for other in others
    )


def entry_list(entries: Iterable[EntryView], named: bool, signed: bool, link: Link) -> str:
    items = "".join(
        f'<li class="{entry.kind}">{entry_number(entry.number, link)}'
        f"<div>{entry_words(entry, None, entry.character if named else '', signed)}</div></li>\n"
        for entry in purchases_joined(entries)
    )
    return f'<ol class="entries">\n{items}</ol>'


def session_heading(session: int, title: str = "", played: str | None = None) -> str:
    day = f"<time>{escape(played)}</time>" if played else ""
    if title:
        small = f"Game session {session} · {day}" if day else f"Game session {session}"
        return f"<h3><small>{small}</small> <bdi>{escape(title)}</bdi></h3>"
    small = f"<small>{day}</small> " if day else ""
    return f"<h3>{small}Game session {session}</h3>"


def statement_session(
    session: SessionLines,
    currency: Currency,
    is_open: bool,
    names_rules: bool,
    link: Link,
    story: Link,
) -> str:
    """Its lines, newest first. With `names_rules`, each says which rules priced it."""
    heading = session_heading(session.session, session.title, session.played)
    if session.earned:
        heading += f'<span class="earned">{figure(session.earned, "", currency)} earned</span>'
    lines = "".join([_line(line, currency, names_rules, link) for line in reversed(session.lines)])
    onward = ""
    if address := story and story(session.session):
        onward = f'<a href="{escape(address)}">This game session in the chronicle</a>'
        onward = f'<p class="onward">{onward}</p>'
    return (
        f'<details class="fold" id="{quote(currency.key)}-session-{session.session}"'
        f"{' open' if is_open else ''}>\n"
        f"<summary>{heading}{_change('span', session.change, currency)}"
        f"{_balance('span', session.available, currency)}</summary>\n"
        '<table>\n<thead class="unseen"><tr>'
        '<th scope="col">Entry</th><th scope="col">What happened</th>'
        f'<th scope="col">{escape(currency.heading)}</th><th scope="col">Left</th></tr></thead>\n'
        f"<tbody>\n{lines}</tbody>\n</table>\n{onward}</details>"
    )


def _line(line: Line, currency: Currency, names_rules: bool, link: Link) -> str:
    words = entry_words(line.detail)
    if line.backdated:
        words += f'<p class="amendment">Backdated: entered {moment(line.backdated)}</p>'
    if line.rules and names_rules:
        words += f'<p class="signature">Priced by the {escape(line.rules)}</p>'
    if line.history:
        words += entry_history(line.history, line.detail, link)
    balance = _balance("td", line.available, currency, shown=line.detail.status == "standing")
    return (
        f'<tr data-entry="{line.entry}"><td>{entry_number(line.entry, link)}</td>'
        f"<td>{words}</td>{_change('td', line.change, currency)}{balance}</tr>\n"
    )


def _change(tag: str, change: Amount, currency: Currency) -> str:
    text = figure(change, "+", currency) if change else ""
    return f'<{tag} class="{"gain" if change > 0 else "loss"}">{text}</{tag}>'


def _balance(tag: str, available: Amount, currency: Currency, shown: bool = True) -> str:
    text = figure(available, "", currency) if shown else ""
    return f'<{tag} class="balance{" short" if available < 0 else ""}">{text}</{tag}>'


def skill_chances(sheet: Sheet) -> str:
    """Each skill, with the chance of all that it can do."""
    rows = {skill: "" for skills in sheet.groups.values() for skill in skills}
    for each in sheet.chances:
        name, chance = each.subskill + "*" * bool(each.against), each.obstacle or f"{each.chance}%"
        rows[each.skill] += f"<div><dt>{escape(name)}</dt><dd>{escape(chance)}</dd></div>\n"
    skills = "".join(
        f'<div class="skill"><h3><span>{escape(skill)}</span> <b>{sheet.skills[skill]}</b></h3>\n'
        f"<dl>{chances}</dl></div>\n"
        for skill, chances in rows.items()
    )
    html = f'<div class="panel skill-list">\n{skills}</div>'
    if any(each.against for each in sheet.chances):
        html += '<p class="aside">* Before the level that it is used against.</p>'
    return html


def chart_points(line: Iterable[tuple[float, float]]) -> str:
    return "".join([f"{x},{y} " for x, y in line])


def chart_rows(chart: Chart, with_held: bool) -> str:
    rows = []
    for session, then in chart.totals.items():
        held = f"<td>{figure(then.held)}</td>" if with_held else ""
        rows.append(
            f'<tr><th scope="row">{session}</th><td>{figure(then.earned)}</td>'
            f"<td>{figure(then.spent)}</td>{held}<td>{figure(then.available)}</td></tr>"
        )
    return "\n".join(rows)
