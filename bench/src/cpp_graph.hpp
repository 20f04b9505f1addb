// A graph cache that is called through the C++ interface, as an RMW calls it.

#ifndef CPP_GRAPH_HPP_
#define CPP_GRAPH_HPP_

#include <string>

#include "rmw_dds_common/gid_utils.hpp"
#include "rmw_dds_common/graph_cache.hpp"

#include "query_results.hpp"
#include "scenario.hpp"

namespace bench
{

/// Converts "rt/scan" to "/scan". Returns an empty string, which a listing omits, for other names.
inline std::string demangle_topic(const std::string & name)
{
  return name.compare(0, 3, "rt/") == 0 ? name.substr(2) : std::string();
}

/// Converts "std_msgs::msg::dds_::String_" to "std_msgs/msg/String".
inline std::string demangle_type(const std::string & name)
{
  const size_t scope_size = name.find("dds_::");
  std::string scope = name.substr(0, scope_size);
  for (size_t index = 0; (index = scope.find("::", index)) != std::string::npos; ) {
    scope.replace(index, 2, "/");
  }
  const size_t name_offset = scope_size + sizeof("dds_::") - 1;
  return scope + name.substr(name_offset, name.size() - name_offset - 1);
}

/// Each query frees its result, and returns the size of that result.
class CppGraph
{
public:
  using Announcement = rmw_dds_common::msg::ParticipantEntitiesInfo;

  CppGraph() {cache_.set_on_change_callback([] {});}

  static Announcement create_announcement(const Participant & participant)
  {
    Announcement message;
    rmw_dds_common::convert_gid_to_msg(&participant.gid, &message.gid);
    for (const Node & node : participant.nodes) {
      auto & entities = message.node_entities_info_seq.emplace_back();
      entities.node_name = node.name;
      entities.node_namespace = node.node_namespace;
      for (const Endpoint & endpoint : node.endpoints) {
        auto & gids = endpoint.is_reader ? entities.reader_gid_seq : entities.writer_gid_seq;
        rmw_dds_common::convert_gid_to_msg(&endpoint.gid, &gids.emplace_back());
      }
    }
    return message;
  }

  void add_participant(const rmw_gid_t & gid) {cache_.add_participant(gid, "/");}

  bool add_endpoint(const Endpoint & endpoint)
  {
    return cache_.add_entity(
      endpoint.gid, endpoint.topic, endpoint.type,
#if HAS_TYPE_HASH
      endpoint.type_hash,
#endif
      endpoint.participant_gid, endpoint.qos, endpoint.is_reader);
  }

  bool remove_endpoint(const Endpoint & endpoint)
  {
    return cache_.remove_entity(endpoint.gid, endpoint.is_reader);
  }

  void apply_announcement(const Announcement & message)
  {
    cache_.update_participant_entities(message);
  }

  /// Associates or dissociates `writer_gid`. Returns the node count of the resulting message.
  size_t update_writer(
    const rmw_gid_t & writer_gid, const rmw_gid_t & participant_gid, const Node & node,
    bool is_addition)
  {
    const Announcement message = is_addition ?
      cache_.associate_writer(writer_gid, participant_gid, node.name, node.node_namespace) :
      cache_.dissociate_writer(writer_gid, participant_gid, node.name, node.node_namespace);
    return message.node_entities_info_seq.size();
  }

  size_t count_endpoints(const std::string & topic, bool is_reader) const
  {
    size_t endpoint_count = 0;
    check_ok(is_reader ? cache_.get_reader_count(topic, &endpoint_count) :
      cache_.get_writer_count(topic, &endpoint_count));
    return endpoint_count;
  }

  size_t query_writers_info(const std::string & topic) const
  {
    EndpointInfos infos;
    check_ok(cache_.get_writers_info_by_topic(topic, demangle_type, &allocator, &infos.value));
    return infos.size();
  }

  void list_topics(NamesAndTypes & topics) const
  {
    check_ok(cache_.get_names_and_types(demangle_topic, demangle_type, &allocator, &topics.value));
  }

  size_t query_published_topics(const Node & node) const
  {
    NamesAndTypes topics;
    check_ok(cache_.get_writer_names_and_types_by_node(
        node.name, node.node_namespace, demangle_topic, demangle_type, &allocator, &topics.value));
    return topics.size();
  }

  size_t query_node_names() const
  {
    NodeNames nodes;
    check_ok(cache_.get_node_names(&nodes.names, &nodes.namespaces, nullptr, &allocator));
    return nodes.size();
  }

private:
  rmw_dds_common::GraphCache cache_;
};

}  // namespace bench

#endif  // CPP_GRAPH_HPP_
