"""One package for each kind of account. No other code asks what kind a source is."""
