#include <exception>
#include <memory>
#include <new>
#include <ostream>
#include <stdexcept>
#include <string>

#include "attachment.hpp"
#include "bridge.hpp"
#include "caller_allocator.hpp"
#include "rcutils/error_handling.h"
#include "rmw_dds_common/graph_cache.hpp"

namespace rmw_dds_common
{
namespace
{

using detail::borrow_string;
using detail::CallerAllocator;
using GraphReference = detail::Attachment::Reference;
using DemangleFunction = GraphCache::DemangleFunctionT;

/// Adapts a std::function to the C ABI for one query.
class Demangler
{
public:
  explicit Demangler(const DemangleFunction & function)
  : function_(function) {}

  rdc_demangler_t to_c_abi() {return {function_ ? demangle_name : nullptr, this, get_identity()};}

private:
  /// Only a function pointer is assumed to be pure.
  const void * get_identity() const
  {
    if (const auto pointer = function_.target<std::string (*)(const std::string &)>()) {
      return reinterpret_cast<const void *>(*pointer);
    }
    const auto pointer = function_.target<std::string (*)(const std::string &) noexcept>();
    return pointer != nullptr ? reinterpret_cast<const void *>(*pointer) : nullptr;
  }

  static rmw_ret_t demangle_name(void * state, rdc_string_t name, rdc_buffer_t * result) noexcept
  try {
    auto & self = *static_cast<Demangler *>(state);
    self.name_.assign(name.data, name.size);
    if (rdc_buffer_append(result, borrow_string(self.function_(self.name_))) != RMW_RET_OK) {
      throw std::length_error(detail::take_error());
    }
    return RMW_RET_OK;
  } catch (const std::bad_alloc &) {
    return RMW_RET_BAD_ALLOC;
  } catch (const std::exception & error) {
    rdc_buffer_append(result, rdc_str(error.what()));
    return RMW_RET_ERROR;
  } catch (...) {
    return RMW_RET_ERROR;
  }

