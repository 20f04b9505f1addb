"""The benchmark driver. Run it through scripts/bench."""
