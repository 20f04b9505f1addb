// Conversions between a ParticipantEntitiesInfo message and the C ABI's announcements.
#ifndef MESSAGE_HPP_
#define MESSAGE_HPP_

#include "rmw_dds_common/msg/participant_entities_info.hpp"
#include "rmw_dds_common_rs.h"

namespace rmw_dds_common::detail
{

/// Applies a peer's announcement to `graph`, without copying its names or GIDs.
rmw_ret_t apply_announcement(
  const rdc_graph_cache_t * graph, const msg::ParticipantEntitiesInfo & message,
  rdc_effect_t * effect);

/// Copies `announcement` into `message`, reusing its allocations.
void assign_message(
  msg::ParticipantEntitiesInfo & message, const rdc_announcement_t & announcement);

}  // namespace rmw_dds_common::detail

#endif  // MESSAGE_HPP_
