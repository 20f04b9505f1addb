"""Utilities shared by the Python tests."""
