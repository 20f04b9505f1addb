// Finalizing an object that is in use.
#include "../tests/support/host.h"
#include "support/graph.h"

static const rmw_time_t * const timeouts[] = {NULL, &(rmw_time_t){3600, 0}};

typedef struct wait_arguments_s
{
  const rdc_graph_cache_t * cache;
  const rmw_time_t * timeout;
  rmw_ret_t expected_code;
} wait_arguments_t;

static void wait_for_change(void * state)
{
  const wait_arguments_t * arguments = state;
  uint64_t generation = 0;
  CHECK_OK(rdc_graph_cache_get_generation(arguments->cache, &generation));
  CHECK_FAILS(
    arguments->expected_code, "finalised",
    rdc_graph_cache_wait(arguments->cache, arguments->timeout, &generation));
}

static void take_event(void * state)
{
  const wait_arguments_t * arguments = state;
  rdc_event_t event;
  CHECK_FAILS(
    arguments->expected_code, "finalised",
    rdc_watch_take(&outputs.watch, arguments->timeout, &event));
}

TEST(finalizing_a_cache_unblocks_every_thread_that_waits_on_it)
{
  FOR_EACH_ROW(i, timeouts) {
    worker_t waiters[3];
    start_blocked_worker(
      &waiters[0], wait_for_change, &(wait_arguments_t){cache, timeouts[i], RDC_RET_FINALIZED});
    start_blocked_worker(&waiters[1], wait_for_change, waiters[0].state);
    CHECK_OK(rdc_watch_init(&outputs.watch, cache));
    start_blocked_worker(
      &waiters[2], take_event, &(wait_arguments_t){cache, timeouts[i], RMW_RET_ERROR});
    CHECK_OK(rdc_graph_cache_fini(cache));
    for (size_t j = 0; j < ARRAY_LENGTH(waiters); ++j) {
      CHECK(!join_worker(&waiters[j]));
    }
    CHECK_OK(rdc_watch_fini(&outputs.watch));
    CHECK_OK(rdc_graph_cache_init(cache));
  }
}

TEST(finalizing_a_context_unblocks_a_thread_that_waits_on_its_cache)
{
  worker_t waiter;
  init_default_context(&outputs.context);
  start_blocked_worker(
    &waiter, wait_for_change,
    &(wait_arguments_t){&outputs.context.graph_cache, NULL, RDC_RET_FINALIZED});
  CHECK_OK(rdc_context_fini(&outputs.context));
  CHECK(!join_worker(&waiter));
}

TEST(finalizing_a_watch_unblocks_a_thread_that_takes_from_it)
{
  FOR_EACH_ROW(i, timeouts) {
    worker_t consumer;
    CHECK_OK(rdc_watch_init(&outputs.watch, cache));
    start_blocked_worker(
      &consumer, take_event, &(wait_arguments_t){cache, timeouts[i], RDC_RET_FINALIZED});
    CHECK_OK(rdc_watch_fini(&outputs.watch));
    CHECK(!join_worker(&consumer));
  }
  add_talker_and_listener();
  CHECK_STREQ(format_nodes(), "talker;listener;");
}

static void take_event_and_read_after_fini(void * step)
{
  rdc_event_t event;
  CHECK_OK(rdc_watch_take(&outputs.watch, NULL, &event));
  __atomic_store_n((int *)step, 1, __ATOMIC_RELEASE);
  WAIT_UNTIL(__atomic_load_n((int *)step, __ATOMIC_ACQUIRE) == 2);
  CHECK(is_string_equal(event.enclave, "/enclave"));
}

// A thread that calls rdc_watch_take in a loop cannot know when another finalizes the watch.
TEST(an_event_outlives_a_fini_on_another_thread)
{
  int step = 0;
  worker_t consumer;
  add_participant(1);
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  start_worker(&consumer, take_event_and_read_after_fini, &step, 0);
  WAIT_UNTIL(__atomic_load_n(&step, __ATOMIC_ACQUIRE) == 1);
  CHECK_OK(rdc_watch_fini(&outputs.watch));
  CHECK_OK(rdc_graph_cache_fini(cache));
  __atomic_store_n(&step, 2, __ATOMIC_RELEASE);
  CHECK(!join_worker(&consumer));
}

static rmw_ret_t demangle_and_fini_cache(
  void * call_count, rdc_string_t name, rdc_buffer_t * result)
{
  ++*(size_t *)call_count;
  CHECK_FAILS(RMW_RET_ERROR, "inside", rdc_graph_cache_fini(cache));
  // Finalizing another cache is allowed during this query.
  rdc_graph_cache_t other_cache = {0};
  CHECK_OK(rdc_graph_cache_init(&other_cache));
  CHECK_OK(rdc_graph_cache_fini(&other_cache));
  return rdc_buffer_append(result, name);
}

TEST(a_demangler_cannot_finalize_its_cache)
{
  size_t call_count = 0;
  // A demangler with an identity is memoized, which is a different code path.
  const void * const identities[] = {NULL, &call_count};
  add_talker_and_listener();
  FOR_EACH_ROW(i, identities) {
    const rdc_demangler_t demangler = {demangle_and_fini_cache, &call_count, identities[i]};
    const rdc_filter_t filter = {demangler, demangler};
    call_count = 0;
    CHECK_OK(
      rdc_graph_cache_get_endpoints_info(
        cache, WRITER, STR("rt/chatter"), &demangler, allocator, &outputs.infos));
    free_outputs();
    CHECK_CONTAINS(format_node_topics("listener", READER, &filter), "rt/chatter=" STRING_TYPE ";");
    CHECK_CONTAINS(format_topics(&filter), "plain=" STRING_TYPE ";");
    CHECK(call_count >= 3);
  }
  CHECK_STREQ(format_nodes(), "talker;listener;");
}

static rmw_ret_t demangle_and_fini_context(
  void * call_count, rdc_string_t name, rdc_buffer_t * result)
{
  ++*(size_t *)call_count;
  CHECK_FAILS(RMW_RET_ERROR, "inside", rdc_context_fini(&outputs.context));
  return rdc_buffer_append(result, name);
}

TEST(a_demangler_cannot_finalize_the_context_of_its_cache)
{
  size_t call_count = 0;
  const rdc_graph_cache_t * context_cache = &outputs.context.graph_cache;
  const rdc_filter_t filter =
    {{demangle_and_fini_context, &call_count, NULL}, rdc_filter_raw()->types};
  init_default_context(&outputs.context);
  CHECK_OK(rdc_graph_cache_add_endpoint(context_cache, &ENDPOINT(WRITER, 11, 1, "a", "T"), NULL));
  CHECK_OK(
    rdc_graph_cache_get_names_and_types(
      context_cache, &filter, allocator, &outputs.names_and_types));
  CHECK_STREQ(take_names_and_types(), "a=T;");
  CHECK_EQ(call_count, 1);
  CHECK_STREQ(outputs.context.enclave.data, "/");
}
