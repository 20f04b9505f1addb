// Owners of the rmw structs that queries fill, and checks of return codes and results.

#ifndef QUERY_RESULTS_HPP_
#define QUERY_RESULTS_HPP_

#include <stdexcept>
#include <string>

#include "rcutils/allocator.h"
#include "rcutils/error_handling.h"
#include "rmw/names_and_types.h"
#include "rmw/topic_endpoint_info_array.h"

namespace bench
{

inline rcutils_allocator_t allocator = rcutils_get_default_allocator();

inline void check_ok(int return_code)
{
  if (return_code != RMW_RET_OK) {
    throw std::runtime_error(rcutils_get_error_string().str);
  }
}

inline void check_result(bool is_expected, const char * description)
{
  if (!is_expected) {
    throw std::runtime_error(std::string("unexpected result: ") + description);
  }
}

struct NonCopyable
{
  NonCopyable() = default;
  NonCopyable(const NonCopyable &) = delete;
};

struct NamesAndTypes : NonCopyable
{
  ~NamesAndTypes() {check_ok(rmw_names_and_types_fini(&value));}
  size_t size() const {return value.names.size;}

  rmw_names_and_types_t value{};
};

struct EndpointInfos : NonCopyable
{
  ~EndpointInfos() {check_ok(rmw_topic_endpoint_info_array_fini(&value, &allocator));}
  size_t size() const {return value.size;}

  rmw_topic_endpoint_info_array_t value{};
};

struct NodeNames : NonCopyable
{
  ~NodeNames()
  {
    check_ok(rcutils_string_array_fini(&names));
    check_ok(rcutils_string_array_fini(&namespaces));
  }
  size_t size() const {return names.size;}

  rcutils_string_array_t names{}, namespaces{};
};

}  // namespace bench

#endif  // QUERY_RESULTS_HPP_
