"""The Table page: the felt, its motion and its controls."""
