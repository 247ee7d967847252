"""Everything that a user can do. The window and the command line both call these."""
