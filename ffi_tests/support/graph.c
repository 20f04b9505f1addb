#include "graph.h"

#include <stdarg.h>
#include <stdio.h>

void add_participant(int participant)
{
  CHECK_OK(
    rdc_graph_cache_add_participant(cache, GID(participant), STR("/enclave"), &outputs.effect));
}

void remove_participant(int participant)
{
  CHECK_OK(rdc_graph_cache_remove_participant(cache, GID(participant), &outputs.effect));
}

static size_t pack_gids(const int ids[4], uint8_t * gids)
{
  size_t gid_count = 0;
  for (; gid_count < 4 && ids[gid_count] != 0; ++gid_count) {
    memcpy(
      gids + gid_count * RMW_GID_STORAGE_SIZE, GID(ids[gid_count])->data, RMW_GID_STORAGE_SIZE);
  }
  return gid_count;
}

void announce_participant(int participant, const node_t * nodes, size_t node_count)
{
  rdc_node_entities_t entities[4];
  uint8_t readers[4][4 * RMW_GID_STORAGE_SIZE], writers[4][4 * RMW_GID_STORAGE_SIZE];
  CHECK(node_count <= ARRAY_LENGTH(entities));
  for (size_t i = 0; i < node_count; ++i) {
    entities[i] = (rdc_node_entities_t){
      STR(nodes[i].name), STR("/ns"),
      readers[i], pack_gids(nodes[i].readers, readers[i]),
      writers[i], pack_gids(nodes[i].writers, writers[i])};
  }
  const rdc_announcement_t announcement =
  {*GID(participant), node_count ? entities : NULL, node_count};
  CHECK_OK(rdc_graph_cache_announce(cache, &announcement, &outputs.effect));
}

void add_endpoint(rmw_endpoint_type_t kind, int gid, int participant, const char * topic)
{
  const char * type = strncmp(topic, "rq/", 3) == 0 ? REQUEST_TYPE :
    strncmp(topic, "rr/", 3) == 0 ? RESPONSE_TYPE : STRING_TYPE;
  const rdc_endpoint_t endpoint = ENDPOINT(kind, gid, participant, topic, type);
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &endpoint, &outputs.effect));
}

void remove_endpoint(rmw_endpoint_type_t kind, int gid)
{
  CHECK_OK(rdc_graph_cache_remove_endpoint(cache, kind, GID(gid), &outputs.effect));
}

void apply_update(int participant, rdc_update_t update)
{
  CHECK_OK(rdc_graph_cache_update(cache, GID(participant), &update));
}

void init_default_context(rdc_context_t * context)
{
  if (!outputs.options.implementation_identifier) {
    init_options(&outputs.options, "/", NULL);
  }
  CHECK_OK(rdc_context_init(context, RMW_IDENTIFIER, &outputs.options, STR(""), false));
}

rmw_ret_t fail_on_publish(void * state, const rdc_announcement_t * announcement)
{
  (void)state, (void)announcement;
  CHECK(false);
  return RMW_RET_ERROR;
}

void add_talker_and_listener(void)
{
  add_participant(2);
  add_participant(1);
  ANNOUNCE(1, {"talker", {11, 13, 14}, {12}});
  ANNOUNCE(2, {"listener", {22}, {21, 23}});
  add_endpoint(WRITER, 11, 1, "rt/chatter");
  add_endpoint(READER, 12, 1, "rq/resetRequest");
  add_endpoint(WRITER, 13, 1, "rr/resetReply");
  add_endpoint(WRITER, 14, 1, "plain");
  add_endpoint(READER, 21, 2, "rt/chatter");
  add_endpoint(WRITER, 22, 2, "rq/resetRequest");
  add_endpoint(READER, 23, 2, "rr/resetReply");
}

static char text_buffer[4096];

void clear_text(void)
{
  text_buffer[0] = '\0';
}

const char * append_text(const char * format, ...)
{
  const size_t length = strlen(text_buffer);
  va_list arguments;
  va_start(arguments, format);
  const int added_length = vsnprintf(
    text_buffer + length, sizeof(text_buffer) - length, format, arguments);
  va_end(arguments);
  CHECK(added_length >= 0 && length + added_length < sizeof(text_buffer));
  return text_buffer;
}

