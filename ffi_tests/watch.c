// Change events, generations and waiting.
#include <inttypes.h>

#include "../tests/support/host.h"
#include "support/graph.h"

static uint64_t get_generation(void)
{
  uint64_t generation = UINT64_MAX;
  CHECK_OK(rdc_graph_cache_get_generation(cache, &generation));
  return generation;
}

// Formats each event as "<generation><+, - or ~><subject> <participant>" and its non-empty fields.
static const char * take_events(rdc_watch_t * watch)
{
  static const char * const subject_names[] =
  {"", "graph", "participant", "node", "endpoint", "claim"};
  rdc_event_t event;
  rmw_ret_t result;
  clear_text();
  while ((result = rdc_watch_take(watch, ZERO_TIMEOUT, &event)) == RMW_RET_OK) {
    append_text(
      "%" PRIu64 "%c%s", event.generation, " +-~"[event.change], subject_names[event.subject]);
    append_text(" %d", get_gid_id(event.participant.data));
    const rdc_string_t strings[] = {
      event.enclave, event.node_namespace, event.node_name, event.topic, event.type_name};
    for (size_t i = 0; i < ARRAY_LENGTH(strings); ++i) {
      CHECK(strings[i].data != NULL);
      append_text("%s%.*s", strings[i].size ? " " : "", (int)strings[i].size, strings[i].data);
    }
    if (event.kind != RMW_ENDPOINT_INVALID) {
      append_text(" %c%d", event.kind == WRITER ? 'w' : 'r', get_gid_id(event.gid.data));
    }
    append_text(";");
  }
  if (cache->impl != NULL) {
    CHECK_RETURNS(RMW_RET_TIMEOUT, result);
  } else {
    CHECK_FAILS(RMW_RET_ERROR, "finalised", result);
  }
  return append_text("%s", "");
}

TEST(events_describe_each_change_in_order)
{
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  CHECK_STREQ(take_events(&outputs.watch), "");
  add_participant(1);
  add_endpoint(READER, 11, 1, "rt/a");
  CHECK_STREQ(
    take_events(&outputs.watch), "1+participant 1 /enclave;2+endpoint 1 rt/a " STRING_TYPE " r11;");
  ANNOUNCE(1, {"a", {0}, {11}});
  CHECK_STREQ(take_events(&outputs.watch), "3+node 1 /ns a;3+claim 1 /ns a r11;");
  apply_update(1, UPDATE(RDC_ADD, PUBLISHER, "a", 12, 0));
  CHECK_OK(rdc_graph_cache_add_participant(cache, GID(1), STR("/new"), NULL));
  CHECK_STREQ(take_events(&outputs.watch), "4+claim 1 /ns a w12;5~participant 1 /new;");
  remove_participant(1);
  remove_endpoint(READER, 11);
  CHECK_STREQ(
    take_events(&outputs.watch),
    "6-claim 1 /ns a w12;6-claim 1 /ns a r11;6-node 1 /ns a;6-participant 1 /new;"
    "7-endpoint 1 rt/a " STRING_TYPE " r11;");
  CHECK_EQ(get_generation(), 7);
}

TEST(a_watch_outlives_its_cache)
{
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  add_participant(1);
  CHECK_OK(rdc_graph_cache_fini(cache));
  CHECK_STREQ(take_events(&outputs.watch), "1+participant 1 /enclave;");
}

TEST(an_endpoint_event_has_the_qos_and_hashes)
{
  rdc_endpoint_t endpoint = ENDPOINT(WRITER, 11, 1, "rt/a", "T");
  endpoint.qos = &rmw_qos_profile_sensor_data;
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &endpoint, NULL));
  CHECK_OK(rdc_watch_take(&outputs.watch, ZERO_TIMEOUT, &outputs.event));
  CHECK(is_qos_equal(&outputs.event.qos, endpoint.qos));
  CHECK(outputs.event.type_hash == NULL && outputs.event.service_type_hash == NULL);
