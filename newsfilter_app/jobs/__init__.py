"""The one way to run, cancel and restart work in another process."""
