// Discovery calls: the reported effect, the change callback and cache ownership.
#include "support/graph.h"

// Asserts the effect of the last discovery call, and that `notified` matches the callback count.
#define CHECK_EFFECT(is_applied, is_notified) \
  (CHECK_EQ(outputs.effect.applied, is_applied), CHECK_EQ(outputs.effect.notified, is_notified), \
  CHECK_EQ(change_count, is_notified), change_count = 0)

TEST(each_discovery_call_reports_its_effect)
{
  add_endpoint(READER, 11, 1, "rt/a");
  CHECK_EFFECT(true, true);
  CHECK(count_endpoints(READER, "rt/a") == 1 && count_endpoints(WRITER, "rt/a") == 0);
  remove_endpoint(WRITER, 11);
  CHECK_EFFECT(false, false);
  remove_endpoint(READER, 11);
  CHECK_EFFECT(true, true);
  add_participant(1);
  CHECK_EFFECT(true, true);
  add_participant(1);
  CHECK_EFFECT(false, true);
  ANNOUNCE(1, {.name = "b"}, {.name = "a"});
  CHECK_EFFECT(true, true);
  CHECK_STREQ(format_nodes(), "b;a;");
  remove_participant(1);
  CHECK_EFFECT(true, true);
}

TEST(omitting_a_node_with_an_empty_name_writes_a_warning)
{
  start_stderr_capture();
  ANNOUNCE(1, {.name = "a"}, {.name = ""});
  const char * warning = finish_stderr_capture();
  CHECK_STREQ(format_nodes(), "a;");
  CHECK_CONTAINS(warning, "empty name");
  CHECK_CONTAINS(warning, GID_TEXT_PREFIX "1");
}

TEST(the_effect_is_optional_and_the_identifier_of_a_gid_is_ignored)
{
  rmw_gid_t gid_with_identifier = *GID(11);
  gid_with_identifier.implementation_identifier = RMW_IDENTIFIER;
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &ENDPOINT(WRITER, 11, 1, "a", "T"), NULL));
  CHECK_OK(rdc_graph_cache_remove_endpoint(cache, WRITER, &gid_with_identifier, NULL));
  CHECK_OK(rdc_graph_cache_add_participant(cache, GID(11), STR(""), NULL));
  CHECK_OK(
    rdc_graph_cache_announce(cache, &(rdc_announcement_t){gid_with_identifier, NULL, 0}, NULL));
  CHECK_OK(rdc_graph_cache_remove_participant(cache, &gid_with_identifier, NULL));
  CHECK_EQ(change_count, 5);
}

TEST(a_null_callback_clears_the_callback)
{
  CHECK_OK(rdc_graph_cache_set_on_change_callback(cache, NULL, NULL));
  add_endpoint(WRITER, 11, 1, "rt/a");
  CHECK_EQ(change_count, 0);
  CHECK(outputs.effect.notified);
}

static void try_clear_callback_and_fini(void * call_count)
{
  ++*(size_t *)call_count;
  CHECK_FAILS(RMW_RET_ERROR, "inside", rdc_graph_cache_set_on_change_callback(cache, NULL, NULL));
  CHECK_FAILS(RMW_RET_ERROR, "inside", rdc_graph_cache_fini(cache));
}

TEST(the_callback_can_neither_replace_itself_nor_free_the_cache)
{
  size_t call_count = 0;
  CHECK_OK(rdc_graph_cache_set_on_change_callback(cache, try_clear_callback_and_fini, &call_count));
  add_participant(1);
  add_participant(2);
  CHECK_EQ(call_count, 2);
}

TEST(a_cache_may_be_moved_and_used_again_after_fini)
{
  add_talker_and_listener();
  rdc_graph_cache_t moved_cache = *cache;
  *cache = (rdc_graph_cache_t){0};
  CHECK_OK(rdc_graph_cache_init(cache));
  CHECK_EQ(count_nodes(cache), 0);
  CHECK_EQ(count_nodes(&moved_cache), 2);
  CHECK_OK(rdc_graph_cache_fini(&moved_cache));
  CHECK_OK(rdc_graph_cache_init(&moved_cache));
  CHECK_EQ(count_nodes(&moved_cache), 0);
  CHECK_OK(rdc_graph_cache_fini(&moved_cache));
}
