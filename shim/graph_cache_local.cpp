// Local changes that return the participant's announcement.
#include <new>
#include <string>

#include "attachment.hpp"
#include "bridge.hpp"
#include "message.hpp"
#include "rcutils/error_handling.h"
#include "rcutils/logging_macros.h"
#include "rmw_dds_common/graph_cache.hpp"

namespace rmw_dds_common
{
namespace
{

using Message = msg::ParticipantEntitiesInfo;

rmw_ret_t copy_to_message(void * message, const rdc_announcement_t * announcement) noexcept
try {
  detail::assign_message(*static_cast<Message *>(message), *announcement);
  return RMW_RET_OK;
} catch (const std::bad_alloc &) {
  return RMW_RET_BAD_ALLOC;
}

/// A participant's announcement. It has no nodes if the query fails.
Message get_announcement(const rdc_graph_cache_t * graph, const rmw_gid_t & participant)
{
  Message message;
  const rmw_ret_t status =
    rdc_graph_cache_get_announcement(graph, &participant, copy_to_message, &message);
  if (status == RMW_RET_BAD_ALLOC) {
    throw std::bad_alloc();
  }
  if (status != RMW_RET_OK) {
    rcutils_reset_error();
    convert_gid_to_msg(&participant, &message.gid);
  }
  return message;
}

Message apply_update(
  GraphCache & cache, const rmw_gid_t & participant, rdc_action_t action, rdc_entity_t entity,
  const std::string & name, const std::string & namespace_, const rmw_gid_t * endpoint = nullptr)
{
  const rdc_update_t update{
    action, entity, detail::borrow_string(name), detail::borrow_string(namespace_), endpoint,
    endpoint};
  if (const detail::Attachment::Lock lock(cache);
    rdc_graph_cache_update(lock.get_graph(), &participant, &update) == RMW_RET_OK)
  {
    lock.run_callback();
    return get_announcement(lock.get_graph(), participant);
  }
  // The cache is unlocked here, since rcutils' logging takes a mutex of its own.
  const std::string reason = detail::take_error();
  RCUTILS_LOG_ERROR_NAMED("rmw_dds_common", "cannot change the graph: %s", reason.c_str());
  return get_announcement(detail::Attachment::Reference(cache).get_graph(), participant);
}

}  // namespace

Message GraphCache::add_node(
  const rmw_gid_t & participant, const std::string & name, const std::string & namespace_)
{
  return apply_update(*this, participant, RDC_ADD, RDC_ENTITY_NODE, name, namespace_);
}

Message GraphCache::remove_node(
  const rmw_gid_t & participant, const std::string & name, const std::string & namespace_)
{
  return apply_update(*this, participant, RDC_REMOVE, RDC_ENTITY_NODE, name, namespace_);
}

Message GraphCache::associate_writer(
  const rmw_gid_t & gid, const rmw_gid_t & participant, const std::string & name,
  const std::string & namespace_)
{
  return apply_update(*this, participant, RDC_ADD, RDC_ENTITY_PUBLISHER, name, namespace_, &gid);
}

Message GraphCache::dissociate_writer(
  const rmw_gid_t & gid, const rmw_gid_t & participant, const std::string & name,
  const std::string & namespace_)
{
  return apply_update(*this, participant, RDC_REMOVE, RDC_ENTITY_PUBLISHER, name, namespace_, &gid);
}

Message GraphCache::associate_reader(
  const rmw_gid_t & gid, const rmw_gid_t & participant, const std::string & name,
  const std::string & namespace_)
{
  return apply_update(*this, participant, RDC_ADD, RDC_ENTITY_SUBSCRIPTION, name, namespace_, &gid);
}

Message GraphCache::dissociate_reader(
  const rmw_gid_t & gid, const rmw_gid_t & participant, const std::string & name,
  const std::string & namespace_)
{
  return apply_update(
    *this, participant, RDC_REMOVE, RDC_ENTITY_SUBSCRIPTION, name, namespace_, &gid);
}

}  // namespace rmw_dds_common
