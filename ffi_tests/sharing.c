// Read-only handles to the live cache of a context, obtained by the name of one of its nodes.
#include "../tests/support/host.h"
#include "support/graph.h"

static rdc_graph_cache_t shared_cache;

static rmw_ret_t discard_announcement(void * state, const rdc_announcement_t * announcement)
{
  (void)state, (void)announcement;
  return RMW_RET_OK;
}

static void start_context(rdc_context_t * context, const char * node_name)
{
  init_default_context(context);
  CHECK_OK(rdc_context_start(context, GID(1), discard_announcement, NULL));
  CHECK_OK(rdc_context_update(context, &NODE_UPDATE(RDC_ADD, node_name)));
}

static rmw_ret_t open_shared_cache(const char * node_name)
{
  return rdc_graph_cache_init_from_node(&shared_cache, STR(node_name), STR("/ns"));
}

TEST(a_shared_cache_reflects_updates_and_outlives_its_context)
{
  start_context(&outputs.context, "local");
  CHECK_OK(open_shared_cache("local"));
  CHECK_OK(rdc_graph_cache_get_generation(&shared_cache, &outputs.generation));
  CHECK_OK(rdc_watch_init(&outputs.watch, &shared_cache));
  while (rdc_watch_take(&outputs.watch, ZERO_TIMEOUT, &outputs.event) == RMW_RET_OK) {}

  CHECK_OK(rdc_context_update(&outputs.context, &NODE_UPDATE(RDC_ADD, "later")));
  CHECK_OK(rdc_graph_cache_wait(&shared_cache, ZERO_TIMEOUT, &outputs.generation));
  CHECK_OK(rdc_watch_take(&outputs.watch, ZERO_TIMEOUT, &outputs.event));
  CHECK(is_string_equal(outputs.event.node_name, "later"));

  CHECK_OK(rdc_context_fini(&outputs.context));
  CHECK_EQ(count_nodes(&shared_cache), 2);
  CHECK_OK(rdc_graph_cache_diagnose(&shared_cache, allocator, &outputs.diagnosis));
  CHECK_FAILS(
    RDC_RET_FINALIZED, "finalised", rdc_graph_cache_wait(&shared_cache, NULL, &outputs.generation));
  CHECK_OK(rdc_graph_cache_fini(&shared_cache));
  CHECK_FAILS_ATOMICALLY(RMW_RET_NODE_NAME_NON_EXISTENT, "/ns/local", open_shared_cache("local"));
}

// This is how Humble's RMWs add a node.
TEST(a_cache_without_a_context_can_be_shared_and_outlives_the_shared_handle)
{
  add_participant(1);
  apply_update(1, NODE_UPDATE(RDC_ADD, "local"));
  CHECK_OK(open_shared_cache("local"));
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  CHECK_OK(rdc_graph_cache_fini(&shared_cache));
  change_count = 0;
  apply_update(1, NODE_UPDATE(RDC_ADD, "later"));
  CHECK_EQ(change_count, 1);
  CHECK_STREQ(format_nodes(), "local;later;");
  while (rdc_watch_take(&outputs.watch, ZERO_TIMEOUT, &outputs.event) == RMW_RET_OK) {}
  CHECK(is_string_equal(outputs.event.node_name, "later") && !rcutils_error_is_set());
}

TEST(a_node_name_in_several_contexts_is_an_error)
{
  rdc_context_t second_context = {0};
  start_context(&outputs.context, "duplicate");
  start_context(&second_context, "duplicate");
  CHECK_FAILS_ATOMICALLY(RMW_RET_ERROR, "several", open_shared_cache("duplicate"));
  CHECK_OK(rdc_context_fini(&second_context));
  CHECK_OK(open_shared_cache("duplicate"));
  CHECK_OK(rdc_graph_cache_fini(&shared_cache));
}

