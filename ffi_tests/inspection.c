// Conversion of findings, and the text exports. tests/inspect tests their content.
#include "support/graph.h"

#define TALKER_ENDPOINT ENDPOINT(WRITER, 11, 1, "rt/chatter", STRING_TYPE)
#define LISTENER_ENDPOINT ENDPOINT(READER, 21, 2, "rt/chatter", STRING_TYPE)

// Returns the finding for `problem`, which must exist. It is valid until the next call.
static const rdc_finding_t * require_finding(rdc_problem_t problem)
{
  free_outputs();
  CHECK_OK(rdc_graph_cache_diagnose(cache, allocator, &outputs.diagnosis));
  size_t index = 0;
  while (index < outputs.diagnosis.size && outputs.diagnosis.findings[index].problem != problem) {
    ++index;
  }
  CHECK(index < outputs.diagnosis.size);
  const rdc_finding_t * finding = &outputs.diagnosis.findings[index];
  CHECK_EQ(
    finding->is_error,
    problem <= RDC_PROBLEM_TYPE_HASH_MISMATCH || problem == RDC_PROBLEM_KEY_MISMATCH);
  bool has_policy = problem == RDC_PROBLEM_INCOMPATIBLE_QOS || problem == RDC_PROBLEM_UNKNOWN_QOS;
  CHECK((finding->policy == RMW_QOS_POLICY_INVALID) == !has_policy);
  return finding;
}

static void replace_endpoint(const rdc_endpoint_t * endpoint)
{
  CHECK_OK(rdc_graph_cache_remove_endpoint(cache, endpoint->kind, endpoint->gid, NULL));
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, endpoint, NULL));
}

TEST(a_finding_has_the_raw_topic_and_nodes_and_an_escaped_message)
{
  add_talker_and_listener();
  CHECK_OK(rdc_graph_cache_diagnose(cache, allocator, &outputs.diagnosis));
  CHECK_EQ(outputs.diagnosis.size, 0);
  ANNOUNCE(3, {"\x1b[2J", {0}, {31}});
  add_endpoint(READER, 31, 3, "rt/a\n");
  const rdc_finding_t * finding = require_finding(RDC_PROBLEM_NO_PUBLISHER);
  CHECK(outputs.diagnosis.size == 1 && finding->nodes.size == 1);
  CHECK_STREQ(finding->topic.data, "/a\n");
  CHECK_STREQ(finding->nodes.data[0], "/ns/\x1b[2J");
  CHECK_STREQ(finding->message.data, "/a\\x0a: no publisher for /ns/\\x1b[2J");
}

TEST(each_incompatible_policy_maps_to_its_enumerator)
{
  const rmw_qos_profile_t offered_qos = {
    .reliability = RMW_QOS_POLICY_RELIABILITY_BEST_EFFORT,
    .durability = RMW_QOS_POLICY_DURABILITY_VOLATILE,
    .liveliness = RMW_QOS_POLICY_LIVELINESS_AUTOMATIC};
  const struct {rmw_qos_policy_kind_t policy; rmw_qos_profile_t requested_qos;} rows[] = {
    {RMW_QOS_POLICY_RELIABILITY, {.reliability = RMW_QOS_POLICY_RELIABILITY_RELIABLE}},
    {RMW_QOS_POLICY_DURABILITY, {.durability = RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL}},
    {RMW_QOS_POLICY_DEADLINE, {.deadline = {1, 0}}},
    {RMW_QOS_POLICY_LIVELINESS, {.liveliness = RMW_QOS_POLICY_LIVELINESS_MANUAL_BY_TOPIC}},
    {RMW_QOS_POLICY_LIVELINESS_LEASE_DURATION, {.liveliness_lease_duration = {1, 0}}},
  };
  rdc_endpoint_t talker = TALKER_ENDPOINT, listener = LISTENER_ENDPOINT;
  talker.qos = &offered_qos;
  replace_endpoint(&talker);
  FOR_EACH_ROW(i, rows) {
    listener.qos = &rows[i].requested_qos;
    replace_endpoint(&listener);
    CHECK_EQ(require_finding(RDC_PROBLEM_INCOMPATIBLE_QOS)->policy, rows[i].policy);
  }
}

