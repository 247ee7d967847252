"""The filtering methods that a simulation compares: the app, the papers' and stronger rivals."""
