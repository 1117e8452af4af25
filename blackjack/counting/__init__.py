"""Index plays, bet ramps and plans, derived for a table; and bankroll maths."""