TEST(a_shared_cache_rejects_every_mutation)
{
  const rdc_context_options_t options =
  {.struct_size = sizeof(options), .participant = GID(1), .publish = discard_announcement};
  add_talker_and_listener();
  apply_update(1, NODE_UPDATE(RDC_ADD, "local"));
  CHECK_OK(open_shared_cache("local"));
  CHECK_REJECTED("read-only", rdc_graph_cache_set_on_change_callback(&shared_cache, NULL, NULL));
  CHECK_REJECTED(
    "read-only",
    rdc_graph_cache_add_endpoint(&shared_cache, &ENDPOINT(WRITER, 9, 1, "a", "T"), NULL));
  CHECK_REJECTED(
    "read-only", rdc_graph_cache_remove_endpoint(&shared_cache, WRITER, GID(11), NULL));
  CHECK_REJECTED(
    "read-only", rdc_graph_cache_add_participant(&shared_cache, GID(9), STR("/"), NULL));
  CHECK_REJECTED("read-only", rdc_graph_cache_remove_participant(&shared_cache, GID(1), NULL));
  CHECK_REJECTED(
    "read-only", rdc_graph_cache_announce(&shared_cache, &(rdc_announcement_t){0}, NULL));
  CHECK_REJECTED(
    "read-only", rdc_graph_cache_update(&shared_cache, GID(1), &NODE_UPDATE(RDC_ADD, "a")));
  CHECK_REJECTED(
    "read-only", rdc_context_init_with_cache(&outputs.context, &shared_cache, &options));
  CHECK_OK(rdc_graph_cache_fini(&shared_cache));
}

TEST(each_null_and_an_initialized_output_are_rejected)
{
  start_context(&outputs.context, "local");
  CHECK_REJECTED("cache is null", rdc_graph_cache_init_from_node(NULL, STR("local"), STR("/ns")));
  CHECK_REJECTED(
    "not zero-initialised", rdc_graph_cache_init_from_node(cache, STR("local"), STR("/ns")));
  CHECK_REJECTED(
    "node_name is null", rdc_graph_cache_init_from_node(&shared_cache, NULL_STRING, STR("/ns")));
  CHECK_REJECTED(
    "node_namespace is null",
    rdc_graph_cache_init_from_node(&shared_cache, STR("local"), NULL_STRING));
}

static void wait_on_shared_cache(void * unused)
{
  (void)unused;
  uint64_t generation = 0;
  CHECK_OK(rdc_graph_cache_get_generation(&shared_cache, &generation));
  CHECK_FAILS(
    RDC_RET_FINALIZED, "finalised", rdc_graph_cache_wait(&shared_cache, NULL, &generation));
}

TEST(finalizing_a_shared_cache_or_its_context_unblocks_a_wait)
{
  worker_t waiter;
  start_context(&outputs.context, "local");
  for (int should_fini_context = 0; should_fini_context <= 1; ++should_fini_context) {
    CHECK_OK(open_shared_cache("local"));
    start_blocked_worker(&waiter, wait_on_shared_cache, NULL);
    CHECK_OK(
      should_fini_context ? rdc_context_fini(&outputs.context) :
      rdc_graph_cache_fini(&shared_cache));
    CHECK(!join_worker(&waiter));
  }
  CHECK_OK(rdc_graph_cache_fini(&shared_cache));
}

static void query_cache_until_done(void * is_done)
{
  while (!ATOMIC_LOAD(*(bool *)is_done)) {
    const rmw_ret_t result = open_shared_cache("local");
    rcutils_reset_error();
    CHECK(
      result == RMW_RET_OK ? count_nodes(&shared_cache) == 1 :
      result == RMW_RET_NODE_NAME_NON_EXISTENT);
    CHECK_OK(rdc_graph_cache_fini(&shared_cache));
    usleep(1);
  }
}

TEST(a_context_may_be_finalized_while_another_thread_opens_its_cache)
{
  bool is_done = false;
  worker_t query_thread;
  start_worker(&query_thread, query_cache_until_done, &is_done, 0);
  for (int iteration = 0; iteration < 300; ++iteration) {
    start_context(&outputs.context, "local");
    usleep(iteration % 100);
    CHECK_OK(rdc_context_fini(&outputs.context));
  }
  ATOMIC_STORE(is_done, true);
  CHECK(!join_worker(&query_thread));
}
