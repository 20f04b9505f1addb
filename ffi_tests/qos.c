// The C functions for QoS. tests/core/qos.rs tests the rules.
#include "support/graph.h"

#define RELIABILITY(value) RMW_QOS_POLICY_RELIABILITY_ ## value
#define DURABILITY(value) RMW_QOS_POLICY_DURABILITY_ ## value
#define LIVELINESS(value) RMW_QOS_POLICY_LIVELINESS_ ## value
#define QOS(reliability_name, durability_name, liveliness_name) \
  ((rmw_qos_profile_t){ \
    .reliability = RELIABILITY(reliability_name), .durability = DURABILITY(durability_name), \
    .liveliness = LIVELINESS(liveliness_name)})
#define RELAXED_QOS QOS(BEST_EFFORT, VOLATILE, AUTOMATIC)
#define STRICT_QOS QOS(RELIABLE, TRANSIENT_LOCAL, MANUAL_BY_TOPIC)

TEST(each_compatibility_is_converted_with_its_reason)
{
  const struct {rmw_qos_profile_t publisher; int expected; const char * reason;} rows[] = {
    {STRICT_QOS, RMW_QOS_COMPATIBILITY_OK, ""},
    {QOS(UNKNOWN, TRANSIENT_LOCAL, MANUAL_BY_TOPIC), RMW_QOS_COMPATIBILITY_WARNING,
      "WARNING: Reliable subscription, but publisher is unknown;"},
    {QOS(BEST_EFFORT, VOLATILE, MANUAL_BY_TOPIC), RMW_QOS_COMPATIBILITY_ERROR,
      "ERROR: Best effort publisher and reliable subscription;"
      "ERROR: Volatile publisher and transient local subscription;"},
  };
  FOR_EACH_ROW(i, rows) {
    CHECK_OK(
      rdc_qos_check_compatible(
        &rows[i].publisher, &STRICT_QOS, &outputs.compatibility, outputs.reason,
        sizeof(outputs.reason)));
    CHECK_EQ(outputs.compatibility, rows[i].expected);
    CHECK_STREQ(outputs.reason, rows[i].reason);
  }
}

TEST(reason_is_truncated_to_the_buffer_size)
{
  static const char * const prefixes[] = {"", "E", "ERROR: ", "ERROR: B"};
  CHECK_OK(rdc_qos_check_compatible(&RELAXED_QOS, &STRICT_QOS, &outputs.compatibility, NULL, 0));
  CHECK_EQ(outputs.compatibility, RMW_QOS_COMPATIBILITY_ERROR);
  CHECK_OK(
    rdc_qos_check_compatible(&RELAXED_QOS, &STRICT_QOS, &outputs.compatibility, outputs.reason, 0));
  CHECK_EQ(outputs.reason[0], outputs.reason[1]);
  FOR_EACH_ROW(i, prefixes) {
    const size_t size = strlen(prefixes[i]) + 1;
    CHECK_OK(
      rdc_qos_check_compatible(
        &RELAXED_QOS, &STRICT_QOS, &outputs.compatibility, outputs.reason, size));
    CHECK_STREQ(outputs.reason, prefixes[i]);
    CHECK_EQ(outputs.reason[size], outputs.reason[size + 1]);
  }
}

TEST(null_arguments_are_rejected)
{
  const rmw_topic_endpoint_info_array_t null_array = {1, NULL};
  CHECK_REJECTED(
    "publisher is",
    rdc_qos_check_compatible(NULL, &RELAXED_QOS, &outputs.compatibility, outputs.reason, 9));
  CHECK_REJECTED(
    "subscription is",
    rdc_qos_check_compatible(&RELAXED_QOS, NULL, &outputs.compatibility, outputs.reason, 9));
  CHECK_REJECTED(
    "compatibility is null",
    rdc_qos_check_compatible(&RELAXED_QOS, &STRICT_QOS, NULL, outputs.reason, 9));
  CHECK_REJECTED(
    "reason is null",
    rdc_qos_check_compatible(&RELAXED_QOS, &STRICT_QOS, &outputs.compatibility, NULL, 9));
  CHECK_REJECTED("profile is null", rdc_qos_has_best_available(NULL, &outputs.is_match));
  CHECK_REJECTED("result is null", rdc_qos_has_best_available(&RELAXED_QOS, NULL));
  CHECK_REJECTED("peers is null", rdc_qos_choose_best_available(READER, NULL, &outputs.qos));
  CHECK_REJECTED("peers is null", rdc_qos_choose_best_available(READER, &null_array, &outputs.qos));
  CHECK_REJECTED("profile is null", rdc_qos_choose_best_available(READER, &outputs.infos, NULL));
  CHECK_REJECTED("profile is null", rdc_qos_choose_for_service(NULL));
}

