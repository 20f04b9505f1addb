// A null pointer, an invalid enumerator or a non-zero output is rejected, with no side effect.
#include "support/enclave.h"
#include "support/graph.h"

#define EFFECT (&outputs.effect)
#define TOPIC STR("rt/chatter")

static const rmw_endpoint_type_t invalid_kinds[] = {RMW_ENDPOINT_INVALID, 3, 4, 99, -1};

static rmw_ret_t query_node_topics(
  const rdc_graph_cache_t * graph, rmw_endpoint_type_t kind, const char * name,
  const char * node_namespace, const rdc_filter_t * filter)
{
  return rdc_graph_cache_get_names_and_types_by_node(
    graph, kind, STR(name), STR(node_namespace), filter, allocator, &outputs.names_and_types);
}

static rmw_ret_t get_endpoint_infos(
  const rdc_graph_cache_t * graph, rmw_endpoint_type_t kind, rdc_string_t topic,
  const rdc_demangler_t * type_demangler)
{
  return rdc_graph_cache_get_endpoints_info(
    graph, kind, topic, type_demangler, allocator, &outputs.infos);
}

TEST(a_null_or_uninitialized_cache_is_rejected)
{
  const rdc_graph_cache_t * const caches[] = {NULL, &(rdc_graph_cache_t){0}};
  const rdc_update_t node_update = NODE_UPDATE(RDC_ADD, "a");
  const rdc_filter_t * filter = rdc_filter_raw();
  FOR_EACH_ROW(i, caches) {
    const rdc_graph_cache_t * invalid_cache = caches[i];
    const char * message = invalid_cache ? "cache is not initialised" : "cache is null";
    CHECK_REJECTED(message, rdc_graph_cache_set_on_change_callback(invalid_cache, NULL, NULL));
    CHECK_REJECTED(
      message,
      rdc_graph_cache_add_endpoint(invalid_cache, &ENDPOINT(WRITER, 1, 1, "a", "T"), EFFECT));
    CHECK_REJECTED(message, rdc_graph_cache_remove_endpoint(invalid_cache, WRITER, GID(1), EFFECT));
    CHECK_REJECTED(
      message, rdc_graph_cache_add_participant(invalid_cache, GID(1), STR("/"), EFFECT));
    CHECK_REJECTED(message, rdc_graph_cache_remove_participant(invalid_cache, GID(1), EFFECT));
    CHECK_REJECTED(
      message, rdc_graph_cache_announce(invalid_cache, &(rdc_announcement_t){0}, EFFECT));
    CHECK_REJECTED(message, rdc_graph_cache_update(invalid_cache, GID(1), &node_update));
    CHECK_REJECTED(
      message, rdc_graph_cache_get_announcement(invalid_cache, GID(1), fail_on_publish, NULL));
    CHECK_REJECTED(
      message, rdc_graph_cache_count_endpoints(invalid_cache, WRITER, TOPIC, &outputs.item_count));
    CHECK_REJECTED(message, rdc_graph_cache_count_nodes(invalid_cache, &outputs.item_count));
    CHECK_REJECTED(message, get_endpoint_infos(invalid_cache, WRITER, TOPIC, &filter->types));
    CHECK_REJECTED(
      message,
      rdc_graph_cache_get_names_and_types(
        invalid_cache, filter, allocator, &outputs.names_and_types));
    CHECK_REJECTED(message, query_node_topics(invalid_cache, WRITER, "a", "/ns", filter));
    CHECK_REJECTED(
      message,
      rdc_graph_cache_get_node_names(
        invalid_cache, allocator, &outputs.names, &outputs.namespaces, NULL));
    CHECK_REJECTED(message, rdc_graph_cache_dump(invalid_cache, allocator, &outputs.text));
    CHECK_REJECTED(message, rdc_graph_cache_to_json(invalid_cache, allocator, &outputs.text));
    CHECK_REJECTED(message, rdc_graph_cache_to_dot(invalid_cache, allocator, &outputs.text));
    CHECK_REJECTED(message, rdc_graph_cache_diagnose(invalid_cache, allocator, &outputs.diagnosis));
    CHECK_REJECTED(message, rdc_graph_cache_get_generation(invalid_cache, &outputs.generation));
    CHECK_REJECTED(message, rdc_graph_cache_wait(invalid_cache, ZERO_TIMEOUT, &outputs.generation));
    CHECK_REJECTED(message, rdc_watch_init(&outputs.watch, invalid_cache));
  }
}

