// Client and server info by service, which rmw has from Lyrical on.
#include "support/graph.h"

static rmw_topic_endpoint_info_array_t reader_infos, writer_infos;

static rmw_ret_t pair_endpoints(rmw_endpoint_type_t kind)
{
  return rdc_graph_cache_get_service_endpoints_info(
    cache, kind, &reader_infos, &writer_infos, allocator, &outputs.services);
}

static void query_service(
  rmw_endpoint_type_t kind, const char * reader_topic, const char * writer_topic)
{
  const rdc_demangler_t * type_demangler = &rdc_filter_services()->types;
  rcutils_allocator_t allocator_copy = *allocator;
  free_outputs();
  CHECK_OK(
    rdc_graph_cache_get_endpoints_info(cache, READER, STR(reader_topic), type_demangler, allocator,
      &reader_infos));
  CHECK_OK(
    rdc_graph_cache_get_endpoints_info(cache, WRITER, STR(writer_topic), type_demangler, allocator,
      &writer_infos));
  CHECK_OK(pair_endpoints(kind));
  CHECK_OK(rmw_topic_endpoint_info_array_fini(&reader_infos, &allocator_copy));
  CHECK_OK(rmw_topic_endpoint_info_array_fini(&writer_infos, &allocator_copy));
}

// Formats each of `outputs.services` as "<node> <reader> <writer> <first byte of the hash>;".
static const char * format_services(rmw_endpoint_type_t kind)
{
  clear_text();
  for (size_t i = 0; i < outputs.services.size; ++i) {
    const rmw_service_endpoint_info_t * info = &outputs.services.info_array[i];
    CHECK(info->endpoint_type == kind && info->endpoint_count == 2);
    CHECK(is_qos_equal(&info->qos_profiles[0], &rmw_qos_profile_default));
    CHECK_STREQ(info->service_type, "std_srvs/srv/Empty");
    append_text(
      "%s/%s %d", info->node_namespace, info->node_name, get_gid_id(info->endpoint_gids[0]));
    append_text(" %d %d;", get_gid_id(info->endpoint_gids[1]), info->service_type_hash.value[0]);
  }
  return append_text("%s", "");
}

TEST(server_info_has_the_reader_the_writer_and_the_service_hash)
{
  rdc_endpoint_t reader = ENDPOINT(READER, 12, 1, "rq/resetRequest", REQUEST_TYPE);
  reader.service_type_hash = HASH(7);
  query_service(RMW_ENDPOINT_SERVER, "rq/resetRequest", "rr/resetReply");
  CHECK_STREQ(format_services(RMW_ENDPOINT_SERVER), "");
  CHECK_OK(rdc_graph_cache_add_endpoint(cache, &reader, NULL));
  add_talker_and_listener();
  query_service(RMW_ENDPOINT_SERVER, "rq/resetRequest", "rr/resetReply");
  CHECK_STREQ(format_services(RMW_ENDPOINT_SERVER), "/ns/talker 12 13 7;");
}

TEST(a_client_without_a_discovered_writer_has_a_zero_writer_gid)
{
  add_talker_and_listener();
  remove_endpoint(WRITER, 22);
  query_service(RMW_ENDPOINT_CLIENT, "rr/resetReply", "rq/resetRequest");
  CHECK_STREQ(format_services(RMW_ENDPOINT_CLIENT), "/ns/listener 23 0 0;");
}

TEST(each_null_and_a_topic_endpoint_kind_are_rejected)
{
#define GET_CLIENTS(graph, reader_infos, writer_infos) \
  rdc_graph_cache_get_service_endpoints_info( \
    graph, RMW_ENDPOINT_CLIENT, reader_infos, writer_infos, allocator, &outputs.services)
  const rmw_topic_endpoint_info_array_t invalid_infos = {1, &(rmw_topic_endpoint_info_t){0}};
  CHECK_REJECTED("kind", pair_endpoints(WRITER));
  CHECK_REJECTED("cache is null", GET_CLIENTS(NULL, &reader_infos, &writer_infos));
  CHECK_REJECTED("readers_info is null", GET_CLIENTS(cache, NULL, &writer_infos));
  CHECK_REJECTED("writers_info is null", GET_CLIENTS(cache, &reader_infos, NULL));
  CHECK_REJECTED("node_name is null", GET_CLIENTS(cache, &invalid_infos, &writer_infos));
  CHECK_REJECTED("node_name is null", GET_CLIENTS(cache, &reader_infos, &invalid_infos));
}
