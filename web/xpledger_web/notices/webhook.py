"""Posting one message to Discord or Slack. No error shows the address or the reply."""

import html
import json
import re
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from ipaddress import ip_address
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from msgspec import Struct

from xpledger import InputError, XpledgerError, without_controls

Format = Literal["discord", "slack"]

#: The seconds for which a webhook may say nothing.
TIMEOUT = 10.0
_MOST_CHARACTERS, _LONGEST_LINE = 2000, 300
_LONGEST_WAIT = 3600.0
#: The statuses that say that the webhook is gone.
_FINAL = {"discord": (401, 404), "slack": (403, 404, 410)}
_MARKDOWN = re.compile(r"[\\*_~`|<>#@\[\]]|:(?=//)|^-")


class Message(NamedTuple):
    #: These may hold users' text, which must stay text.
    lines: list[str]
    link: str


class NotSent(XpledgerError):
    #: Whether no later message can be sent either.
    is_final = False
    #: The seconds that the service has asked us to wait.
    wait = 0.0


class Webhook(Struct, frozen=True):
    url: str
    format: Format
    #: Whether it is told of games, awards and corrections too.
    story: bool = False
    #: Whether the service has said that it is gone.
    is_gone: bool = False

    def post(self, message: Message) -> None:
        """`http.client` follows no redirect."""
        parts = urlsplit(self.url)
        query = "&".join(filter(None, [parts.query, "wait=true" * (self.format == "discord")]))
        target = f"{parts.path or '/'}?{query}".removesuffix("?")
        headers = {"Content-Type": "application/json", "User-Agent": "xpledger"}
        connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        try:
            with closing(connect(parts.netloc, timeout=TIMEOUT)) as connection:
                connection.request("POST", target, json.dumps(self._body(message)), headers)
                with connection.getresponse() as reply:
                    if not 200 <= reply.status < 300:
                        raise self._refusal(reply)
        except (OSError, HTTPException, ValueError):
            raise NotSent(
                "not-sent", "The webhook cannot be reached, or does not answer."
            ) from None

    def _body(self, message: Message) -> dict[str, object]:
        text = self._text(message)
        if self.format == "slack":
            return {"text": text, "mrkdwn": False, "unfurl_links": False}
        return {"content": text, "allowed_mentions": {"parse": []}}

    def _text(self, message: Message) -> str:
        """As many lines as fit. An emoji may count as two characters."""
        text, end = "", f"…\n{message.link}"
        for line in map(self._escaped, message.lines):
            if len(f"{text}{line}\n{end}".encode("utf-16-le")) > 2 * _MOST_CHARACTERS:
                return text + end
            text += f"{line}\n"
        return text + message.link

    def _escaped(self, line: str) -> str:
        line = without_controls(" ".join(line.split()), lambda _: "")
        line = line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 1]}…"
        if self.format == "slack":
            return html.escape(line, quote=False)
        return _MARKDOWN.sub(r"\\\g<0>", line)

    def _refusal(self, reply: HTTPResponse) -> NotSent:
        error = NotSent("not-sent", f"The webhook refused the message, with status {reply.status}.")
        error.is_final = reply.status in _FINAL[self.format]
        if reply.status == 429:
            error.wait = 1.0
            with suppress(ValueError, TypeError):
                error.wait = float(reply.headers["Retry-After"])
            with suppress(ValueError, TypeError, LookupError, RecursionError):
                error.wait = float(json.loads(reply.read(4096))["retry_after"])
            error.wait = min(_LONGEST_WAIT, max(0.1, error.wait))
        return error


def checked_webhook(url: str, format: Format | None, story: bool) -> Webhook:
    """With no `format`, it is Slack's at Slack's own address, and else Discord's."""
    url = url.strip()
    with suppress(ValueError):
        parts = urlsplit(url)
        host = parts.hostname or ""
        is_plain = re.fullmatch(r"[!-~]{1,2000}", url) and "@" not in parts.netloc
        if is_plain and host and parts.port != 0 and _is_safe(parts.scheme, host):
            usual: Format = "slack" if host == "hooks.slack.com" else "discord"
            return Webhook(url, format or usual, story)
    problem = "A webhook's address begins with https://, unless it is on this computer."
    raise InputError("bad-webhook", problem, "Copy it whole from the chat service.").at("url")


def _is_safe(scheme: str, host: str) -> bool:
    if scheme == "http":
        return host == "localhost" or ip_address(host).is_loopback
    return scheme == "https"
