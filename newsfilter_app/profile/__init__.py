"""One person's folder: its settings, log, locks and backups."""
