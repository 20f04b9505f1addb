"""Utilities shared by the tests, the demo and the benchmark."""
