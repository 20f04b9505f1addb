#include "rmw_dds_common/context.hpp"

#include <mutex>
#include <string>

#include "attachment.hpp"
#include "bridge.hpp"
#include "context_binding.hpp"

#ifdef RDC_SINCE_JAZZY
namespace rmw_dds_common
{
namespace
{

rmw_ret_t apply_update(
  Context & context, std::mutex & mutex, rdc_action_t action, rdc_entity_t entity,
  const std::string & name, const std::string & namespace_, const rmw_gid_t * writer = nullptr,
  const rmw_gid_t * reader = nullptr)
{
  const rdc_update_t update{
    action, entity, detail::borrow_string(name), detail::borrow_string(namespace_), writer, reader};
  const std::lock_guard<std::mutex> lock(mutex);
  const detail::Attachment::Reference graph_reference(context.graph_cache);
  // RMWs return this as their own return code, and stock returns only these two codes.
  return detail::ContextBinding::get_or_create(context)->apply_update(update) == RMW_RET_OK ?
         RMW_RET_OK : RMW_RET_ERROR;
}

}  // namespace

rmw_ret_t Context::add_node_graph(const std::string & name, const std::string & namespace_)
{
  return apply_update(*this, node_update_mutex, RDC_ADD, RDC_ENTITY_NODE, name, namespace_);
}

rmw_ret_t Context::remove_node_graph(const std::string & name, const std::string & namespace_)
{
  return apply_update(*this, node_update_mutex, RDC_REMOVE, RDC_ENTITY_NODE, name, namespace_);
}

rmw_ret_t Context::add_subscriber_graph(
  const rmw_gid_t & reader, const std::string & name, const std::string & namespace_)
{
  return apply_update(
    *this, node_update_mutex, RDC_ADD, RDC_ENTITY_SUBSCRIPTION, name, namespace_, nullptr, &reader);
}

rmw_ret_t Context::remove_subscriber_graph(
  const rmw_gid_t & reader, const std::string & name, const std::string & namespace_)
{
  return apply_update(
    *this, node_update_mutex, RDC_REMOVE, RDC_ENTITY_SUBSCRIPTION, name, namespace_, nullptr,
    &reader);
}

rmw_ret_t Context::add_publisher_graph(
  const rmw_gid_t & writer, const std::string & name, const std::string & namespace_)
{
  return apply_update(
    *this, node_update_mutex, RDC_ADD, RDC_ENTITY_PUBLISHER, name, namespace_, &writer);
}

rmw_ret_t Context::remove_publisher_graph(
  const rmw_gid_t & writer, const std::string & name, const std::string & namespace_)
{
  return apply_update(
    *this, node_update_mutex, RDC_REMOVE, RDC_ENTITY_PUBLISHER, name, namespace_, &writer);
}

rmw_ret_t Context::add_client_graph(
  const rmw_gid_t & writer, const rmw_gid_t & reader, const std::string & name,
  const std::string & namespace_)
{
  return apply_update(
    *this, node_update_mutex, RDC_ADD, RDC_ENTITY_CLIENT, name, namespace_, &writer, &reader);
}

rmw_ret_t Context::remove_client_graph(
  const rmw_gid_t & writer, const rmw_gid_t & reader, const std::string & name,
  const std::string & namespace_)
{
  return apply_update(
    *this, node_update_mutex, RDC_REMOVE, RDC_ENTITY_CLIENT, name, namespace_, &writer, &reader);
}

rmw_ret_t Context::add_service_graph(
  const rmw_gid_t & reader, const rmw_gid_t & writer, const std::string & name,
  const std::string & namespace_)
{
  return apply_update(
    *this, node_update_mutex, RDC_ADD, RDC_ENTITY_SERVICE, name, namespace_, &writer, &reader);
}

rmw_ret_t Context::remove_service_graph(
  const rmw_gid_t & reader, const rmw_gid_t & writer, const std::string & name,
  const std::string & namespace_)
{
  return apply_update(
    *this, node_update_mutex, RDC_REMOVE, RDC_ENTITY_SERVICE, name, namespace_, &writer, &reader);
}

}  // namespace rmw_dds_common
#endif
