"""Backups, exports and pages to keep, and the page that waits for any long work."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file
from flask.typing import ResponseReturnValue

from xpledger_web.calls import Arguments
from xpledger_web.context import campaign, gate, listed_backups, referees_only
from xpledger_web.jobs import DESTINATIONS, Job
from xpledger_web.parameters import check_is_whole, from_fields
from xpledger_web.shelf import file_stem

screen = Blueprint("downloads", __name__)

_ENDINGS = {"backup": "xpl", "report": "html", "report_all": "zip", "ledger": "journal"}


@screen.get("/campaign/downloads")
def downloads() -> str:
    referees_only()
    return render_template("downloads.html", backups=listed_backups(campaign().pool.campaign_id))


@screen.post("/download/<any(backup, export, report, report_all):operation>")
def prepare(operation: str) -> ResponseReturnValue:
    declared, sent = gate().check(operation), request.form.items(multi=True)
    arguments = from_fields(operation, (each for each in sent if each[0] != "csrf_token"))
    check_is_whole(declared, arguments)
    job = gate().start(operation, **arguments)
    return follow(job, lambda done: download(operation, arguments, done.result()))


def download(operation: str, arguments: Arguments, file: Path) -> Response:
    status = gate().overview
    whose = gate()("sheet", name=arguments["name"]).name if "name" in arguments else status.campaign
    kind = arguments.get("format", operation)
    name = f"{file_stem(whose)}-{datetime.now().astimezone():%Y-%m-%d}.{_ENDINGS.get(kind, kind)}"
    response = send_file(
        file, as_attachment=True, download_name=name, conditional=False, etag=False
    )
    response.headers["Cache-Control"] = "no-store"
    return response


def follow(job: Job, finish: Callable[[Job], ResponseReturnValue]) -> ResponseReturnValue:
    """What `finish` makes of a job: at once if it is quick, and else after a page of progress."""
    if job.is_done_soon():
        return finish(job)
    job.finish = finish
    return redirect(f"/jobs/{job.id}", 303)


@screen.get("/jobs/<job_id>")
def progress(job_id: str) -> ResponseReturnValue:
    job = campaign().jobs.of(gate().person, job_id)
    if not (job and job.finish):
        abort(404)
    is_file = job.operation in DESTINATIONS
    # A download leaves the page as it is, which must therefore say first that the work is done.
    if job.is_done() and (not is_file or "fetch" in request.args or job.future.exception()):
        finished: ResponseReturnValue = job.finish(job)
        return finished
    return render_template("progress.html", job=job)