int get_gid_id(const uint8_t * gid)
{
  return gid[0] << 8 | gid[RMW_GID_STORAGE_SIZE - 1];
}

static void append_node(const rdc_node_entities_t * node)
{
  CHECK(is_string_equal(node->node_namespace, "/ns"));
  append_text("%.*s", (int)node->node_name.size, node->node_name.data);
  for (size_t i = 0; i < node->writer_count; ++i) {
    append_text(" w%d", get_gid_id(node->writer_gids + i * RMW_GID_STORAGE_SIZE));
  }
  for (size_t i = 0; i < node->reader_count; ++i) {
    append_text(" r%d", get_gid_id(node->reader_gids + i * RMW_GID_STORAGE_SIZE));
  }
  append_text(";");
}

const char * append_announcement(const rdc_announcement_t * announcement)
{
  for (size_t i = 0; i < announcement->node_count; ++i) {
    append_node(&announcement->nodes[i]);
  }
  return text_buffer;
}

const char * take_names_and_types(void)
{
  clear_text();
  for (size_t i = 0; i < outputs.names_and_types.names.size; ++i) {
    append_text("%s", outputs.names_and_types.names.data[i]);
    for (size_t j = 0; j < outputs.names_and_types.types[i].size; ++j) {
      append_text("%c%s", j == 0 ? '=' : ',', outputs.names_and_types.types[i].data[j]);
    }
    append_text(";");
  }
  CHECK_OK(rmw_names_and_types_fini(&outputs.names_and_types));
  return text_buffer;
}

const char * format_topics(const rdc_filter_t * filter)
{
  CHECK_OK(rdc_graph_cache_get_names_and_types(cache, filter, allocator, &outputs.names_and_types));
  return take_names_and_types();
}

const char * format_node_topics(
  const char * node, rmw_endpoint_type_t kind, const rdc_filter_t * filter)
{
  CHECK_OK(
    rdc_graph_cache_get_names_and_types_by_node(
      cache, kind, STR(node), STR("/ns"), filter, allocator, &outputs.names_and_types));
  return take_names_and_types();
}

const char * format_nodes(void)
{
  rcutils_string_array_t names = {0}, namespaces = {0};
  CHECK_OK(rdc_graph_cache_get_node_names(cache, allocator, &names, &namespaces, NULL));
  CHECK_EQ(names.size, count_nodes(cache));
  clear_text();
  for (size_t i = 0; i < names.size; ++i) {
    CHECK_STREQ(namespaces.data[i], "/ns");
    append_text("%s;", names.data[i]);
  }
  CHECK_OK(rcutils_string_array_fini(&names));
  CHECK_OK(rcutils_string_array_fini(&namespaces));
  return text_buffer;
}

const char * format_endpoints(rmw_endpoint_type_t kind, const char * topic)
{
  rmw_topic_endpoint_info_array_t infos = {0};
  rcutils_allocator_t allocator_copy = *allocator;
  const rdc_demangler_t * type_demangler = &rdc_filter_raw()->types;
  CHECK_OK(
    rdc_graph_cache_get_endpoints_info(cache, kind, STR(topic), type_demangler, allocator, &infos));
  CHECK_EQ(infos.size, count_endpoints(kind, topic));
  clear_text();
  for (size_t i = 0; i < infos.size; ++i) {
    const rmw_topic_endpoint_info_t * info = &infos.info_array[i];
    CHECK_EQ(info->endpoint_type, kind);
    append_text("%d=%s/%s;", get_gid_id(info->endpoint_gid), info->node_namespace, info->node_name);
  }
  CHECK_OK(rmw_topic_endpoint_info_array_fini(&infos, &allocator_copy));
  return text_buffer;
}

size_t count_endpoints(rmw_endpoint_type_t kind, const char * topic)
{
  size_t endpoint_count = SIZE_MAX;
  CHECK_OK(rdc_graph_cache_count_endpoints(cache, kind, STR(topic), &endpoint_count));
  return endpoint_count;
}

size_t count_nodes(const rdc_graph_cache_t * graph)
{
  size_t node_count = SIZE_MAX;
  CHECK_OK(rdc_graph_cache_count_nodes(graph, &node_count));
  return node_count;
}
