#include "rmw_dds_common/qos.hpp"

#include <string>

#include "bridge.hpp"
#include "rcutils/error_handling.h"
#include "rmw/init.h"

namespace rmw_dds_common
{

rmw_ret_t qos_profile_check_compatible(
  const rmw_qos_profile_t publisher, const rmw_qos_profile_t subscription,
  rmw_qos_compatibility_type_t * compatibility, char * reason, size_t reason_size)
{
  return rdc_qos_check_compatible(&publisher, &subscription, compatibility, reason, reason_size);
}

#ifdef RDC_SINCE_JAZZY
namespace
{

rmw_ret_t resolve_topic_qos(
  rmw_endpoint_type_t kind, const rmw_node_t * node, const char * topic,
  rmw_qos_profile_t * profile, const GetEndpointInfoByTopicFunction & get_peers)
{
  if (node == nullptr || topic == nullptr) {
    return detail::reject_null_argument(node == nullptr ? "node" : "topic_name");
  }
  bool needs_peers = false;
  rmw_ret_t status = rdc_qos_has_best_available(profile, &needs_peers);
  if (!needs_peers) {
    return status;
  }
  if (node->context == nullptr || !get_peers) {
    return detail::reject_null_argument(get_peers ? "node->context" : "get_endpoint_info");
  }
  rcutils_allocator_t * allocator = &node->context->options.allocator;
  RCUTILS_CHECK_ALLOCATOR_WITH_MSG(
    allocator, "node->context->options.allocator is invalid", return RMW_RET_INVALID_ARGUMENT);
  rmw_topic_endpoint_info_array_t peers{};
  // The RMW mangles the lookup's topic name exactly when it mangles that of the new endpoint.
  const bool no_mangle = profile->avoid_ros_namespace_conventions;
  status = get_peers(node, allocator, topic, no_mangle, &peers);
  if (status != RMW_RET_OK) {
    return status;
  }
  status = rdc_qos_choose_best_available(kind, &peers, profile);
  const rmw_ret_t fini_status = rmw_topic_endpoint_info_array_fini(&peers, allocator);
  return status == RMW_RET_OK ? fini_status : status;
}

}  // namespace

rmw_ret_t qos_profile_get_best_available_for_subscription(
  const rmw_topic_endpoint_info_array_t * publishers, rmw_qos_profile_t * profile)
{
  return rdc_qos_choose_best_available(RMW_ENDPOINT_SUBSCRIPTION, publishers, profile);
}

rmw_ret_t qos_profile_get_best_available_for_publisher(
  const rmw_topic_endpoint_info_array_t * subscriptions, rmw_qos_profile_t * profile)
{
  return rdc_qos_choose_best_available(RMW_ENDPOINT_PUBLISHER, subscriptions, profile);
}

rmw_ret_t qos_profile_get_best_available_for_topic_subscription(
  const rmw_node_t * node, const char * topic, rmw_qos_profile_t * profile,
  const GetEndpointInfoByTopicFunction & get_publishers)
{
  return resolve_topic_qos(RMW_ENDPOINT_SUBSCRIPTION, node, topic, profile, get_publishers);
}

rmw_ret_t qos_profile_get_best_available_for_topic_publisher(
  const rmw_node_t * node, const char * topic, rmw_qos_profile_t * profile,
  const GetEndpointInfoByTopicFunction & get_subscriptions)
{
  return resolve_topic_qos(RMW_ENDPOINT_PUBLISHER, node, topic, profile, get_subscriptions);
}

rmw_qos_profile_t qos_profile_update_best_available_for_services(const rmw_qos_profile_t & profile)
{
  rmw_qos_profile_t resolved_profile = profile;
  detail::throw_on_error(rdc_qos_choose_for_service(&resolved_profile));
  return resolved_profile;
}

rmw_ret_t parse_type_hash_from_user_data(
  const uint8_t * user_data, size_t size, rosidl_type_hash_t & hash)
{
  return rdc_parse_type_hash_from_user_data(user_data, size, &hash);
}

rmw_ret_t encode_type_hash_for_user_data_qos(
  const rosidl_type_hash_t & hash, std::string & output)
{
  return detail::call_into_string(output, rdc_encode_type_hash_for_user_data, &hash);
}
#endif

#ifdef RDC_SINCE_LYRICAL
rmw_ret_t parse_sertype_hash_from_user_data(
  const uint8_t * user_data, size_t size, rosidl_type_hash_t & hash)
{
  return rdc_parse_service_type_hash_from_user_data(user_data, size, &hash);
}

rmw_ret_t encode_sertype_hash_for_user_data_qos(
  const rosidl_type_hash_t & hash, std::string & output)
{
  return detail::call_into_string(output, rdc_encode_service_type_hash_for_user_data, &hash);
}
#endif

}  // namespace rmw_dds_common
