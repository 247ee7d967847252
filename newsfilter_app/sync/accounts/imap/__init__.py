"""Keeps the store and the mail servers in step."""
