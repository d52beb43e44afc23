from tests.support.stores import both_stores  # noqa: F401
