"""What the window and `list` show: the views, their rows, and an item's page."""
