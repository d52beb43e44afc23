"""A snapshot with other fields than today's would load as a wrong sheet, and raise no error."""

from hashlib import sha256

import msgspec
from msgspec import inspect

from xpledger.domain.character import SNAPSHOT_VERSION
from xpledger.store.mapper import Snapshot

#: Each version's fingerprint. Add a line for a new version, and never change an older one.
FINGERPRINTS = {
    3: "1b33c5e44116",
    4: "755f2805ba01",
    5: "95cda3a887c9",
    6: "90d103bfc528",
    7: "6e3b782df491",
}


def layout(node):
    """Every field at every depth, with its stored name, its type and its default."""
    if isinstance(node, inspect.Field):
        default = node.default if node.default_factory is msgspec.NODEFAULT else "made"
        default = "required" if node.required else msgspec.to_builtins(default)
        return [node.encode_name, layout(node.type), default]
    if isinstance(node, inspect.Type):
        parts = msgspec.structs.asdict(node).items()
        given = {name: layout(part) for name, part in parts if name != "cls" and part}
        return [type(node).__name__, given]
    return list(map(layout, node)) if isinstance(node, tuple) else node


def fingerprint(cls):
    return sha256(msgspec.json.encode(layout(inspect.type_info(cls)))).hexdigest()[:12]


def test_the_snapshot_version_rises_whenever_an_aggregate_s_fields_change():
    now = fingerprint(Snapshot)
    assert FINGERPRINTS.get(SNAPSHOT_VERSION) == now, (
        f'Raise SNAPSHOT_VERSION in domain/character.py, and add "{now}" to FINGERPRINTS.'
    )


def test_a_fingerprint_sees_the_name_type_and_default_of_a_nested_field():
    def outer(*fields):
        inner = msgspec.defstruct("Inner", fields)
        return msgspec.defstruct("Outer", [("parts", dict[str, tuple[inner | None, ...]], {})])

    variants = [[("a", int, 0)], [("b", int, 0)], [("a", str, 0)], [("a", int, 1)], []]
    assert len({fingerprint(outer(*fields)) for fields in variants}) == len(variants)
    assert fingerprint(outer(("a", int, 0))) == fingerprint(outer(("a", int, 0)))
