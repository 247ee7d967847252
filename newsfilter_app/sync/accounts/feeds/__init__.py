"""The feeds that Newsfilter fetches itself."""
