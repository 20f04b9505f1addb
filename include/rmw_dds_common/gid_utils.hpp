#ifndef RMW_DDS_COMMON__GID_UTILS_HPP_
#define RMW_DDS_COMMON__GID_UTILS_HPP_

#include <iosfwd>

#include "rmw/types.h"
#include "rmw_dds_common/msg/gid.hpp"
#include "rmw_dds_common/visibility_control.h"

namespace rmw_dds_common
{

/// Orders GIDs by their data, for use as keys.
struct RMW_DDS_COMMON_PUBLIC_TYPE Compare_rmw_gid_t
{
  RMW_DDS_COMMON_PUBLIC bool operator()(const rmw_gid_t & lhs, const rmw_gid_t & rhs) const;
};

/// Whether two GIDs have the same data. Their identifiers are ignored.
RMW_DDS_COMMON_PUBLIC bool operator==(const rmw_gid_t & lhs, const rmw_gid_t & rhs);

/// Prints dotted hexadecimal bytes, and leaves the stream in decimal.
RMW_DDS_COMMON_PUBLIC std::ostream & operator<<(std::ostream & ostream, const rmw_gid_t & gid);

/// Copies a GID's data into a message, or back. A null argument is logged, and nothing is copied.
RMW_DDS_COMMON_PUBLIC void convert_gid_to_msg(const rmw_gid_t * gid, msg::Gid * msg_gid);
RMW_DDS_COMMON_PUBLIC void convert_msg_to_gid(const msg::Gid * msg_gid, rmw_gid_t * gid);

}  // namespace rmw_dds_common

#endif  // RMW_DDS_COMMON__GID_UTILS_HPP_
