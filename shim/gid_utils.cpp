#include "rmw_dds_common/gid_utils.hpp"

#include <cstring>
#include <ostream>

#include "rcutils/logging_macros.h"
#include "rmw_dds_common_rs.h"

namespace rmw_dds_common
{
namespace
{

int compare_gids(const rmw_gid_t & left, const rmw_gid_t & right)
{
  int order = 0;
  rdc_gid_compare(&left, &right, &order);
  return order;
}

template<typename Source, typename Destination>
void copy_gid_data(const Source * source, Destination * destination)
{
  static_assert(sizeof(source->data) == sizeof(destination->data));
  if (source == nullptr || destination == nullptr) {
    RCUTILS_LOG_ERROR_NAMED("rmw_dds_common", "cannot convert a GID: an argument is null");
    return;
  }
  std::memcpy(&destination->data, &source->data, sizeof(destination->data));
}

}  // namespace

bool Compare_rmw_gid_t::operator()(const rmw_gid_t & lhs, const rmw_gid_t & rhs) const
{
  return compare_gids(lhs, rhs) < 0;
}

bool operator==(const rmw_gid_t & lhs, const rmw_gid_t & rhs)
{
  return compare_gids(lhs, rhs) == 0;
}

std::ostream & operator<<(std::ostream & ostream, const rmw_gid_t & gid)
{
  // As numbers, so that the stream's case, base prefix and width apply as they do in stock.
  const char * separator = "";
  for (const int byte : gid.data) {
    ostream.write(separator, *separator != '\0') << std::hex << byte;
    separator = ".";
  }
  return ostream << std::dec;
}

void convert_gid_to_msg(const rmw_gid_t * gid, msg::Gid * message) {copy_gid_data(gid, message);}

void convert_msg_to_gid(const msg::Gid * message, rmw_gid_t * gid) {copy_gid_data(message, gid);}

}  // namespace rmw_dds_common
