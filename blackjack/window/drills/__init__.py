"""The Drills page."""
