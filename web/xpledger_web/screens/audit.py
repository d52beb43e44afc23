"""Findings, disputes and receipts."""

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from xpledger import Audit, DisputeDetail, Finding, InputError
from xpledger_web.actions import tell
from xpledger_web.buttons import label_for
from xpledger_web.context import campaign, gate
from xpledger_web.jobs import MANY_ENTRIES, Job, entries_of
from xpledger_web.screens import query
from xpledger_web.screens.downloads import follow

screen = Blueprint("audit", __name__)

_FINDINGS, _SETTLED, _LINES = 50, 10, 40


@screen.get("/audit")
def audit() -> str:
    gate().check("audit")
    job = campaign().last_audit
    if not job or (_is_small() and job.receipt != gate().receipt):
        job = _begin()
    found = _result(job)
    if job.is_done() and job.future.exception():
        campaign().last_audit = None
        job.result()  # It failed, and this says why.
    disputes = gate()("dispute_list")
    return render_template(
        "audit.html",
        job=job,
        audit=found,
        audited_to=entries_of(job.receipt),
        page=query.page(_FINDINGS),
        disputes=[each for each in disputes if not each.settled],
        settled=[each for each in disputes if each.settled][: -_SETTLED - 1 : -1],
    )


@screen.post("/audit")
def audit_again() -> ResponseReturnValue:
    gate().check("audit")
    _begin()
    return redirect("/audit", 303)


def known_findings() -> list[Finding]:
    """Those of the last audit. Everyday writes add none, so a clean one is not made again."""
    job = campaign().last_audit
    found = _result(job)
    if _is_small() and (not job or (found and found.findings and job.receipt != gate().receipt)):
        found = _result(_begin())
    return found.findings if found else []


def _is_small() -> bool:
    """A large campaign is audited only when it is asked for."""
    return entries_of(gate().receipt) <= MANY_ENTRIES


def _result(job: Job | None) -> Audit | None:
    if not job or not job.is_done() or job.future.exception():
        return None
    found: Audit = job.result()
    return found


def _begin() -> Job:
    job = campaign().last_audit
    if not job or job.is_done():
        job = campaign().last_audit = gate().start("audit")
    job.is_done_soon()
    return job


@screen.get("/disputes/<int:number>")
def dispute(number: int) -> str:
    """A dispute and its rows. A referee has the statement beside it."""
    private = query.asked("dispute_show", "private")
    found: DisputeDetail = gate()("dispute_show", entry=number, **private)
    page, statement, then = query.page(_LINES), None, None
    if (character := found.opened.character_id) and gate().person.is_referee:
        asked = {"name": character, "claim": found.claim, "in_": found.currency.key}
        statement = gate()("statement", **asked, **private, **page.arguments)
        if statement.claim and statement.claim.difference:
            # The claim was about the balance of its own day, which may have moved since.
            old = gate()("statement", **asked, as_recorded=found.opened.number, limit=1)
            if old.claim and old.claim.difference != statement.claim.difference:
                then = old.claim
    return render_template(
        "dispute.html", dispute=found, statement=statement, then=then, page=page, label=label_for
    )


@screen.post("/audit/verify")
def verify() -> ResponseReturnValue:
    typed = request.form.get("receipts", "")

    def finish(job: Job) -> ResponseReturnValue:
        try:
            return render_template("verified.html", found=job.result(), typed=typed)
        except InputError as error:
            return render_template("verified.html", problem=error, typed=typed), 400

    return follow(gate().start("verify", receipts=typed.split()), finish)


@screen.post("/audit/rebuild")
def rebuild() -> ResponseReturnValue:
    def finish(job: Job) -> ResponseReturnValue:
        tell([f"Every sheet and index was made again, from {job.result():,} entries."])
        return redirect("/audit", 303)

    return follow(gate().start("rebuild"), finish)
