"""The Django service that knows events and their seats."""
