"""Cards, chips and table furniture, all drawn as vectors."""
