"""The mangled topic and type names equal those that the live Fast DDS RMW puts on the wire."""

import pytest

from test_support.commands import try_command
from test_support.peer import wait_until
from tests.support.process import start_server

pytestmark = pytest.mark.slow

# Four topics, and four services of two topics each.
DDS_TOPIC_COUNT = 12


@pytest.fixture(scope="module")
def program_dir(build_project, replacement):
    return build_project("tests/live/wire", "wire", replacement)


def test_c_and_cpp_interfaces_predict_the_dds_names(program_dir, start_peer, stock, replacement):
    observer = start_peer(stock)
    node = observer("create_node", name="observer")

    def get_dds_topics():
        method = "get_topic_names_and_types"
        topics = observer("call_method", entity=node, method=method, args=[True])
        return {topic: types for topic, types in topics if "wire" in topic}

    with start_server([program_dir / "predict"], replacement.env) as lines:
        actual_topics = wait_until(get_dds_topics, lambda topics: len(topics) >= DDS_TOPIC_COUNT)

    predicted_topics = {"c": {}, "cpp": {}}
    for interface, topic, type_name in map(str.split, lines):
        predicted_topics[interface][topic] = [type_name]
    assert predicted_topics == {"c": actual_topics, "cpp": actual_topics}
    assert actual_topics["rt/wire_c"] == ["std_msgs::msg::dds_::String_"]


def test_cpp_header_checks_pass_without_logging(program_dir, replacement):
    result = try_command(program_dir / "headers", env=replacement.env)
    assert (result.returncode, result.stdout) == (0, "")