  const DemangleFunction & function_;
  /// Reused for each name.
  std::string name_;
};

rmw_ret_t query_endpoints(
  const GraphCache & cache, rmw_endpoint_type_t kind, const std::string & topic,
  const DemangleFunction & demangle_type, rcutils_allocator_t * allocator,
  rmw_topic_endpoint_info_array_t * result)
{
  Demangler type_demangler(demangle_type);
  const rdc_demangler_t c_demangler = type_demangler.to_c_abi();
  return rdc_graph_cache_get_endpoints_info(
    GraphReference(cache).get_graph(), kind, borrow_string(topic), &c_demangler,
    CallerAllocator(allocator).get_wrapper(), result);
}

rmw_ret_t query_node_topics(
  const GraphCache & cache, rmw_endpoint_type_t kind, const std::string & name,
  const std::string & namespace_, const DemangleFunction & demangle_topic,
  const DemangleFunction & demangle_type, rcutils_allocator_t * allocator,
  rmw_names_and_types_t * result)
{
  Demangler topic_demangler(demangle_topic), type_demangler(demangle_type);
  const rdc_filter_t filter{topic_demangler.to_c_abi(), type_demangler.to_c_abi()};
  // Stock does not change the error state for an unknown node, so callers may not reset it.
  std::unique_ptr<rcutils_error_state_t> old_error;
  if (rcutils_error_is_set()) {
    old_error = std::make_unique<rcutils_error_state_t>(*rcutils_get_error_state());
    rcutils_reset_error();
  }
  CallerAllocator caller_allocator(allocator);
  const rmw_ret_t status = rdc_graph_cache_get_names_and_types_by_node(
    GraphReference(cache).get_graph(), kind, borrow_string(name), borrow_string(namespace_),
    &filter, caller_allocator.get_wrapper(), result);
  caller_allocator.restore_allocator(result);
  if (status == RMW_RET_NODE_NAME_NON_EXISTENT) {
    rcutils_reset_error();
  }
  if (old_error && !rcutils_error_is_set()) {
    rcutils_set_error_state(old_error->message, old_error->file, old_error->line_number);
  }
  return status;
}

}  // namespace

rmw_ret_t GraphCache::get_writer_count(const std::string & topic, size_t * count) const
{
  return rdc_graph_cache_count_endpoints(
    GraphReference(*this).get_graph(), RMW_ENDPOINT_PUBLISHER, borrow_string(topic), count);
}

rmw_ret_t GraphCache::get_reader_count(const std::string & topic, size_t * count) const
{
  return rdc_graph_cache_count_endpoints(
    GraphReference(*this).get_graph(), RMW_ENDPOINT_SUBSCRIPTION, borrow_string(topic), count);
}

rmw_ret_t GraphCache::get_writers_info_by_topic(
  const std::string & topic, DemangleFunction demangle_type, rcutils_allocator_t * allocator,
  rmw_topic_endpoint_info_array_t * result) const
{
  return query_endpoints(*this, RMW_ENDPOINT_PUBLISHER, topic, demangle_type, allocator, result);
}

rmw_ret_t GraphCache::get_readers_info_by_topic(
  const std::string & topic, DemangleFunction demangle_type, rcutils_allocator_t * allocator,
  rmw_topic_endpoint_info_array_t * result) const
{
  return query_endpoints(*this, RMW_ENDPOINT_SUBSCRIPTION, topic, demangle_type, allocator, result);
}

#ifdef RDC_SINCE_LYRICAL
rmw_ret_t GraphCache::get_clients_info_by_service(
  const rmw_topic_endpoint_info_array_t * readers, const rmw_topic_endpoint_info_array_t * writers,
  rcutils_allocator_t * allocator, rmw_service_endpoint_info_array_t * result) const
{
  return rdc_graph_cache_get_service_endpoints_info(
    GraphReference(*this).get_graph(), RMW_ENDPOINT_CLIENT, readers, writers,
    CallerAllocator(allocator).get_wrapper(), result);
}

rmw_ret_t GraphCache::get_servers_info_by_service(
  const rmw_topic_endpoint_info_array_t * readers, const rmw_topic_endpoint_info_array_t * writers,
  rcutils_allocator_t * allocator, rmw_service_endpoint_info_array_t * result) const
{
  return rdc_graph_cache_get_service_endpoints_info(
    GraphReference(*this).get_graph(), RMW_ENDPOINT_SERVER, readers, writers,
    CallerAllocator(allocator).get_wrapper(), result);
}
#endif

rmw_ret_t GraphCache::get_names_and_types(
  DemangleFunction demangle_topic, DemangleFunction demangle_type, rcutils_allocator_t * allocator,
  rmw_names_and_types_t * result) const
{
  Demangler topic_demangler(demangle_topic), type_demangler(demangle_type);
  const rdc_filter_t filter{topic_demangler.to_c_abi(), type_demangler.to_c_abi()};
  CallerAllocator caller_allocator(allocator);
  const rmw_ret_t status = rdc_graph_cache_get_names_and_types(
    GraphReference(*this).get_graph(), &filter, caller_allocator.get_wrapper(), result);
  caller_allocator.restore_allocator(result);
  return status;
}

rmw_ret_t GraphCache::get_writer_names_and_types_by_node(
  const std::string & name, const std::string & namespace_, DemangleFunction demangle_topic,
  DemangleFunction demangle_type, rcutils_allocator_t * allocator,
  rmw_names_and_types_t * result) const
{
  return query_node_topics(
    *this, RMW_ENDPOINT_PUBLISHER, name, namespace_, demangle_topic, demangle_type, allocator,
    result);
}

rmw_ret_t GraphCache::get_reader_names_and_types_by_node(
  const std::string & name, const std::string & namespace_, DemangleFunction demangle_topic,
  DemangleFunction demangle_type, rcutils_allocator_t * allocator,
  rmw_names_and_types_t * result) const
{
  return query_node_topics(
    *this, RMW_ENDPOINT_SUBSCRIPTION, name, namespace_, demangle_topic, demangle_type, allocator,
    result);
}

size_t GraphCache::get_number_of_nodes() const
{
  size_t node_count = 0;
  if (rdc_graph_cache_count_nodes(GraphReference(*this).get_graph(), &node_count) != RMW_RET_OK) {
    rdc_report_error(rdc_str("cannot count the nodes"));
  }
  return node_count;
}

rmw_ret_t GraphCache::get_node_names(
  rcutils_string_array_t * names, rcutils_string_array_t * namespaces,
  rcutils_string_array_t * enclaves, rcutils_allocator_t * allocator) const
{
  CallerAllocator caller_allocator(allocator);
  const rmw_ret_t status = rdc_graph_cache_get_node_names(
    GraphReference(*this).get_graph(), caller_allocator.get_wrapper(), names, namespaces, enclaves);
  for (rcutils_string_array_t * array : {names, namespaces, enclaves}) {
    caller_allocator.restore_allocator(array);
  }
  return status;
}

std::ostream & operator<<(std::ostream & ostream, const GraphCache & cache)
{
  std::string text;
  const GraphReference reference(cache);
  if (detail::call_into_string(text, rdc_graph_cache_dump, reference.get_graph()) != RMW_RET_OK) {
    rdc_report_error(rdc_str("cannot print the graph"));
    ostream.setstate(std::ios_base::failbit);
  }
  return ostream << text;
}

}  // namespace rmw_dds_common
