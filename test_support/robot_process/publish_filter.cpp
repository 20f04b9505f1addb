#include "publish_filter.hpp"

#include <string>
#include <utility>

#include "rmw_dds_common/context.hpp"

#include "loaded_library.hpp"

bench::PublishFilter bench::publish_filter;

#if RMW_GID_STORAGE_SIZE != 24  // Jazzy and later
// An RMW keeps its Context private. The loader prefers this definition to the library's, so the
// RMW's own call provides the Context.
rmw_ret_t rmw_dds_common::Context::add_node_graph(
  const std::string & name, const std::string & namespace_)
{
  using bench::publish_filter;
  using Method = rmw_ret_t (*)(Context *, const std::string &, const std::string &);
  static const auto library_method = reinterpret_cast<Method>(dlsym(
      bench::get_loaded_library(),
      "_ZN14rmw_dds_common7Context14add_node_graph"
      "ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEES8_"));
  if (!library_method) {
    throw std::runtime_error("the library has no Context::add_node_graph");
  }

  if (std::exchange(publish_filter.expects_new_callback, false)) {
    publish_callback =
      [original_callback = std::move(publish_callback)](
      const rmw_publisher_t * publisher, const void * message) {
        if (!publish_filter.is_forwarding) {
          return RMW_RET_OK;
        }
        ++publish_filter.sent_count;
        return original_callback(publisher, message);
      };
  }
  return library_method(this, name, namespace_);
}
#endif