TEST(each_endpoint_problem_maps_to_its_enumerator)
{
  rmw_qos_profile_t latched_qos = rmw_qos_profile_default;
  latched_qos.durability = RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL;
  rdc_endpoint_t talker = TALKER_ENDPOINT, listener = LISTENER_ENDPOINT;
  talker.qos = &latched_qos;
  add_talker_and_listener();
  replace_endpoint(&talker);
  require_finding(RDC_PROBLEM_MISSES_LATCHED);
  latched_qos.reliability = RMW_QOS_POLICY_RELIABILITY_UNKNOWN;
  replace_endpoint(&talker);
  CHECK_EQ(require_finding(RDC_PROBLEM_UNKNOWN_QOS)->policy, RMW_QOS_POLICY_RELIABILITY);
#ifdef RDC_SINCE_JAZZY
  talker.type_hash = HASH(1);
  listener.type_hash = HASH(2);
  replace_endpoint(&talker);
  replace_endpoint(&listener);
  require_finding(RDC_PROBLEM_TYPE_HASH_MISMATCH);
#endif
  listener.type_name = STR(BOOL_TYPE);
  replace_endpoint(&listener);
  require_finding(RDC_PROBLEM_TYPE_MISMATCH);
  add_endpoint(READER, 15, 1, "rq/resetRequest");
  require_finding(RDC_PROBLEM_UNCLAIMED_ENDPOINT);
  require_finding(RDC_PROBLEM_DUPLICATE_SERVER);
  add_endpoint(WRITER, 24, 2, "rq/stopRequest");
  require_finding(RDC_PROBLEM_NO_SERVER);
}

TEST(each_participant_problem_maps_to_its_enumerator)
{
  add_endpoint(WRITER, 11, 1, "rt/chatter");
  require_finding(RDC_PROBLEM_PLAIN_DDS_PARTICIPANT);
  add_participant(1);
  require_finding(RDC_PROBLEM_NO_ANNOUNCEMENT);
  announce_participant(1, NULL, 0);
  require_finding(RDC_PROBLEM_HUMBLE_PEER);
  ANNOUNCE(1, {.name = "talker"}, {.name = "talker"});
  require_finding(RDC_PROBLEM_DUPLICATE_NODE_NAME);
}

// Byte 1 of a GID is the DDS vendor, and byte 15 the entity kind.
enum {FAST_DDS_ID = 0x0f, CYCLONE_DDS_ID = 0x10, KEYED_WRITER = 0x02, UNKEYED_READER = 0x04};

TEST(each_problem_derived_from_gids_maps_to_its_enumerator)
{
  rdc_endpoint_t client = ENDPOINT(WRITER, 0, 0, "rq/resetRequest", REQUEST_TYPE);
  rdc_endpoint_t server = ENDPOINT(READER, 0, 0, "rq/resetRequest", REQUEST_TYPE);
  client.gid = client.participant = &(rmw_gid_t){.data = {1, CYCLONE_DDS_ID, [15] = KEYED_WRITER}};
  server.gid = server.participant = &(rmw_gid_t){.data = {1, FAST_DDS_ID, [15] = UNKEYED_READER}};
  replace_endpoint(&client);
  replace_endpoint(&server);
  require_finding(RDC_PROBLEM_KEY_MISMATCH);
  require_finding(RDC_PROBLEM_MIXED_VENDORS);
}

TEST(each_export_function_returns_its_format)
{
  add_talker_and_listener();
  CHECK_OK(rdc_graph_cache_dump(cache, allocator, &outputs.text));
  CHECK_CONTAINS(take_text(), "gid: '" GID_TEXT_PREFIX "b', topic name: 'rt/chatter'");
  CHECK_OK(rdc_graph_cache_to_json(cache, allocator, &outputs.text));
  CHECK_CONTAINS(take_text(), "{\"version\":1,\"time\":null,\"generation\":11,");
  CHECK_OK(rdc_graph_cache_to_dot(cache, allocator, &outputs.text));
  CHECK_CONTAINS(take_text(), "n0_0 -> n1_0 [label=\"/chatter\"];");
}
