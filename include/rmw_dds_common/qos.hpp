#ifndef RMW_DDS_COMMON__QOS_HPP_
#define RMW_DDS_COMMON__QOS_HPP_

#include <functional>
#include <string>

#include "rmw/qos_profiles.h"
#include "rmw/topic_endpoint_info_array.h"
#include "rmw/types.h"
#include "rmw_dds_common/visibility_control.h"
#include "rmw_dds_common_rs_distro.h"

namespace rmw_dds_common
{

/// Checks whether `publisher_qos` matches `subscription_qos`, and writes the causes to `reason`.
/** The reasons are truncated to fit `reason_size`. `reason` may be null if that is zero. */
RMW_DDS_COMMON_PUBLIC rmw_ret_t qos_profile_check_compatible(
  const rmw_qos_profile_t publisher_qos, const rmw_qos_profile_t subscription_qos,
  rmw_qos_compatibility_type_t * compatibility, char * reason, size_t reason_size);

#ifdef RDC_SINCE_JAZZY
/// Resolves a profile's best-available policies so that they match all of the given peers.
RMW_DDS_COMMON_PUBLIC rmw_ret_t qos_profile_get_best_available_for_subscription(
  const rmw_topic_endpoint_info_array_t * publishers_info,
  rmw_qos_profile_t * subscription_profile);
RMW_DDS_COMMON_PUBLIC rmw_ret_t qos_profile_get_best_available_for_publisher(
  const rmw_topic_endpoint_info_array_t * subscriptions_info,
  rmw_qos_profile_t * publisher_profile);

/// An RMW's rmw_get_publishers_info_by_topic or rmw_get_subscriptions_info_by_topic.
using GetEndpointInfoByTopicFunction = std::function<rmw_ret_t(
      const rmw_node_t *, rcutils_allocator_t *, const char *, bool,
      rmw_topic_endpoint_info_array_t *)>;

/// Resolves the best-available policies of `qos_profile` from the peers on `topic_name`.
/** The lookup's `no_mangle` argument is the profile's `avoid_ros_namespace_conventions`. */
RMW_DDS_COMMON_PUBLIC rmw_ret_t qos_profile_get_best_available_for_topic_subscription(
  const rmw_node_t * node, const char * topic_name, rmw_qos_profile_t * qos_profile,
  const GetEndpointInfoByTopicFunction & get_endpoint_info);
RMW_DDS_COMMON_PUBLIC rmw_ret_t qos_profile_get_best_available_for_topic_publisher(
  const rmw_node_t * node, const char * topic_name, rmw_qos_profile_t * qos_profile,
  const GetEndpointInfoByTopicFunction & get_endpoint_info);

/// Resolves the best-available policies of a client or service, from rmw's profile for services.
RMW_DDS_COMMON_PUBLIC rmw_qos_profile_t qos_profile_update_best_available_for_services(
  const rmw_qos_profile_t & qos_profile);

/// Finds the type hash in an endpoint's user data. If it is absent, `type_hash_out` is zero.
/** A malformed hash returns RMW_RET_ERROR and zeroes `type_hash_out`. */
RMW_DDS_COMMON_PUBLIC rmw_ret_t parse_type_hash_from_user_data(
  const uint8_t * user_data, size_t user_data_size, rosidl_type_hash_t & type_hash_out);

/// Outputs `typehash=RIHS01_...;`, or an empty string for an unset hash.
RMW_DDS_COMMON_PUBLIC rmw_ret_t encode_type_hash_for_user_data_qos(
  const rosidl_type_hash_t & type_hash, std::string & string_out);
#endif

#ifdef RDC_SINCE_LYRICAL
/// Parses or encodes a service type hash. If it is absent, parsing returns RMW_RET_UNSUPPORTED.
RMW_DDS_COMMON_PUBLIC rmw_ret_t parse_sertype_hash_from_user_data(
  const uint8_t * user_data, size_t user_data_size, rosidl_type_hash_t & type_hash_out);
RMW_DDS_COMMON_PUBLIC rmw_ret_t encode_sertype_hash_for_user_data_qos(
  const rosidl_type_hash_t & type_hash, std::string & string_out);
#endif

}  // namespace rmw_dds_common

#endif  // RMW_DDS_COMMON__QOS_HPP_
