// Updates of the local participant, on a cache and through a context on the caller's cache.
#include <stdio.h>

#include "support/graph.h"

typedef struct mock_rmw_s
{
  rmw_ret_t on_change_result;
  rmw_ret_t publish_result;
  size_t change_count;
  char published_nodes[64];
} mock_rmw_t;

static rmw_ret_t record_change(void * state)
{
  mock_rmw_t * rmw = state;
  ++rmw->change_count;
  return rmw->on_change_result;
}

static rmw_ret_t record_announcement(void * state, const rdc_announcement_t * announcement)
{
  mock_rmw_t * rmw = state;
  CHECK_EQ(get_gid_id(announcement->participant.data), 1);
  clear_text();
  snprintf(
    rmw->published_nodes, sizeof(rmw->published_nodes), "%s", append_announcement(announcement));
  return rmw->publish_result;
}

static const char * format_announcement(void)
{
  static mock_rmw_t rmw;
  CHECK_OK(rdc_graph_cache_get_announcement(cache, GID(1), record_announcement, &rmw));
  return rmw.published_nodes;
}

static rdc_context_options_t make_context_options(const rmw_gid_t * participant, mock_rmw_t * rmw)
{
  return (rdc_context_options_t){
    .struct_size = sizeof(rdc_context_options_t), .participant = participant,
    .publish = record_announcement, .changed = record_change, .state = rmw};
}

TEST(each_entity_uses_only_its_own_gids)
{
  const rdc_string_t name = STR("a"), node_namespace = STR("/ns");
  const struct {rdc_update_t update; const char * announcement;} rows[] = {
    {{RDC_ADD, RDC_ENTITY_NODE, name, node_namespace, NULL, NULL}, "a;"},
    {{RDC_ADD, RDC_ENTITY_PUBLISHER, name, node_namespace, GID(1), NULL}, "a w1;"},
    {{RDC_ADD, RDC_ENTITY_SUBSCRIPTION, name, node_namespace, NULL, GID(2)}, "a w1 r2;"},
    {UPDATE(RDC_ADD, CLIENT, "a", 3, 4), "a w1 w3 r2 r4;"},
    {UPDATE(RDC_ADD, SERVICE, "a", 5, 6), "a w1 w3 w5 r2 r4 r6;"},
    {UPDATE(RDC_REMOVE, PUBLISHER, "a", 1, 2), "a w3 w5 r2 r4 r6;"},
    {NODE_UPDATE(RDC_REMOVE, "a"), ""},
  };
  add_participant(1);
  FOR_EACH_ROW(i, rows) {
    apply_update(1, rows[i].update);
    CHECK_STREQ(format_announcement(), rows[i].announcement);
  }
}

TEST(get_announcement_returns_the_result_of_its_callback)
{
  mock_rmw_t rmw = {.publish_result = RMW_RET_BAD_ALLOC};
  add_talker_and_listener();
  CHECK_EQ(
    rdc_graph_cache_get_announcement(cache, GID(1), record_announcement, &rmw), RMW_RET_BAD_ALLOC);
  rcutils_reset_error();
  CHECK_STREQ(rmw.published_nodes, "talker w11 w13 w14 r12;");
}

TEST(an_unknown_participant_and_an_unknown_node_have_distinct_return_codes)
{
  const rdc_update_t update = UPDATE(RDC_ADD, CLIENT, "listener", 11, 12);
  add_talker_and_listener();
  CHECK_FAILS_ATOMICALLY(
    RDC_RET_UNKNOWN_PARTICIPANT, GID_TEXT_PREFIX, rdc_graph_cache_update(cache, GID(9), &update));
  CHECK_FAILS_ATOMICALLY(
    RDC_RET_UNKNOWN_PARTICIPANT, GID_TEXT_PREFIX,
    rdc_graph_cache_get_announcement(cache, GID(9), fail_on_publish, NULL));
  CHECK_FAILS_ATOMICALLY(
    RMW_RET_NODE_NAME_NON_EXISTENT, "/ns/listener", rdc_graph_cache_update(cache, GID(1), &update));
}

TEST(callback_return_codes_select_between_rollback_and_interruption)
{
  enum {SUCCESS = RMW_RET_OK, FAILURE = RMW_RET_ERROR, INTERRUPTION = RDC_RET_INTERRUPTED};
  const struct
  {
    rmw_ret_t on_change_result, publish_result, expected_result;
    const char * published_nodes, * cached_nodes;
    size_t change_count;
  } rows[] = {
    {SUCCESS, SUCCESS, SUCCESS, "a w2 r3;", "a w2 r3;", 2},
    {SUCCESS, RMW_RET_TIMEOUT, FAILURE, "a w2 r3;", "a;", 4},
    {SUCCESS, INTERRUPTION, INTERRUPTION, "a w2 r3;", "a w2 r3;", 2},
    {INTERRUPTION, SUCCESS, INTERRUPTION, "", "a w2;", 1},
  };
  FOR_EACH_ROW(i, rows) {
    mock_rmw_t rmw = {rows[i].on_change_result, rows[i].publish_result, 0, ""};
    const rdc_context_options_t options = make_context_options(GID(1), &rmw);
    ANNOUNCE(1, {.name = "a"});
    CHECK_OK(rdc_context_init_with_cache(&outputs.context, cache, &options));
    const rmw_ret_t result = rdc_context_update(
      &outputs.context, &UPDATE(RDC_ADD, CLIENT, "a", 2, 3));
    if (rows[i].expected_result == FAILURE) {
      CHECK_FAILS(FAILURE, "publish", result);
    } else {
      CHECK_RETURNS(rows[i].expected_result, result);
    }
    CHECK_OK(rdc_context_fini(&outputs.context));
    CHECK_STREQ(rmw.published_nodes, rows[i].published_nodes);
    CHECK_STREQ(format_announcement(), rows[i].cached_nodes);
    CHECK_EQ(rmw.change_count, rows[i].change_count);
  }
}

TEST(init_with_cache_rejects_each_null_and_an_unknown_struct_size)
{
  rdc_context_t * context = &outputs.context;
  mock_rmw_t rmw = {0};
  rdc_context_options_t options = make_context_options(GID(1), &rmw), invalid_options;
#define CHECK_FIELD_REJECTED(field, value) \
  (invalid_options = options, invalid_options.field = value, \
  CHECK_REJECTED(#field " is", rdc_context_init_with_cache(context, cache, &invalid_options)))
  CHECK_FIELD_REJECTED(struct_size, 0);
  CHECK_FIELD_REJECTED(struct_size, sizeof(options) - sizeof(void *));
  CHECK_FIELD_REJECTED(struct_size, sizeof(options) + sizeof(void *));
  CHECK_FIELD_REJECTED(participant, NULL);
  CHECK_FIELD_REJECTED(publish, NULL);
  CHECK_REJECTED("context is null", rdc_context_init_with_cache(NULL, cache, &options));
  CHECK_REJECTED("cache is null", rdc_context_init_with_cache(context, NULL, &options));
  CHECK_REJECTED("options is null", rdc_context_init_with_cache(context, cache, NULL));
  options.changed = NULL;  // This callback is optional.
  CHECK_OK(rdc_context_init_with_cache(context, cache, &options));
  CHECK_REJECTED("not zero-initialised", rdc_context_init_with_cache(context, cache, &options));
  CHECK_REJECTED("already started", rdc_context_start(context, GID(1), fail_on_publish, NULL));
  add_participant(1);
  CHECK_OK(rdc_context_update(context, &NODE_UPDATE(RDC_ADD, "a")));
  CHECK_STREQ(rmw.published_nodes, "a;");
}
