"""The coach, the drills, the review order and the forecast. No I/O: every front end uses them."""
