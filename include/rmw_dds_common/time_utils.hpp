#ifndef RMW_DDS_COMMON__TIME_UTILS_HPP_
#define RMW_DDS_COMMON__TIME_UTILS_HPP_

#include "rmw/types.h"
#include "rmw_dds_common/visibility_control.h"

namespace rmw_dds_common
{

/// The nearest duration that DDS can represent: `sec` <= INT32_MAX, and `nsec` < 10^9.
RMW_DDS_COMMON_PUBLIC rmw_time_t clamp_rmw_time_to_dds_time(const rmw_time_t & time);

}  // namespace rmw_dds_common

#endif  // RMW_DDS_COMMON__TIME_UTILS_HPP_
