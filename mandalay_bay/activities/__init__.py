"""The games on the casino floor."""
