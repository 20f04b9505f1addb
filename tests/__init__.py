"""The tests, one directory for each kind. docs/testing.md describes them."""
