"""The frozen values that pass between packages. Every time is timezone-aware UTC."""
