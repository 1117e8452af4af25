"""Saved data in SQLite: wallets, ledgers, tables and rounds."""
