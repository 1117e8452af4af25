"""The desktop window. It draws the engine's events and holds no rules of its own."""
