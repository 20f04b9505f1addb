// Requires a library built with the cargo feature forced-panic. tests/abi/test_c_abi.py runs it.
// tests/core/forced_panic.rs tests the state of a graph after a panic.
#include "../support/graph.h"

#define CHECK_POISONED(call) CHECK_FAILS(RMW_RET_ERROR, "internal error (panic)", call)

// Panics after the endpoint is added to its participant, and before it is added to its topic.
static void panic_during_update(const rdc_graph_cache_t * graph)
{
  CHECK_FAILS(
    RMW_RET_ERROR, "internal error (panic): forced panic",
    rdc_graph_cache_add_endpoint(graph, &ENDPOINT(WRITER, 31, 1, "forced panic", "T"), NULL));
}

TEST(a_panic_is_returned_as_an_error_and_the_cache_can_be_finalized)
{
  add_talker_and_listener();
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  change_count = 0;
  panic_during_update(cache);
  CHECK_POISONED(rdc_graph_cache_add_participant(cache, GID(9), STR("/"), NULL));
  CHECK_POISONED(rdc_graph_cache_get_announcement(cache, GID(1), fail_on_publish, NULL));
  CHECK_POISONED(rdc_graph_cache_count_nodes(cache, &outputs.item_count));
  CHECK_POISONED(rdc_graph_cache_diagnose(cache, allocator, &outputs.diagnosis));
  CHECK_POISONED(rdc_graph_cache_wait(cache, NULL, &outputs.generation));
  CHECK_POISONED(rdc_watch_take(&outputs.watch, NULL, &outputs.event));
  CHECK_EQ(change_count, 0);

  CHECK_OK(rdc_graph_cache_fini(cache));
  CHECK_OK(rdc_graph_cache_init(cache));
  add_talker_and_listener();
  CHECK_STREQ(format_nodes(), "talker;listener;");
}

TEST(a_context_does_not_publish_a_partially_updated_graph)
{
  init_default_context(&outputs.context);
  CHECK_OK(rdc_context_start(&outputs.context, GID(1), fail_on_publish, NULL));
  panic_during_update(&outputs.context.graph_cache);
  CHECK_POISONED(rdc_context_update(&outputs.context, &NODE_UPDATE(RDC_ADD, "a")));
}
