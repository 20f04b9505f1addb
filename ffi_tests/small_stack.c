// Stack usage of failing calls. This is a separate program because only the first call in a process
// runs the dynamic linker's symbol lookup, on the caller's stack.
#include "../tests/support/host.h"
#include "support/graph.h"

// The checks of fixture.h need more stack than the calls do.
static void make_failing_calls(void * unused)
{
  (void)unused;
  const rdc_update_t remove_update = NODE_UPDATE(RDC_REMOVE, "unknown");
  REQUIRE(
    RMW_RET_NODE_NAME_NON_EXISTENT == rdc_graph_cache_get_names_and_types_by_node(
      cache, WRITER, STR("unknown"), STR("/ns"), rdc_filter_topics(), allocator,
      &outputs.names_and_types));
  REQUIRE(RMW_RET_NODE_NAME_NON_EXISTENT == rdc_graph_cache_update(cache, GID(1), &remove_update));
  REQUIRE(RDC_RET_UNKNOWN_PARTICIPANT == rdc_graph_cache_update(cache, GID(9), &remove_update));
  REQUIRE(RMW_RET_INVALID_ARGUMENT == rdc_graph_cache_count_nodes(cache, NULL));
}

static void call_with_2_kib_frame(void * unused)
{
  volatile char frame[2048];
  frame[0] = 1;
  make_failing_calls(unused);
  REQUIRE(frame[0] == 1);
}

TEST(a_failing_call_fits_in_16_kib_of_stack)
{
  worker_t worker;
  add_talker_and_listener();
  start_worker(&worker, call_with_2_kib_frame, NULL, 16 * 1024);
  CHECK(!join_worker(&worker));
}

static void check_error_message(void * unused)
{
  (void)unused;
  CHECK_FAILS(RMW_RET_INVALID_ARGUMENT, "count is null", rdc_graph_cache_count_nodes(cache, NULL));
}

TEST(a_failing_call_sets_its_error_message_on_a_64_kib_stack)
{
  worker_t worker;
  start_worker(&worker, check_error_message, NULL, 64 * 1024);
  CHECK(!join_worker(&worker));
}
