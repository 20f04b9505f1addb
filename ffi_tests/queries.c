// Query results, with the built-in filters and with demanglers of the caller.
#include "support/graph.h"

#define CHATTER_ROW "/chatter=std_msgs/msg/String;"
#define RESET_ROW "/reset=std_srvs/srv/Empty;"

static rmw_ret_t get_endpoint_infos(rmw_endpoint_type_t kind, const rdc_demangler_t * demangler)
{
  return rdc_graph_cache_get_endpoints_info(
    cache, kind, STR("rt/chatter"), demangler, allocator, &outputs.infos);
}

TEST(an_empty_cache_returns_empty_results)
{
  CHECK_STREQ(format_nodes(), "");
  CHECK_STREQ(format_topics(rdc_filter_raw()), "");
  CHECK_STREQ(format_endpoints(WRITER, "rt/chatter"), "");
}

TEST(each_builtin_filter_selects_its_kind_of_topic)
{
  add_talker_and_listener();
  add_endpoint(WRITER, 31, 3, "rq/askRequest");
  add_endpoint(WRITER, 32, 3, "rr/tellReply");
  add_endpoint(WRITER, 33, 3, "rt");
  CHECK_STREQ(format_topics(rdc_filter_topics()), CHATTER_ROW);
  CHECK_STREQ(
    format_topics(rdc_filter_services()),
    "/ask=std_srvs/srv/Empty;" RESET_ROW "/tell=std_srvs/srv/Empty;");
  CHECK_STREQ(format_topics(rdc_filter_requests()), "/ask=std_srvs/srv/Empty;" RESET_ROW);
  CHECK_STREQ(format_topics(rdc_filter_replies()), RESET_ROW "/tell=std_srvs/srv/Empty;");
  CHECK_STREQ(
    format_topics(rdc_filter_raw()),
    "plain=" STRING_TYPE ";rq/askRequest=" REQUEST_TYPE ";rq/resetRequest=" REQUEST_TYPE
    ";rr/resetReply=" RESPONSE_TYPE ";rr/tellReply=" RESPONSE_TYPE ";rt=" STRING_TYPE
    ";rt/chatter=" STRING_TYPE ";");
}

TEST(queries_identify_a_node_by_its_name_and_namespace)
{
  add_talker_and_listener();
  CHECK_STREQ(format_node_topics("talker", WRITER, rdc_filter_topics()), CHATTER_ROW);
  CHECK_STREQ(format_node_topics("talker", READER, rdc_filter_requests()), RESET_ROW);
  CHECK_STREQ(format_endpoints(WRITER, "rt/chatter"), "11=/ns/talker;");
  CHECK_FAILS_ATOMICALLY(
    RMW_RET_NODE_NAME_NON_EXISTENT, "/other/talker", rdc_graph_cache_get_names_and_types_by_node(
      cache, WRITER, STR("talker"), STR("/other"), rdc_filter_raw(), allocator,
      &outputs.names_and_types));
}

TEST(get_node_names_returns_parallel_arrays)
{
  add_talker_and_listener();
  CHECK_OK(rdc_graph_cache_add_participant(cache, GID(2), STR("/other"), NULL));
  CHECK_OK(
    rdc_graph_cache_get_node_names(
      cache, allocator, &outputs.names, &outputs.namespaces, &outputs.enclaves));
  CHECK(outputs.names.size == 2 && outputs.namespaces.size == 2 && outputs.enclaves.size == 2);
  CHECK_STREQ(outputs.names.data[0], "talker");
  CHECK_STREQ(outputs.names.data[1], "listener");
  CHECK_STREQ(outputs.enclaves.data[0], "/enclave");
  CHECK_STREQ(outputs.enclaves.data[1], "/other");
}

TEST(endpoint_info_preserves_every_field_of_the_endpoint)
{
  const rmw_qos_profile_t qos = {
    RMW_QOS_POLICY_HISTORY_KEEP_ALL, 7, RMW_QOS_POLICY_RELIABILITY_BEST_EFFORT,
    RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL, {1, 2}, {3, 4},
    RMW_QOS_POLICY_LIVELINESS_MANUAL_BY_TOPIC, {5, 6}, true};
  rdc_endpoint_t endpoint = ENDPOINT(WRITER, 11, 1, "rt/chatter", STRING_TYPE);
  endpoint.qos = &qos;
#ifdef RDC_SINCE_JAZZY
  endpoint.type_hash = HASH(7);
#endif
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &endpoint, NULL));
  CHECK_OK(get_endpoint_infos(WRITER, &rdc_filter_topics()->types));
  CHECK_EQ(outputs.infos.size, 1);
  const rmw_topic_endpoint_info_t * info = outputs.infos.info_array;
  CHECK_STREQ(info->topic_type, "std_msgs/msg/String");
  CHECK(memcmp(info->endpoint_gid, GID(11)->data, RMW_GID_STORAGE_SIZE) == 0);
  CHECK(is_qos_equal(&info->qos_profile, &qos));
#ifdef RDC_SINCE_JAZZY
  CHECK(memcmp(&info->topic_type_hash, HASH(7), sizeof(rosidl_type_hash_t)) == 0);
#endif
}

