"""A peer's first query result is stale no more often than on stock. No query is repeated."""

import pytest

from test_support.robot_process import build_robot_program
from test_support.robot_process.order import (
    SCENARIOS,
    count_stale_replies,
    count_unowned_endpoints,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def program(stock):
    return build_robot_program(stock)


def get_tolerance(scenario):
    """DDS does not order two topics, so on either library some results are randomly stale.

    A library that defers announcements makes nearly all of them stale.
    """
    return scenario.load_count // 3


@pytest.mark.parametrize("scenario_name", ["small", "frequent", "consecutive"])
def test_a_reply_follows_the_announcement_of_a_load_or_unload(
    program, stock, replacement, scenario_name
):
    scenario = SCENARIOS[scenario_name]
    expected = count_stale_replies(program, stock, scenario)
    actual = count_stale_replies(program, replacement, scenario)
    # The last two consecutive loads exceed the pacing credit, which defers their services.
    deferred_count = 2 if scenario_name == "consecutive" else 0
    tolerance = get_tolerance(scenario)
    assert actual.missing_node_count <= expected.missing_node_count + tolerance
    assert actual.stale_node_count <= expected.stale_node_count + tolerance
    assert (
        actual.missing_service_count <= expected.missing_service_count + deferred_count + tolerance
    )


@pytest.mark.parametrize("scenario_name", ["small", "frequent"])
def test_a_newly_discovered_endpoint_has_a_node(program, stock, replacement, scenario_name):
    scenario = SCENARIOS[scenario_name]._replace(load_count=15, interval_ms=300)
    expected = count_unowned_endpoints(program, stock, scenario)
    actual = count_unowned_endpoints(program, replacement, scenario)
    assert actual <= expected + get_tolerance(scenario)
