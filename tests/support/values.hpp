// Factory functions for test inputs.

#ifndef SUPPORT__VALUES_HPP_
#define SUPPORT__VALUES_HPP_

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "support/distro.hpp"

namespace support
{

using rmw_dds_common::Context;
using rmw_dds_common::GraphCache;
using Announcement = rmw_dds_common::msg::ParticipantEntitiesInfo;
using GidMessage = rmw_dds_common::msg::Gid;
using Node = rmw_dds_common::msg::NodeEntitiesInfo;
using Ids = std::vector<uint32_t>;

// Values of an `is_reader` parameter.
constexpr bool kWriter = false;
constexpr bool kReader = true;

/// GIDs sort as their ids do, and differ only in their last bytes.
inline rmw_gid_t make_gid(uint32_t id)
{
  rmw_gid_t result{};
  for (size_t index = 0; index < sizeof(id); ++index) {
    result.data[RMW_GID_STORAGE_SIZE - 1 - index] = static_cast<uint8_t>(id >> (8 * index));
  }
  return result;
}

inline uint32_t get_gid_id(const uint8_t * gid_data)
{
  uint32_t id = 0;
  for (size_t index = RMW_GID_STORAGE_SIZE - sizeof(id); index < RMW_GID_STORAGE_SIZE; ++index) {
    id = id << 8 | gid_data[index];
  }
  return id;
}

inline GidMessage to_gid_message(const rmw_gid_t & gid)
{
  GidMessage message;
  std::copy_n(gid.data, RMW_GID_STORAGE_SIZE, message.data.begin());
  return message;
}

inline GraphCache::GidSeq & get_gids(Node & node, bool is_reader)
{
  return is_reader ? node.reader_gid_seq : node.writer_gid_seq;
}

/// A node in the namespace "/".
inline Node make_node(
  const std::string & name, const Ids & writer_ids = {}, const Ids & reader_ids = {})
{
  Node result;
  result.node_name = name;
  result.node_namespace = "/";
  for (bool is_reader : {kWriter, kReader}) {
    for (uint32_t id : is_reader ? reader_ids : writer_ids) {
      get_gids(result, is_reader).push_back(to_gid_message(make_gid(id)));
    }
  }
  return result;
}

inline Announcement make_announcement(const rmw_gid_t & participant, std::vector<Node> nodes)
{
  Announcement result;
  result.gid = to_gid_message(participant);
  result.node_entities_info_seq = std::move(nodes);
  return result;
}

inline std::string demangle_identity(const std::string & name)
{
  return name;
}

}  // namespace support

#endif  // SUPPORT__VALUES_HPP_
