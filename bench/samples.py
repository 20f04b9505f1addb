"""The samples of a benchmark run, one for each round."""

from collections import defaultdict
from typing import NamedTuple


class GraphSpec(NamedTuple):
    shape: str
    node_count: int


class SampleKey(NamedTuple):
    graph: GraphSpec
    case: str
    variant: str


class SampleStore:
    def __init__(self) -> None:
        self.samples: dict[SampleKey, list[float]] = defaultdict(list)

    def to_records(self) -> list[dict[str, object]]:
        return [
            {"shape": shape, "nodes": node_count, "case": case, "side": variant, "rounds": samples}
            for ((shape, node_count), case, variant), samples in sorted(self.samples.items())
        ]