TEST(a_kind_must_be_publisher_or_subscription)
{
  const rdc_filter_t * filter = rdc_filter_raw();
  add_talker_and_listener();
  FOR_EACH_ROW(i, invalid_kinds) {
    const rmw_endpoint_type_t kind = invalid_kinds[i];
    CHECK_REJECTED(
      "kind", rdc_graph_cache_add_endpoint(cache, &ENDPOINT(kind, 1, 1, "a", "T"), EFFECT));
    CHECK_REJECTED("kind", rdc_graph_cache_remove_endpoint(cache, kind, GID(11), EFFECT));
    CHECK_REJECTED(
      "kind", rdc_graph_cache_count_endpoints(cache, kind, TOPIC, &outputs.item_count));
    CHECK_REJECTED("kind", get_endpoint_infos(cache, kind, TOPIC, &filter->types));
    CHECK_REJECTED("kind", query_node_topics(cache, kind, "talker", "/ns", filter));
    CHECK_REJECTED("kind", rdc_qos_choose_best_available(kind, &outputs.infos, &outputs.qos));
  }
}

TEST(discovery_calls_reject_each_null)
{
  const rdc_endpoint_t valid_endpoint = ENDPOINT(WRITER, 1, 1, "a", "T");
  rdc_endpoint_t invalid_endpoint;
#define CHECK_NULL_FIELD_REJECTED(field, null_value) \
  (invalid_endpoint = valid_endpoint, invalid_endpoint.field = null_value, \
  CHECK_REJECTED( \
    #field " is null", rdc_graph_cache_add_endpoint(cache, &invalid_endpoint, EFFECT)))
  add_talker_and_listener();
  CHECK_NULL_FIELD_REJECTED(gid, NULL);
  CHECK_NULL_FIELD_REJECTED(participant, NULL);
  CHECK_NULL_FIELD_REJECTED(topic, NULL_STRING);
  CHECK_NULL_FIELD_REJECTED(type_name, NULL_STRING);
  CHECK_NULL_FIELD_REJECTED(qos, NULL);
  CHECK_REJECTED("endpoint is null", rdc_graph_cache_add_endpoint(cache, NULL, EFFECT));
  CHECK_REJECTED("gid is null", rdc_graph_cache_remove_endpoint(cache, WRITER, NULL, EFFECT));
  CHECK_REJECTED(
    "participant is null", rdc_graph_cache_add_participant(cache, NULL, STR("/"), EFFECT));
  CHECK_REJECTED(
    "enclave is null", rdc_graph_cache_add_participant(cache, GID(1), STR(NULL), EFFECT));
  CHECK_REJECTED("participant is null", rdc_graph_cache_remove_participant(cache, NULL, EFFECT));
  CHECK_REJECTED("announcement is null", rdc_graph_cache_announce(cache, NULL, EFFECT));
  const rdc_announcement_t invalid_announcement = {*GID(1), NULL, 1};
  CHECK_REJECTED("nodes is null", rdc_graph_cache_announce(cache, &invalid_announcement, EFFECT));
}

TEST(an_announcement_with_one_invalid_node_is_rejected)
{
  const struct {const char * message; rdc_node_entities_t node;} rows[] = {
    {"node_name is null", {NULL_STRING, STR("/"), NULL, 0, NULL, 0}},
    {"node_namespace is null", {STR("b"), NULL_STRING, NULL, 0, NULL, 0}},
    {"reader_gids is null", {STR("b"), STR("/"), NULL, 1, NULL, 0}},
    {"writer_gids is null", {STR("b"), STR("/"), NULL, 0, NULL, 1}},
  };
  add_talker_and_listener();
  FOR_EACH_ROW(i, rows) {
    const rdc_node_entities_t nodes[] = {{STR("a"), STR("/"), NULL, 0, NULL, 0}, rows[i].node};
    const rdc_announcement_t announcement = {*GID(1), nodes, 2};
    CHECK_REJECTED(rows[i].message, rdc_graph_cache_announce(cache, &announcement, EFFECT));
  }
}

TEST(an_update_with_an_invalid_or_missing_field_is_rejected)
{
  const rdc_string_t name = STR("talker"), node_namespace = STR("/ns");
  const rmw_gid_t * gid = GID(50);
  const struct {const char * message; rdc_update_t update;} rows[] = {
    {"action", {0, RDC_ENTITY_NODE, name, node_namespace, gid, gid}},
    {"action", {RDC_REMOVE + 1, RDC_ENTITY_NODE, name, node_namespace, gid, gid}},
    {"entity", {RDC_ADD, 0, name, node_namespace, gid, gid}},
    {"entity", {RDC_ADD, RDC_ENTITY_SERVICE + 1, name, node_namespace, gid, gid}},
    {"node_name is null", {RDC_ADD, RDC_ENTITY_NODE, NULL_STRING, node_namespace, gid, gid}},
    {"node_namespace is null", {RDC_ADD, RDC_ENTITY_NODE, name, NULL_STRING, gid, gid}},
    {"writer is null", {RDC_ADD, RDC_ENTITY_PUBLISHER, name, node_namespace, NULL, gid}},
    {"reader is null", {RDC_ADD, RDC_ENTITY_SUBSCRIPTION, name, node_namespace, gid, NULL}},
    {"writer is null", {RDC_ADD, RDC_ENTITY_CLIENT, name, node_namespace, NULL, gid}},
    {"reader is null", {RDC_ADD, RDC_ENTITY_CLIENT, name, node_namespace, gid, NULL}},
    {"writer is null", {RDC_REMOVE, RDC_ENTITY_SERVICE, name, node_namespace, NULL, gid}},
    {"reader is null", {RDC_REMOVE, RDC_ENTITY_SERVICE, name, node_namespace, gid, NULL}},
  };
  const rdc_context_options_t options =
  {.struct_size = sizeof(options), .participant = GID(1), .publish = fail_on_publish};
  add_talker_and_listener();
  CHECK_OK(rdc_context_init_with_cache(&outputs.context, cache, &options));
  FOR_EACH_ROW(i, rows) {
    const rdc_update_t * invalid_update = &rows[i].update;
    CHECK_REJECTED(rows[i].message, rdc_graph_cache_update(cache, GID(1), invalid_update));
    CHECK_REJECTED(rows[i].message, rdc_context_update(&outputs.context, invalid_update));
  }
  const rdc_update_t * valid_update = &NODE_UPDATE(RDC_ADD, "a");
  CHECK_REJECTED("participant is null", rdc_graph_cache_update(cache, NULL, valid_update));
  CHECK_REJECTED("update is null", rdc_graph_cache_update(cache, GID(1), NULL));
  CHECK_REJECTED("update is null", rdc_context_update(&outputs.context, NULL));
}

TEST(null_data_of_size_zero_is_an_empty_string)
{
  const rdc_string_t empty_string = {NULL, 0};
  const rdc_filter_t * filter = rdc_filter_raw();
  rdc_endpoint_t endpoint = ENDPOINT(WRITER, 11, 1, "", "");
  endpoint.topic = endpoint.type_name = empty_string;
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &endpoint, NULL));
  CHECK_EQ(count_endpoints(WRITER, ""), 1);
  CHECK_OK(rdc_graph_cache_count_endpoints(cache, WRITER, empty_string, &outputs.item_count));
  CHECK_OK(get_endpoint_infos(cache, WRITER, empty_string, &filter->types));
  CHECK(outputs.item_count == 1 && outputs.infos.size == 1);

  const rdc_node_entities_t node = {STR("a"), empty_string, NULL, 0, NULL, 0};
  CHECK_OK(rdc_graph_cache_add_participant(cache, GID(1), empty_string, NULL));
  CHECK_OK(rdc_graph_cache_announce(cache, &(rdc_announcement_t){*GID(1), &node, 1}, NULL));
  CHECK_OK(query_node_topics(cache, WRITER, "a", "", filter));
  apply_update(1, (rdc_update_t){RDC_REMOVE, RDC_ENTITY_NODE, STR("a"), empty_string, NULL, NULL});
  CHECK_EQ(count_nodes(cache), 0);

  CHECK_OK(rdc_printable(empty_string, allocator, &outputs.text));
  CHECK_STREQ(take_text(), "");
  CHECK_OK(rdc_dds_topic_name(empty_string, allocator, &outputs.text));
  CHECK_STREQ(take_text(), "rt/");
  CHECK_OK(rdc_is_regular_ros_topic(empty_string, &outputs.is_match));
  CHECK(!outputs.is_match);
  enter_temporary_enclave();
  CHECK_OK(rdc_security_files_find(STR("."), empty_string, false, allocator, &outputs.files, NULL));
  CHECK_STREQ(outputs.files.files[0].uri.data, "./identity_ca.cert.pem");
}