TEST(names_are_bytes_with_a_size)
{
  rdc_endpoint_t endpoint = ENDPOINT(WRITER, 11, 1, "", "T\xff");
  endpoint.topic = (rdc_string_t){"rt/\xc3\x28 and more", 5};
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &endpoint, NULL));
  CHECK_STREQ(format_topics(rdc_filter_topics()), "/\xc3\x28=T\xff;");
  CHECK_OK(
    rdc_graph_cache_count_endpoints(
      cache, WRITER, (rdc_string_t){"rt/\xc3\x28", 6}, &outputs.item_count));
  CHECK_EQ(outputs.item_count, 0);
}

typedef struct mock_demangler_s
{
  const char * failing_name;
  rmw_ret_t error_code;
} mock_demangler_t;

// Prefixes `name` with the node count, which it queries from the cache.
static rmw_ret_t demangle_name(void * state, rdc_string_t name, rdc_buffer_t * result)
{
  mock_demangler_t * mock = state;
  if (mock->failing_name && is_string_equal(name, mock->failing_name)) {
    CHECK_OK(rdc_buffer_append(result, STR("too short")));
    return mock->error_code;
  }
  CHECK_STREQ(format_endpoints(READER, "none"), "");
  CHECK_FAILS(RMW_RET_INVALID_ARGUMENT, "bytes is null", rdc_buffer_append(result, NULL_STRING));
  CHECK_OK(rdc_buffer_append(result, (rdc_string_t){&(char){'0' + count_nodes(cache)}, 1}));
  return rdc_buffer_append(result, name);
}

#define MOCK_FILTER(mock, identity) \
  (&(rdc_filter_t){{demangle_name, mock, identity}, {demangle_name, mock, identity}})

static void add_two_topics(void)
{
  ANNOUNCE(1, {"talker", {11, 12}, {0}});
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &ENDPOINT(WRITER, 11, 1, "rt/chatter", "T"), NULL));
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &ENDPOINT(WRITER, 12, 1, "rt", "T"), NULL));
}

TEST(a_demangler_may_query_the_cache_and_is_memoized_only_if_it_has_an_identity)
{
  mock_demangler_t mock = {0};
  add_two_topics();
  CHECK_STREQ(format_topics(MOCK_FILTER(&mock, &mock)), "1rt=1T;1rt/chatter=1T;");
  CHECK_STREQ(format_topics(MOCK_FILTER(&mock, NULL)), "1rt=1T;1rt/chatter=1T;");
  ANNOUNCE(2, {.name = "listener"});
  CHECK_STREQ(format_topics(MOCK_FILTER(&mock, &mock)), "1rt=1T;1rt/chatter=1T;");
  CHECK_STREQ(format_topics(MOCK_FILTER(&mock, NULL)), "2rt=2T;2rt/chatter=2T;");
  CHECK_STREQ(
    format_node_topics("talker", WRITER, MOCK_FILTER(&mock, NULL)), "2rt=2T;2rt/chatter=2T;");
  CHECK_OK(get_endpoint_infos(WRITER, &MOCK_FILTER(&mock, NULL)->types));
  CHECK_STREQ(outputs.infos.info_array[0].topic_type, "2T");
}

TEST(a_demangler_error_affects_one_name_and_writes_one_warning)
{
  static const struct {const char * failing_name, * names_and_types, * warning;} rows[] = {
    {"rt", "1rt/chatter=1T;", "'rt' (too short); the topic is skipped\n"},
    {"T", "1rt=T;1rt/chatter=T;", "'T' (too short); the type name is unchanged\n"},
  };
  add_two_topics();
  FOR_EACH_ROW(i, rows) {
    mock_demangler_t mock = {rows[i].failing_name, RMW_RET_ERROR};
    for (int is_by_node = 0; is_by_node < 2; ++is_by_node) {
      const rdc_filter_t * filter = MOCK_FILTER(&mock, NULL);
      start_stderr_capture();
      CHECK_STREQ(
        is_by_node ? format_node_topics("talker", WRITER, filter) : format_topics(filter),
        rows[i].names_and_types);
      const char * warnings = finish_stderr_capture();
      CHECK_CONTAINS(warnings, rows[i].warning);
      CHECK_STREQ(strchr(warnings, '\n'), "\n");
    }
  }
  CHECK_OK(
    get_endpoint_infos(WRITER,
      &(rdc_demangler_t){demangle_name, &(mock_demangler_t){"T", RMW_RET_ERROR}, NULL}));
  CHECK_STREQ(outputs.infos.info_array[0].topic_type, "T");
}

TEST(bad_alloc_from_a_demangler_fails_the_query_and_is_not_memoized)
{
  static const char * const names[] = {"rt", "T"};
  mock_demangler_t mock = {NULL, RMW_RET_BAD_ALLOC};
  const rdc_filter_t * filter = MOCK_FILTER(&mock, &mock);
  add_two_topics();
  FOR_EACH_ROW(i, names) {
    mock.failing_name = names[i];
    CHECK_FAILS_ATOMICALLY(
      RMW_RET_BAD_ALLOC, "memory",
      rdc_graph_cache_get_names_and_types(cache, filter, allocator, &outputs.names_and_types));
    CHECK_FAILS_ATOMICALLY(
      RMW_RET_BAD_ALLOC, "memory", rdc_graph_cache_get_names_and_types_by_node(
        cache, WRITER, STR("talker"), STR("/ns"), filter, allocator, &outputs.names_and_types));
  }
  CHECK_FAILS_ATOMICALLY(RMW_RET_BAD_ALLOC, "memory", get_endpoint_infos(WRITER, &filter->types));
  mock.failing_name = NULL;
  CHECK_STREQ(format_topics(filter), "1rt=1T;1rt/chatter=1T;");
}
