// A graph cache that is called through the C interface, with its built-in filters.

#ifndef C_GRAPH_HPP_
#define C_GRAPH_HPP_

#include <memory>
#include <string>
#include <vector>

#include "rmw_dds_common_rs.h"

#include "cpp_graph.hpp"

namespace bench
{

/// Has the same methods as CppGraph.
class CGraph : NonCopyable
{
public:
  /// A received message, and the views into it that the C interface takes.
  struct Announcement
  {
    rmw_gid_t participant_gid;
    std::unique_ptr<CppGraph::Announcement> message;
    std::vector<rdc_node_entities_t> nodes;
  };

  CGraph()
  {
    check_ok(rdc_graph_cache_init(&cache_));
    check_ok(rdc_graph_cache_set_on_change_callback(&cache_, [](void *) {}, nullptr));
  }
  ~CGraph() {check_ok(rdc_graph_cache_fini(&cache_));}

  static Announcement create_announcement(const Participant & participant)
  {
    static_assert(sizeof(rmw_dds_common::msg::Gid) == RMW_GID_STORAGE_SIZE);
    auto message =
      std::make_unique<CppGraph::Announcement>(CppGraph::create_announcement(participant));
    std::vector<rdc_node_entities_t> nodes;
    for (const auto & node : message->node_entities_info_seq) {
      const auto & readers = node.reader_gid_seq, & writers = node.writer_gid_seq;
      nodes.push_back(
        {to_view(node.node_name), to_view(node.node_namespace),
          reinterpret_cast<const uint8_t *>(readers.data()), readers.size(),
          reinterpret_cast<const uint8_t *>(writers.data()), writers.size()});
    }
    return {participant.gid, std::move(message), std::move(nodes)};
  }

  void add_participant(const rmw_gid_t & gid)
  {
    check_ok(rdc_graph_cache_add_participant(&cache_, &gid, rdc_str("/"), nullptr));
  }

  bool add_endpoint(const Endpoint & endpoint)
  {
    rdc_endpoint_t view{
      to_kind(endpoint.is_reader), &endpoint.gid, &endpoint.participant_gid,
      to_view(endpoint.topic), to_view(endpoint.type), &endpoint.qos, nullptr, nullptr};
#if HAS_TYPE_HASH
    view.type_hash = &endpoint.type_hash;
#endif
    rdc_effect_t effect;
    check_ok(rdc_graph_cache_add_endpoint(&cache_, &view, &effect));
    return effect.applied;
  }

  bool remove_endpoint(const Endpoint & endpoint)
  {
    rdc_effect_t effect;
    const rmw_endpoint_type_t kind = to_kind(endpoint.is_reader);
    check_ok(rdc_graph_cache_remove_endpoint(&cache_, kind, &endpoint.gid, &effect));
    return effect.applied;
  }

  void apply_announcement(const Announcement & announcement)
  {
    const rdc_announcement_t view{
      announcement.participant_gid, announcement.nodes.data(), announcement.nodes.size()};
    check_ok(rdc_graph_cache_announce(&cache_, &view, nullptr));
  }

  /// The C interface passes the resulting announcement by reference, so no message is copied.
  size_t update_writer(
    const rmw_gid_t & writer_gid, const rmw_gid_t & participant_gid, const Node & node,
    bool is_addition)
  {
    const rdc_action_t action = is_addition ? RDC_ADD : RDC_REMOVE;
    const rdc_update_t update{
      action, RDC_ENTITY_PUBLISHER, to_view(node.name), to_view(node.node_namespace), &writer_gid,
      {}};
    check_ok(rdc_graph_cache_update(&cache_, &participant_gid, &update));
    const auto store_count = [](void * output, const rdc_announcement_t * announcement) {
        *static_cast<size_t *>(output) = announcement->node_count;
        return RMW_RET_OK;
      };
    size_t node_count = 0;
    check_ok(rdc_graph_cache_get_announcement(&cache_, &participant_gid, store_count, &node_count));
    return node_count;
  }

  size_t count_endpoints(const std::string & topic, bool is_reader) const
  {
    size_t endpoint_count = 0;
    check_ok(rdc_graph_cache_count_endpoints(
      &cache_, to_kind(is_reader), to_view(topic), &endpoint_count));
    return endpoint_count;
  }

  size_t query_writers_info(const std::string & topic) const
  {
    EndpointInfos infos;
    check_ok(rdc_graph_cache_get_endpoints_info(
        &cache_, RMW_ENDPOINT_PUBLISHER, to_view(topic), &filter_->types, &allocator,
        &infos.value));
    return infos.size();
  }

  void list_topics(NamesAndTypes & topics) const
  {
    check_ok(rdc_graph_cache_get_names_and_types(&cache_, filter_, &allocator, &topics.value));
  }

  size_t query_published_topics(const Node & node) const
  {
    NamesAndTypes topics;
    check_ok(rdc_graph_cache_get_names_and_types_by_node(
        &cache_, RMW_ENDPOINT_PUBLISHER, to_view(node.name), to_view(node.node_namespace), filter_,
        &allocator, &topics.value));
    return topics.size();
  }

  size_t query_node_names() const
  {
    NodeNames nodes;
    check_ok(rdc_graph_cache_get_node_names(
        &cache_, &allocator, &nodes.names, &nodes.namespaces, nullptr));
    return nodes.size();
  }

private:
  static rdc_string_t to_view(const std::string & text) {return {text.data(), text.size()};}

  static rmw_endpoint_type_t to_kind(bool is_reader)
  {
    return is_reader ? RMW_ENDPOINT_SUBSCRIPTION : RMW_ENDPOINT_PUBLISHER;
  }

  const rdc_filter_t * filter_ = rdc_filter_topics();
  rdc_graph_cache_t cache_{};
};

}  // namespace bench

#endif  // C_GRAPH_HPP_
