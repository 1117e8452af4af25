"""Version 1: players and their wallets, the ledger, sessions, tables and rounds.

An amount is text holding an exact fraction, such as `15/2`. A time is in Unix seconds.
"""

STATEMENTS = (
    """CREATE TABLE players (
        id INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        balance TEXT NOT NULL,
        bought TEXT NOT NULL,
        cashed_out TEXT NOT NULL DEFAULT '0',
        at_stake TEXT NOT NULL DEFAULT '0',
        net TEXT NOT NULL DEFAULT '0',
        wagered TEXT NOT NULL DEFAULT '0',
        biggest_win TEXT NOT NULL DEFAULT '0',
        wins INTEGER NOT NULL DEFAULT 0,
        losses INTEGER NOT NULL DEFAULT 0,
        pushes INTEGER NOT NULL DEFAULT 0,
        blackjacks INTEGER NOT NULL DEFAULT 0,
        custom_setup TEXT
    )""",
    """CREATE TABLE ledger (
        player_id INTEGER NOT NULL REFERENCES players,
        number INTEGER NOT NULL,
        time INTEGER NOT NULL,
        amount TEXT NOT NULL,
        balance TEXT NOT NULL,
        rounds INTEGER NOT NULL,
        PRIMARY KEY (player_id, number)
    ) WITHOUT ROWID""",
    """CREATE TABLE sessions (
        player_id INTEGER NOT NULL REFERENCES players,
        number INTEGER NOT NULL,
        time INTEGER NOT NULL,
        rounds INTEGER NOT NULL,
        net TEXT NOT NULL,
        PRIMARY KEY (player_id, number)
    ) WITHOUT ROWID""",
    """CREATE TABLE tables (
        id INTEGER PRIMARY KEY,
        player_id INTEGER NOT NULL REFERENCES players,
        setup TEXT NOT NULL,
        undealt TEXT NOT NULL,
        discards TEXT NOT NULL,
        bot_bankrolls TEXT NOT NULL,
        UNIQUE (player_id, setup)
    )""",
    """CREATE TABLE open_rounds (
        player_id INTEGER PRIMARY KEY REFERENCES players,
        table_id INTEGER NOT NULL REFERENCES tables,
        bet TEXT NOT NULL,
        moves TEXT NOT NULL,
        refill TEXT NOT NULL
    )""",
    """CREATE TABLE rounds (
        player_id INTEGER NOT NULL REFERENCES players,
        number INTEGER NOT NULL,
        session INTEGER NOT NULL,
        table_id INTEGER NOT NULL REFERENCES tables,
        time INTEGER NOT NULL,
        bet TEXT NOT NULL,
        insurance TEXT NOT NULL,
        wagered TEXT NOT NULL,
        net TEXT NOT NULL,
        balance TEXT NOT NULL,
        hands TEXT NOT NULL,
        dealer TEXT NOT NULL,
        actions TEXT NOT NULL,
        outcomes TEXT NOT NULL,
        PRIMARY KEY (player_id, number),
        FOREIGN KEY (player_id, session) REFERENCES sessions
    ) WITHOUT ROWID""",
)
