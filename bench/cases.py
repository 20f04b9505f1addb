"""The single calls that are measured, and their targets. The keys are those of src/cases.hpp."""

from typing import NamedTuple

# Stock, and this library through its C++ and C interfaces.
STOCK_VARIANT, CPP_VARIANT, C_VARIANT = "stock", "cpp", "c"
VARIANTS = (STOCK_VARIANT, CPP_VARIANT, C_VARIANT)

NODE_COUNTS = (10, 100, 1_000)
TARGET_NODE_COUNT = 100
# An update may take twice as long as on stock.
UPDATE_MIN_GAIN = 0.5


class Case(NamedTuple):
    label: str
    # The target for stock's result divided by the C++ result, at TARGET_NODE_COUNT.
    min_gain: float | None = None
    measures_heap: bool = False


CASES = {
    "count": Case("Count on a topic", 150),
    "info": Case("Info by topic, one endpoint", 50),
    "rosout": Case("Info on /rosout"),
    "list": Case("All names and types", 6),
    "by-node": Case("Names and types by node", 3),
    "nodes": Case("Node names"),
    "recorder": Case("A recorder's poll", 40),
    "readd": Case("Remove and re-add an endpoint", UPDATE_MIN_GAIN),
    "discover": Case("Discover the graph and destroy it, per endpoint", UPDATE_MIN_GAIN),
    "announce": Case("An announcement that changes one GID", UPDATE_MIN_GAIN),
    "associate": Case("`associate_writer`, which returns the message", UPDATE_MIN_GAIN),
    "heap": Case("Heap per endpoint", 1.5, measures_heap=True),
    "heap-queried": Case("Heap per endpoint, after the queries above", measures_heap=True),
}