TEST(queries_reject_each_null)
{
  const rdc_filter_t * filter = rdc_filter_raw();
  const rdc_demangler_t null_demangler = {0};
  const rdc_filter_t * const filters[] = {
    NULL, &(rdc_filter_t){null_demangler, filter->types},
    &(rdc_filter_t){filter->topics, null_demangler}};
  add_talker_and_listener();
  FOR_EACH_ROW(i, filters) {
    const char * message = filters[i] ? "demangler is null" : "filter is null";
    CHECK_REJECTED(
      message,
      rdc_graph_cache_get_names_and_types(cache, filters[i], allocator, &outputs.names_and_types));
    CHECK_REJECTED(message, query_node_topics(cache, WRITER, "talker", "/ns", filters[i]));
  }
  CHECK_REJECTED("demangler is null", get_endpoint_infos(cache, WRITER, TOPIC, NULL));
  CHECK_REJECTED("demangler is null", get_endpoint_infos(cache, WRITER, TOPIC, &null_demangler));
  CHECK_REJECTED("topic is null", get_endpoint_infos(cache, WRITER, NULL_STRING, &filter->types));
  CHECK_REJECTED(
    "topic is null",
    rdc_graph_cache_count_endpoints(cache, WRITER, NULL_STRING, &outputs.item_count));
  CHECK_REJECTED("count is null", rdc_graph_cache_count_endpoints(cache, WRITER, TOPIC, NULL));
  CHECK_REJECTED("count is null", rdc_graph_cache_count_nodes(cache, NULL));
  CHECK_REJECTED("node_name is null", query_node_topics(cache, WRITER, NULL, "/ns", filter));
  CHECK_REJECTED(
    "node_namespace is null",
    query_node_topics(cache, WRITER, "talker", NULL, filter));
  CHECK_REJECTED(
    "participant is null", rdc_graph_cache_get_announcement(cache, NULL, fail_on_publish, NULL));
  CHECK_REJECTED("receive is null", rdc_graph_cache_get_announcement(cache, GID(1), NULL, NULL));
  CHECK_REJECTED("buffer is null", rdc_buffer_append(NULL, STR("a")));
}

