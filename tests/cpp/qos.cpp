// The peer lookup for best-available QoS. tests/core/qos.rs tests the rules, and tests/compat the
// functions that only forward.

#include <string>
#include <tuple>

#include "fixture.hpp"
#include "rmw/init.h"
#include "rmw_dds_common/qos.hpp"

#if SINCE_JAZZY

/// The parameters are whether the new endpoint is a reader, and avoid_ros_namespace_conventions.
using BestAvailableLookup = testing::TestWithParam<std::tuple<bool, bool>>;

INSTANTIATE_TEST_SUITE_P(, BestAvailableLookup, testing::Combine(testing::Bool(), testing::Bool()));

TEST_P(BestAvailableLookup, UsesThePeersOfTheEndpointsOwnDdsTopic)
{
  const auto [is_reader, avoids_conventions] = GetParam();
  const bool is_peer_reader = !is_reader;
  GraphCache cache;
  rmw_qos_profile_t peer_qos = rmw_qos_profile_default;
  peer_qos.durability = RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL;
  peer_qos.deadline = {5, 0};
  cache.add_entity(
    make_gid(11), avoids_conventions ? "/map" : "rt/map", "Type", {}, make_gid(1), peer_qos,
    is_peer_reader);
  cache.add_entity(
    make_gid(12), avoids_conventions ? "rt/map" : "/map", "Type", {}, make_gid(1),
    rmw_qos_profile_sensor_data, is_peer_reader);

  // Handles `no_mangle` as the RMWs' rmw_get_publishers_info_by_topic does.
  const auto get_peers = [&](
    const rmw_node_t *, rcutils_allocator_t * allocator, const std::string & name, bool no_mangle,
    rmw_topic_endpoint_info_array_t * peers) {
      const std::string topic = no_mangle ? name : "rt" + name;
      return is_peer_reader ?
             cache.get_readers_info_by_topic(topic, demangle_identity, allocator, peers) :
             cache.get_writers_info_by_topic(topic, demangle_identity, allocator, peers);
    };
  rmw_context_t context{};
  context.options.allocator = rcutils_get_default_allocator();
  rmw_node_t node{};
  node.context = &context;
  rmw_qos_profile_t qos = rmw_qos_profile_best_available;
  qos.avoid_ros_namespace_conventions = avoids_conventions;
  const auto resolve_qos = is_reader ?
    rmw_dds_common::qos_profile_get_best_available_for_topic_subscription :
    rmw_dds_common::qos_profile_get_best_available_for_topic_publisher;

  ASSERT_EQ(resolve_qos(&node, "/map", &qos, get_peers), RMW_RET_OK);
  EXPECT_EQ(qos.reliability, RMW_QOS_POLICY_RELIABILITY_RELIABLE);
  EXPECT_EQ(qos.durability, RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL);
  EXPECT_EQ(qos.deadline.sec, 5u);
  EXPECT_EQ(qos.avoid_ros_namespace_conventions, avoids_conventions);
}

#endif
