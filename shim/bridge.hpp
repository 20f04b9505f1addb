// Strings and errors between C++ and the C ABI.
#ifndef BRIDGE_HPP_
#define BRIDGE_HPP_

#include <memory>
#include <string>

#include "rmw_dds_common_rs.h"

namespace rmw_dds_common::detail
{

inline rdc_string_t borrow_string(const std::string & string)
{
  return {string.data(), string.size()};
}

/// Takes this thread's error message and resets the state: otherwise rcutils warns about
/// overwriting it when the RMW sets its own.
std::string take_error();

/// Throws std::bad_alloc or std::invalid_argument, unless `status` is RMW_RET_OK.
void throw_on_error(rmw_ret_t status);

/// Sets the error state for the null `argument_name`, and returns RMW_RET_INVALID_ARGUMENT.
rmw_ret_t reject_null_argument(const char * argument_name);

/// Calls an output's fini function at the end of the scope.
template<typename Output>
using FiniGuard = std::unique_ptr<Output, rmw_ret_t (*)(Output *)>;

/// Copies `text` into `string`. Returns RMW_RET_BAD_ALLOC instead of throwing.
rmw_ret_t assign_text(std::string & string, const rdc_text_t & text);

/// Calls a C function that outputs an rdc_text_t. On failure, `string` is unchanged.
template<typename Function, typename Argument>
rmw_ret_t call_into_string(std::string & string, Function function, Argument argument)
{
  const rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rdc_text_t text{};
  const FiniGuard<rdc_text_t> text_guard(&text, rdc_text_fini);
  const rmw_ret_t status = function(argument, &allocator, &text);
  return status == RMW_RET_OK ? assign_text(string, text) : status;
}

template<typename Function, typename Argument>
std::string make_string(Function function, Argument argument)
{
  std::string string;
  throw_on_error(call_into_string(string, function, argument));
  return string;
}

}  // namespace rmw_dds_common::detail

#endif  // BRIDGE_HPP_
