"""Charts, counts, indices, ramps and plans, as plain values."""