#ifdef RDC_SINCE_JAZZY
  endpoint.gid = GID(12);
  endpoint.type_hash = HASH(1);
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &endpoint, NULL));
  endpoint.service_type_hash = HASH(2);
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &endpoint, NULL));
  CHECK_OK(rdc_watch_take(&outputs.watch, ZERO_TIMEOUT, &outputs.event));
  CHECK(outputs.event.type_hash->value[0] == 1 && outputs.event.service_type_hash == NULL);
  CHECK_OK(rdc_watch_take(&outputs.watch, ZERO_TIMEOUT, &outputs.event));
  CHECK_EQ(outputs.event.change, RDC_CHANGE_UPDATED);
  CHECK(outputs.event.type_hash->value[0] == 1 && outputs.event.service_type_hash->value[0] == 2);
#endif
}

TEST(a_queue_overflow_is_reported_as_removal_of_the_graph)
{
  static char enclave[1 << 16];
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  for (size_t i = 0; i < 257; ++i) {
    const rdc_string_t name = {enclave, sizeof(enclave) - i % 2};
    CHECK_OK(rdc_graph_cache_add_participant(cache, GID(1), name, NULL));
  }
  add_participant(1);
  CHECK_STREQ(take_events(&outputs.watch), "258-graph 0;258+participant 1 /enclave;");
  remove_participant(1);
  CHECK_STREQ(take_events(&outputs.watch), "259-participant 1 /enclave;");
}

TEST(a_wait_that_times_out_leaves_its_output_unchanged)
{
  static const rmw_time_t timeouts[] = {{0, 0}, {0, 1000000}};
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  outputs.generation = get_generation();
  FOR_EACH_ROW(i, timeouts) {
    save_state();
    CHECK_RETURNS(RMW_RET_TIMEOUT, rdc_graph_cache_wait(cache, &timeouts[i], &outputs.generation));
    CHECK_RETURNS(RMW_RET_TIMEOUT, rdc_watch_take(&outputs.watch, &timeouts[i], &outputs.event));
    check_state_unchanged(SOURCE_LOCATION("the outputs"));
  }
  add_participant(1);
  CHECK_OK(rdc_graph_cache_wait(cache, ZERO_TIMEOUT, &outputs.generation));
  CHECK_EQ(outputs.generation, 1);
}

static void wait_for_first_change(void * timeout)
{
  uint64_t last_generation = 0;
  CHECK_OK(rdc_graph_cache_wait(cache, timeout, &last_generation));
  CHECK_EQ(last_generation, 1);
}

TEST(a_null_timeout_and_the_maximum_timeout_both_block_until_a_change)
{
  worker_t waiters[2];
  start_blocked_worker(&waiters[0], wait_for_first_change, NULL);
  start_blocked_worker(&waiters[1], wait_for_first_change, &(rmw_time_t){UINT64_MAX, UINT64_MAX});
  add_participant(1);
  CHECK(!join_worker(&waiters[0]) && !join_worker(&waiters[1]));
}

TEST(each_null_is_rejected_without_consuming_an_event)
{
  CHECK_REJECTED("generation is null", rdc_graph_cache_get_generation(cache, NULL));
  CHECK_REJECTED("generation is null", rdc_graph_cache_wait(cache, ZERO_TIMEOUT, NULL));
  CHECK_REJECTED("watch is null", rdc_watch_take(NULL, ZERO_TIMEOUT, &outputs.event));
  CHECK_REJECTED(
    "watch is not initialised", rdc_watch_take(&outputs.watch, ZERO_TIMEOUT, &outputs.event));
  add_participant(1);
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  CHECK_REJECTED("event is null", rdc_watch_take(&outputs.watch, ZERO_TIMEOUT, NULL));
  CHECK_STREQ(take_events(&outputs.watch), "1+participant 1 /enclave;");
}
