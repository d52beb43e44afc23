"""Changing a campaign behind xpledger's back, as a database tool would."""

import json
import sqlite3
from contextlib import closing
from hashlib import sha256

import psycopg


def on_server(location):
    return location.startswith("postgresql:")


def sql(location, statement, *values):
    if not on_server(location):
        with closing(sqlite3.connect(location)) as connection, connection:
            return connection.execute(statement, values).fetchall()
    address, _, schema = location.partition("?schema=")
    with psycopg.connect(address, options=f"-c search_path={schema}") as connection:
        cursor = connection.execute(statement.replace("?", "%s"), values or None)
        return cursor.fetchall() if cursor.description else []


def events(location):
    """Every stored (stream, version, topic, payload), seals included."""
    return sql(location, "SELECT * FROM stored_events ORDER BY 1, 2")


def entry(location, number):
    return next(row for row in events(location) if json.loads(row[3]).get("number") == number)


def seal(location, last):
    return next(row for row in events(location) if json.loads(row[3]).get("last") == last)


def remove(location, row):
    where = "originator_id = ? AND originator_version = ?"
    sql(location, f"DELETE FROM stored_events WHERE {where}", *row[:2])


def insert(location, row):
    sql(location, "INSERT INTO stored_events VALUES (?, ?, ?, ?)", *row)


def swap(location, row, **columns):
    remove(location, row)
    named = dict(zip(("stream", "version", "topic", "payload"), row, strict=True))
    insert(location, (named | columns).values())


def edited(payload, **fields):
    return json.dumps(json.loads(payload) | fields, separators=(",", ":")).encode()


def edit(location, row, **fields):
    swap(location, row, payload=edited(row[3], **fields))


def reseal(location):
    """Compute the whole chain again, as a careful forger would, with none of xpledger's code."""
    ((previous,),) = sql(location, "SELECT id FROM campaign")
    rows = events(location)
    digests = sorted(
        (
            json.loads(payload)["number"],
            stream,
            sha256(f"{topic}\n{stream}\n".encode() + payload).digest(),
        )
        for stream, _, topic, payload in rows
        if stream != "seals"
    )
    for row in (row for row in rows if row[0] == "seals"):
        fields, sealed = json.loads(row[3]), row[3].rpartition(b',"hash":')[0]
        batch = b"".join(d for n, _, d in digests if fields["first"] <= n <= fields["last"])
        previous = sha256(previous.encode() + batch + sealed).hexdigest()
        if previous != fields["hash"]:
            swap(location, row, payload=sealed + f',"hash":"{previous}"}}'.encode())