TEST(profile_without_best_available_policy_is_unchanged)
{
  // No two members are equal, so a conversion that swaps two fails.
  const rmw_qos_profile_t profile = {
    RMW_QOS_POLICY_HISTORY_KEEP_ALL, 11, RELIABILITY(RELIABLE), DURABILITY(SYSTEM_DEFAULT), {5, 6},
    {7, 8}, LIVELINESS(MANUAL_BY_TOPIC), {9, 10}, true};
  CHECK_OK(rdc_qos_has_best_available(&profile, &outputs.is_match));
  CHECK(!outputs.is_match);
  outputs.qos = profile;
  CHECK_OK(rdc_qos_choose_best_available(READER, &outputs.infos, &outputs.qos));
  CHECK_OK(rdc_qos_choose_for_service(&outputs.qos));
  CHECK(is_qos_equal(&outputs.qos, &profile));
}

#ifdef RDC_SINCE_JAZZY
TEST(best_available_resolves_from_the_peers_of_an_unmangled_topic)
{
  rmw_qos_profile_t expected = STRICT_QOS;
  expected.deadline = (rmw_time_t){1, 0};
  expected.liveliness_lease_duration = (rmw_time_t){2, 0};
  expected.avoid_ros_namespace_conventions = true;
  const rmw_endpoint_type_t kinds[] = {READER, WRITER};
  FOR_EACH_ROW(i, kinds) {
    rdc_endpoint_t peer = ENDPOINT(kinds[1 - i], 11, 1, "/map", STRING_TYPE);
    peer.qos = &expected;
    CHECK_OK(rdc_graph_cache_add_endpoint(cache, &peer, NULL));
    add_endpoint(peer.kind, 12, 1, "rt/map");
    free_outputs();
    CHECK_OK(
      rdc_graph_cache_get_endpoints_info(
        cache, peer.kind, STR("/map"), &rdc_filter_raw()->types, allocator, &outputs.infos));
    outputs.qos = QOS(BEST_AVAILABLE, BEST_AVAILABLE, BEST_AVAILABLE);
    outputs.qos.deadline = (rmw_time_t)RMW_QOS_DEADLINE_BEST_AVAILABLE;
    outputs.qos.liveliness_lease_duration =
      rmw_qos_profile_best_available.liveliness_lease_duration;
    outputs.qos.avoid_ros_namespace_conventions = true;
    outputs.is_match = false;
    CHECK_OK(rdc_qos_has_best_available(&outputs.qos, &outputs.is_match));
    CHECK(outputs.is_match);
    CHECK_OK(rdc_qos_choose_best_available(kinds[i], &outputs.infos, &outputs.qos));
    CHECK(is_qos_equal(&outputs.qos, &expected));
  }
}

TEST(kind_selects_the_publisher_or_subscription_rule)
{
  rmw_qos_profile_t publisher = rmw_qos_profile_best_available, subscription = publisher;
  CHECK_OK(rdc_qos_choose_best_available(WRITER, &outputs.infos, &publisher));
  CHECK_OK(rdc_qos_choose_best_available(READER, &outputs.infos, &subscription));
  CHECK_EQ(publisher.reliability, RELIABILITY(RELIABLE));
  CHECK_EQ(subscription.reliability, RELIABILITY(BEST_EFFORT));
}

TEST(service_resolves_to_rmw_qos_profile_services_default)
{
  outputs.qos = rmw_qos_profile_best_available;
  CHECK_OK(rdc_qos_choose_for_service(&outputs.qos));
  CHECK(is_qos_equal(&outputs.qos, &rmw_qos_profile_services_default));
}
#endif
