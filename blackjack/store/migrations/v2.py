"""Version 2: the answers given to the coach and in drills. Each is a `training.records.Record`."""

STATEMENTS = (
    """CREATE TABLE answers (
        number INTEGER PRIMARY KEY,
        time INTEGER NOT NULL,
        source TEXT NOT NULL,
        skill TEXT NOT NULL,
        taught TEXT NOT NULL,
        answer TEXT NOT NULL,
        is_right INTEGER NOT NULL,
        cost REAL NOT NULL,
        rules TEXT NOT NULL,
        cards TEXT NOT NULL,
        chart_row TEXT NOT NULL,
        upcard INTEGER NOT NULL,
        opening INTEGER NOT NULL,
        departs INTEGER NOT NULL,
        margin INTEGER
    )""",
)
