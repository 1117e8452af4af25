"""One module a schema version: `v1.py`, `v2.py` and so on, found by their names.

Each has `STATEMENTS`, single SQL statements that take the version before it to its own. They run
in one transaction. A module that has been released never changes.
"""
