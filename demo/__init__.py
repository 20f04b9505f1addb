"""The demo. Run it through scripts/demo."""
