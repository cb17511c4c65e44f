"""Rating by people: the blind sample, its sheets, the `human` score and agreement."""
