// The calls of an RMW's discovery threads.
#include "attachment.hpp"
#include "bridge.hpp"
#include "message.hpp"
#include "rmw_dds_common/graph_cache.hpp"

namespace rmw_dds_common
{
namespace
{

using detail::Attachment;
using detail::borrow_string;

/// Applies a change, and runs the callback if it is triggered. These calls have no return code, so
/// an error goes to stderr.
template<typename Function>
bool apply_change(GraphCache & cache, const char * error_prefix, Function mutate_graph)
{
  {
    const Attachment::Lock lock(cache);
    rdc_effect_t effect;
    if (mutate_graph(lock.get_graph(), &effect) == RMW_RET_OK) {
      if (effect.notified) {
        lock.run_callback();
      }
      return effect.applied;
    }
  }
  rdc_report_error(rdc_str(error_prefix));
  return false;
}

rmw_endpoint_type_t to_endpoint_type(bool is_reader)
{
  return is_reader ? RMW_ENDPOINT_SUBSCRIPTION : RMW_ENDPOINT_PUBLISHER;
}

bool add_endpoint(
  GraphCache & cache, bool is_reader, const rmw_gid_t & gid, const std::string & topic,
  const std::string & type, const rmw_gid_t & participant, const rmw_qos_profile_t & qos,
  const rosidl_type_hash_t * hash = nullptr, const rosidl_type_hash_t * service_hash = nullptr)
{
  const rdc_endpoint_t endpoint{
    to_endpoint_type(is_reader), &gid, &participant, borrow_string(topic), borrow_string(type),
    &qos, hash,
    service_hash};
  return apply_change(
    cache, "cannot add an endpoint", [&](auto graph, auto effect) {
      return rdc_graph_cache_add_endpoint(graph, &endpoint, effect);
    });
}

}  // namespace

#ifdef RDC_SINCE_LYRICAL
#define SERVICE_HASH_PARAMETER , const rosidl_type_hash_t * service_hash
#define SERVICE_HASH service_hash
#else
#define SERVICE_HASH_PARAMETER
#define SERVICE_HASH nullptr
#endif

#ifdef RDC_SINCE_JAZZY
bool GraphCache::add_writer(
  const rmw_gid_t & gid, const std::string & topic, const std::string & type,
  const rosidl_type_hash_t & hash, const rmw_gid_t & participant,
  const rmw_qos_profile_t & qos SERVICE_HASH_PARAMETER)
{
  return add_endpoint(*this, false, gid, topic, type, participant, qos, &hash, SERVICE_HASH);
}

bool GraphCache::add_reader(
  const rmw_gid_t & gid, const std::string & topic, const std::string & type,
  const rosidl_type_hash_t & hash, const rmw_gid_t & participant,
  const rmw_qos_profile_t & qos SERVICE_HASH_PARAMETER)
{
  return add_endpoint(*this, true, gid, topic, type, participant, qos, &hash, SERVICE_HASH);
}

bool GraphCache::add_entity(
  const rmw_gid_t & gid, const std::string & topic, const std::string & type,
  const rosidl_type_hash_t & hash, const rmw_gid_t & participant, const rmw_qos_profile_t & qos,
  bool is_reader SERVICE_HASH_PARAMETER)
{
  return add_endpoint(*this, is_reader, gid, topic, type, participant, qos, &hash, SERVICE_HASH);
}
#endif

#ifndef RDC_SINCE_LYRICAL
bool GraphCache::add_writer(
  const rmw_gid_t & gid, const std::string & topic, const std::string & type,
  const rmw_gid_t & participant, const rmw_qos_profile_t & qos)
{
  return add_endpoint(*this, false, gid, topic, type, participant, qos);
}

bool GraphCache::add_reader(
  const rmw_gid_t & gid, const std::string & topic, const std::string & type,
  const rmw_gid_t & participant, const rmw_qos_profile_t & qos)
{
  return add_endpoint(*this, true, gid, topic, type, participant, qos);
}

bool GraphCache::add_entity(
  const rmw_gid_t & gid, const std::string & topic, const std::string & type,
  const rmw_gid_t & participant, const rmw_qos_profile_t & qos, bool is_reader)
{
  return add_endpoint(*this, is_reader, gid, topic, type, participant, qos);
}
#endif

bool GraphCache::remove_writer(const rmw_gid_t & gid) {return remove_entity(gid, false);}

bool GraphCache::remove_reader(const rmw_gid_t & gid) {return remove_entity(gid, true);}

bool GraphCache::remove_entity(const rmw_gid_t & gid, bool is_reader)
{
  return apply_change(
    *this, "cannot remove an endpoint", [&](auto graph, auto effect) {
      return rdc_graph_cache_remove_endpoint(graph, to_endpoint_type(is_reader), &gid, effect);
    });
}

void GraphCache::add_participant(const rmw_gid_t & gid, const std::string & enclave)
{
  apply_change(
    *this, "cannot add a participant", [&](auto graph, auto effect) {
      return rdc_graph_cache_add_participant(graph, &gid, borrow_string(enclave), effect);
    });
}

bool GraphCache::remove_participant(const rmw_gid_t & gid)
{
  return apply_change(
    *this, "cannot remove a participant", [&](auto graph, auto effect) {
      return rdc_graph_cache_remove_participant(graph, &gid, effect);
    });
}

void GraphCache::update_participant_entities(const msg::ParticipantEntitiesInfo & message)
{
  apply_change(
    *this, "cannot apply an announcement", [&](auto graph, auto effect) {
      return detail::apply_announcement(graph, message, effect);
    });
}

void GraphCache::clear_on_change_callback() {Attachment::Lock(*this).clear_callback();}

}  // namespace rmw_dds_common
