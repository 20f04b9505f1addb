"""Simulates a network drop: a peer is paused for longer than its DDS lease, and then resumed."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from uuid import uuid4

from test_support.library import Library
from test_support.peer import (
    Peer,
    assert_stays_equal,
    get_endpoint_nodes,
    wait_until,
    wait_until_equal,
)

# The other nodes that an observer lists, and the nodes that publish on one topic.
Observation = tuple[list[str], list[str]]
GraphReader = Callable[[], Observation]

LEASE_SECONDS, LONG_LEASE_SECONDS = 6, 3600
MAX_ATTEMPT_COUNT = 8
LIDAR_OBSERVATION: Observation = (["/lidar"], ["/lidar"])

_PROFILE_TEMPLATE = """\
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="lease" is_default_profile="true">
    <rtps>{rtps_xml}<builtin><discovery_config>
      {discovery_xml}
      <leaseDuration><sec>{seconds}</sec></leaseDuration>
      <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
    </discovery_config></builtin></rtps>
  </participant>
</profiles>
"""


def write_lease_profile(
    directory: Path, seconds: int, rtps_xml: str = "", discovery_xml: str = ""
) -> dict[str, str]:
    """Returns the variables that set a Fast DDS process's lease duration to `seconds`.

    `rtps_xml` and `discovery_xml` are inserted into its <rtps> and <discovery_config> elements.
    """
    variable_prefix = "FASTRTPS" if os.environ["ROS_DISTRO"] in ("humble", "jazzy") else "FASTDDS"
    profile_path = directory / f"lease-{uuid4()}.xml"
    text = _PROFILE_TEMPLATE.format(seconds=seconds, rtps_xml=rtps_xml, discovery_xml=discovery_xml)
    profile_path.write_text(text)
    return {f"{variable_prefix}_DEFAULT_PROFILES_FILE": str(profile_path)}


def create_graph_reader(peer: Peer, topic: str) -> GraphReader:
    """Creates the node /observer in `peer`, and returns a function that reads its graph."""
    node = peer("create_node", name="observer")

    def read_graph() -> Observation:
        graph = peer("get_graph", node=node)
        other_nodes = [name for name in graph["nodes"] if name != "/observer"]
        return other_nodes, get_endpoint_nodes(graph, topic, "publishers")

    return read_graph


def _wait_for_publisher(read_graph: GraphReader) -> bool:
    try:
        return bool(wait_until(lambda: read_graph()[1], timeout=20))
    except TimeoutError:
        return False


def simulate_network_drop(
    start_peer: Callable[[Library, Mapping[str, str]], Peer],
    lidar_library: Library,
    observer_libraries: Sequence[Library],
    directory: Path,
) -> list[GraphReader]:
    """Pauses /lidar until each observer has removed it, and then resumes it.

    Returns a reader of /scan for each observer, once DDS has rediscovered the publisher there.
    """
    # If a peer is paused before its discovery has completed, Fast DDS may never report its
    # endpoints again, on stock too. The library is then not exercised, so the setup is repeated.
    for _ in range(MAX_ATTEMPT_COUNT):
        # The observers' leases are long, so that /lidar never removes an observer.
        observer_env = write_lease_profile(directory, LONG_LEASE_SECONDS)
        observers = [start_peer(library, observer_env) for library in observer_libraries]
        graph_readers = [create_graph_reader(observer, "/scan") for observer in observers]
        lidar = start_peer(lidar_library, write_lease_profile(directory, LEASE_SECONDS))
        lidar("create_publisher", node=lidar("create_node", name="lidar"), topic="/scan")
        for read_graph in graph_readers:
            wait_until_equal(read_graph, LIDAR_OBSERVATION)
            assert_stays_equal(read_graph, LIDAR_OBSERVATION)

        lidar.pause()
        for read_graph in graph_readers:
            wait_until_equal(read_graph, ([], []))
        lidar.resume()
        if all(map(_wait_for_publisher, graph_readers)):
            return graph_readers
        for peer in (lidar, *observers):
            peer.shut_down()
    raise TimeoutError(f"DDS did not rediscover the publisher in {MAX_ATTEMPT_COUNT} attempts")