TEST(the_outputs_of_get_node_names_must_be_distinct_zeroed_arrays)
{
#define CHECK_ARRAYS_REJECTED(message, ...) \
  CHECK_REJECTED(message, rdc_graph_cache_get_node_names(cache, allocator, __VA_ARGS__))
  rcutils_string_array_t * array_a = &outputs.names, * array_b = &outputs.namespaces;
  rcutils_string_array_t * array_c = &outputs.enclaves;
  add_talker_and_listener();
  CHECK_ARRAYS_REJECTED("two outputs", array_a, array_a, NULL);
  CHECK_ARRAYS_REJECTED("two outputs", array_a, array_b, array_a);
  CHECK_ARRAYS_REJECTED("two outputs", array_a, array_b, array_b);
  CHECK_ARRAYS_REJECTED("node_namespaces is null", array_a, NULL, array_b);
  CHECK_OK(rcutils_string_array_init(array_c, 1, allocator));
  CHECK_ARRAYS_REJECTED("node_names is not", array_c, array_a, array_b);
  CHECK_ARRAYS_REJECTED("node_namespaces is not", array_a, array_c, array_b);
  CHECK_ARRAYS_REJECTED("enclaves is not", array_a, array_b, array_c);
}

// Asserts that `fini` zeroes the initialized `object`, is idempotent and rejects null.
#define CHECK_FINI(fini, object) \
  (CHECK(!IS_ZERO(object)), CHECK_OK(fini(&object)), CHECK(IS_ZERO(object)), \
  CHECK_OK(fini(&object)), CHECK(IS_ZERO(object)), CHECK_REJECTED("is null", fini(NULL)))

TEST(fini_zeroes_its_object_is_idempotent_and_rejects_null)
{
  rdc_graph_cache_t second_cache = {0};
  enter_temporary_enclave();
  add_endpoint(READER, 1, 1, "rt/a");
  init_options(&outputs.options, "/", ".");
  CHECK_OK(rdc_graph_cache_init(&second_cache));
  CHECK_OK(rdc_graph_cache_dump(cache, allocator, &outputs.text));
  CHECK_OK(rdc_graph_cache_diagnose(cache, allocator, &outputs.diagnosis));
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  CHECK_OK(rdc_security_files_find(STR("."), STR(""), false, allocator, &outputs.files, NULL));
  CHECK_OK(rdc_context_init(&outputs.context, RMW_IDENTIFIER, &outputs.options, STR(""), false));
  CHECK_REJECTED("cache is null", rdc_graph_cache_init(NULL));
  CHECK_REJECTED("not zero-initialised", rdc_graph_cache_init(cache));
  CHECK_REJECTED("watch is null", rdc_watch_init(NULL, cache));
  CHECK_REJECTED("not zero-initialised", rdc_watch_init(&outputs.watch, cache));
  CHECK_FINI(rdc_graph_cache_fini, second_cache);
  CHECK_FINI(rdc_text_fini, outputs.text);
  CHECK_FINI(rdc_diagnosis_fini, outputs.diagnosis);
  CHECK_FINI(rdc_watch_fini, outputs.watch);
  CHECK_FINI(rdc_security_files_fini, outputs.files);
  CHECK_FINI(rdc_context_fini, outputs.context);
}
