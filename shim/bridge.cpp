#include "bridge.hpp"

#include <new>
#include <stdexcept>

#include "rmw/error_handling.h"

namespace rmw_dds_common::detail
{

std::string take_error()
{
  std::string message = rcutils_get_error_state()->message;
  rcutils_reset_error();
  return message;
}

void throw_on_error(rmw_ret_t status)
{
  if (status == RMW_RET_BAD_ALLOC) {
    rcutils_reset_error();
    throw std::bad_alloc();
  }
  if (status != RMW_RET_OK) {
    throw std::invalid_argument(take_error());
  }
}

rmw_ret_t reject_null_argument(const char * argument_name)
{
  RMW_SET_ERROR_MSG_WITH_FORMAT_STRING("%s is null", argument_name);
  return RMW_RET_INVALID_ARGUMENT;
}

rmw_ret_t assign_text(std::string & string, const rdc_text_t & text)
{
  try {
    string.assign(text.data, text.size);
    return RMW_RET_OK;
  } catch (const std::bad_alloc &) {
    RMW_SET_ERROR_MSG("failed to allocate memory for the result");
    return RMW_RET_BAD_ALLOC;
  }
}

}  // namespace rmw_dds_common::detail
