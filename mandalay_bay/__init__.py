"""The Mandalay Bay: a play-money casino lobby, not connected with the real resort."""
