"""Exact values: hands, whole rounds, charts and the effects of removal."""
