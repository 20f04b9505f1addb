#include "rmw_dds_common/time_utils.hpp"

#include "rmw_dds_common_rs.h"

namespace rmw_dds_common
{

rmw_time_t clamp_rmw_time_to_dds_time(const rmw_time_t & time) {return rdc_clamp_time_to_dds(time);}

}  // namespace rmw_dds_common
