#include "message.hpp"

#include <cstring>
#include <type_traits>
#include <vector>

#include "bridge.hpp"

namespace rmw_dds_common::detail
{
namespace
{

static_assert(
  sizeof(msg::Gid) == RMW_GID_STORAGE_SIZE && alignof(msg::Gid) == 1 &&
  std::is_trivially_copyable_v<msg::Gid>, "a sequence of Gid messages must be contiguous GIDs");

using GidSequence = msg::NodeEntitiesInfo::_writer_gid_seq_type;

const uint8_t * as_bytes(const GidSequence & gids)
{
  return reinterpret_cast<const uint8_t *>(gids.data());
}

void assign_gids(GidSequence & gids, const uint8_t * bytes, size_t gid_count)
{
  const auto * first_gid = reinterpret_cast<const msg::Gid *>(bytes);
  gids.assign(first_gid, first_gid + gid_count);
}

}  // namespace

rmw_ret_t apply_announcement(
  const rdc_graph_cache_t * graph, const msg::ParticipantEntitiesInfo & message,
  rdc_effect_t * effect)
{
  std::vector<rdc_node_entities_t> nodes;
  nodes.reserve(message.node_entities_info_seq.size());
  for (const auto & node : message.node_entities_info_seq) {
    nodes.push_back(
      {borrow_string(node.node_name), borrow_string(node.node_namespace),
        as_bytes(node.reader_gid_seq), node.reader_gid_seq.size(),
        as_bytes(node.writer_gid_seq), node.writer_gid_seq.size()});
  }
  rdc_announcement_t announcement{{}, nodes.data(), nodes.size()};
  std::memcpy(announcement.participant.data, message.gid.data.data(), RMW_GID_STORAGE_SIZE);
  return rdc_graph_cache_announce(graph, &announcement, effect);
}

void assign_message(msg::ParticipantEntitiesInfo & message, const rdc_announcement_t & announcement)
{
  std::memcpy(message.gid.data.data(), announcement.participant.data, RMW_GID_STORAGE_SIZE);
  auto & nodes = message.node_entities_info_seq;
  nodes.resize(announcement.node_count);
  for (size_t index = 0; index < nodes.size(); ++index) {
    const rdc_node_entities_t & source = announcement.nodes[index];
    nodes[index].node_namespace.assign(source.node_namespace.data, source.node_namespace.size);
    nodes[index].node_name.assign(source.node_name.data, source.node_name.size);
    assign_gids(nodes[index].reader_gid_seq, source.reader_gids, source.reader_count);
    assign_gids(nodes[index].writer_gid_seq, source.writer_gids, source.writer_count);
  }
}

}  // namespace rmw_dds_common::detail
