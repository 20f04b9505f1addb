// Connext's calls to Context and GraphCache.
#include <cstring>

#include "participant.hpp"
#include "rmw/error_handling.h"

namespace
{

using rmw_dds_common::GraphCache;

rcutils_allocator_t allocator = rcutils_get_default_allocator();

// Connext's demanglers are plain functions.
std::string copy_name(const std::string & name) {return name;}

template<char prefix_letter>
std::string demangle_by_prefix(const std::string & name)
{
  return name.size() > 2 && name[1] == prefix_letter ? name.substr(2) : "";
}

/// Calls `query` with `arguments`, and returns "name=type;" for each entry of its result.
template<typename Query, typename ... Arguments>
std::string list_topics(const GraphCache & cache, Query query, Arguments... arguments)
{
  rmw_names_and_types_t result = rmw_get_zero_initialized_names_and_types();
  if ((cache.*query)(arguments ..., copy_name, &allocator, &result) ==
    RMW_RET_NODE_NAME_NON_EXISTENT)
  {
    return "no such node";
  }
  std::string text;
  for (size_t i = 0; i < result.names.size; ++i) {
    text += std::string(result.names.data[i]) + "=" + result.types[i].data[0] + ";";
  }
  CHECK(rmw_names_and_types_fini(&result) == RMW_RET_OK);
  return text;
}

std::string list_driver_topics(const GraphCache & cache, bool is_reader)
{
  const auto query = is_reader ? &GraphCache::get_reader_names_and_types_by_node :
    &GraphCache::get_writer_names_and_types_by_node;
  return list_topics(cache, query, "driver", "/robot", copy_name);
}

std::string list_nodes(const GraphCache & cache, bool include_enclaves)
{
  auto names = rcutils_get_zero_initialized_string_array(), namespaces = names, enclaves = names;
  CHECK(
    cache.get_node_names(&names, &namespaces, include_enclaves ? &enclaves : nullptr, &allocator) ==
    RMW_RET_OK);
  std::string text;
  for (size_t i = 0; i < names.size; ++i) {
    text += std::string(namespaces.data[i]) + "/" + names.data[i];
    text += include_enclaves ? std::string(" in ") + enclaves.data[i] + ";" : ";";
  }
  for (auto * array : {&names, &namespaces, &enclaves}) {
    CHECK(rcutils_string_array_fini(array) == RCUTILS_RET_OK);
  }
  return text;
}

/// Returns the node name of the only reader or writer of `topic`.
std::string get_endpoint_node(const GraphCache & cache, bool is_reader, const char * topic)
{
  size_t endpoint_count = 0;
  CHECK(
    (is_reader ? cache.get_reader_count(topic, &endpoint_count) :
      cache.get_writer_count(topic, &endpoint_count)) == RMW_RET_OK);
  auto info = rmw_get_zero_initialized_topic_endpoint_info_array();
  CHECK(
    (is_reader ? cache.get_readers_info_by_topic(topic, copy_name, &allocator, &info) :
    cache.get_writers_info_by_topic(topic, copy_name, &allocator, &info)) == RMW_RET_OK);
  CHECK(endpoint_count == 1 && info.size == 1);
  const std::string node_name = info.info_array[0].node_name;
  CHECK(rmw_topic_endpoint_info_array_fini(&info, &allocator) == RMW_RET_OK);
  return node_name;
}

const struct
{
  Entity kind;
  uint8_t writer_id, reader_id;
  const char * writer_topic, * reader_topic;
} kEntities[] = {
  {Entity::Publisher, 10, 0, "rt/scan", nullptr},
  {Entity::Subscription, 0, 11, nullptr, "rt/goal"},
  {Entity::Client, 12, 13, "rq/plan", "rr/plan"},
  {Entity::Service, 14, 15, "rr/stop", "rq/stop"},
};

void check_peer_observes_additions_and_removals()
{
  Participant driver(1, "driver"), viewer(2, "viewer");
  GraphCache & cache = viewer.cache;
  cache.add_participant(make_gid(1), "/remote");
  CHECK(driver.update_entity(true, Entity::Node) == RMW_RET_OK);
  CHECK(viewer.update_entity(true, Entity::Node) == RMW_RET_OK);
  for (const auto & entity : kEntities) {
    CHECK(!entity.writer_id ||
      viewer.discover_endpoint(false, entity.writer_id, entity.writer_topic));
    CHECK(!entity.reader_id ||
      viewer.discover_endpoint(true, entity.reader_id, entity.reader_topic));
    CHECK(
      driver.update_entity(true, entity.kind, entity.writer_id, entity.reader_id) == RMW_RET_OK);
  }
  // Connext treats false as an error.
  CHECK(!viewer.discover_endpoint(false, 10, "rt/scan"));
  CHECK(driver.announcements.size() == 5);
  CHECK(memcmp(&driver.announcements[4].gid.data, make_gid(1).data, RMW_GID_STORAGE_SIZE) == 0);

  const int previous_change_count = viewer.change_count;
  viewer.receive_announcement(driver);
  CHECK(viewer.change_count > previous_change_count);
  CHECK(list_nodes(cache, false) == "/robot/driver;/robot/viewer;");
  CHECK(list_nodes(cache, true) == "/robot/driver in /remote;/robot/viewer in /enclave_of_viewer;");
  const auto topics_query = &GraphCache::get_names_and_types;
  CHECK(list_topics(cache, topics_query, demangle_by_prefix<'t'>) == "/goal=T;/scan=T;");
  CHECK(list_topics(cache, topics_query, demangle_by_prefix<'q'>) == "/plan=T;/stop=T;");
  CHECK(list_driver_topics(cache, false) == "rq/plan=T;rr/stop=T;rt/scan=T;");
  CHECK(list_driver_topics(cache, true) == "rq/stop=T;rr/plan=T;rt/goal=T;");
  CHECK(get_endpoint_node(cache, false, "rt/scan") == "driver");
  CHECK(get_endpoint_node(cache, true, "rt/goal") == "driver");

  for (const auto & entity : kEntities) {
    CHECK(
      driver.update_entity(false, entity.kind, entity.writer_id, entity.reader_id) == RMW_RET_OK);
  }
  viewer.receive_announcement(driver);
  CHECK(list_driver_topics(cache, false) + list_driver_topics(cache, true) == "");
  for (const auto & entity : kEntities) {
    CHECK(!entity.writer_id || cache.remove_entity(make_gid(entity.writer_id), false));
    CHECK(!entity.reader_id || cache.remove_entity(make_gid(entity.reader_id), true));
  }
  CHECK(!cache.remove_entity(make_gid(10), false));
  CHECK(list_topics(cache, topics_query, copy_name) == "");

  CHECK(cache.remove_participant(make_gid(1)));
  CHECK(list_driver_topics(cache, true) == "no such node");
  CHECK(driver.update_entity(false, Entity::Node) == RMW_RET_OK);
  CHECK(driver.announcements.back().node_entities_info_seq.empty());
}

void check_failed_publish_rolls_back_addition()
{
  Participant driver(1, "driver");
  driver.should_publish_fail = true;
  CHECK(driver.update_entity(true, Entity::Node) == RMW_RET_ERROR);
  rmw_reset_error();
  CHECK(list_nodes(driver.cache, false) == "");

  driver.should_publish_fail = false;
  CHECK(driver.update_entity(true, Entity::Node) == RMW_RET_OK);
  driver.should_publish_fail = true;
  for (const auto & entity : kEntities) {
    CHECK(
      driver.update_entity(true, entity.kind, entity.writer_id, entity.reader_id) == RMW_RET_ERROR);
    rmw_reset_error();
  }
  driver.should_publish_fail = false;
  CHECK(driver.update_entity(true, Entity::Publisher, 20) == RMW_RET_OK);
  const auto & node = driver.announcements.back().node_entities_info_seq.at(0);
  CHECK(node.writer_gid_seq.size() == 1 && node.reader_gid_seq.empty());
}

}  // namespace

void check_graph()
{
  check_peer_observes_additions_and_removals();
  check_failed_publish_rolls_back_addition();
}
