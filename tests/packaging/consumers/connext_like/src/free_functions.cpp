// Connext's calls to the free functions and the announcement's type support. Each is called once
// with Connext's argument types; tests/compat compares their results with stock's.
#include <cstring>
#include <unordered_map>

#include "participant.hpp"
#include "rmw_dds_common/msg/participant_entities_info.hpp"
#include "rmw_dds_common/qos.hpp"
#include "rmw_dds_common/security.hpp"
#include "rmw_dds_common/time_utils.hpp"

#ifdef SINCE_JAZZY
static rmw_ret_t get_best_effort_peer(
  const rmw_node_t *, rcutils_allocator_t * peer_allocator, const char *, bool,
  rmw_topic_endpoint_info_array_t * peers)
{
  CHECK(rmw_topic_endpoint_info_array_init_with_size(peers, 1, peer_allocator) == RMW_RET_OK);
  peers->info_array[0] = rmw_get_zero_initialized_topic_endpoint_info();
  peers->info_array[0].qos_profile = rmw_qos_profile_sensor_data;
  return RMW_RET_OK;
}

static void check_best_available_qos()
{
  rmw_context_t context{};
  context.options.allocator = rcutils_get_default_allocator();
  rmw_node_t node{};
  node.context = &context;

  rmw_qos_profile_t reader_qos = rmw_qos_profile_best_available, writer_qos = reader_qos;
  CHECK(
    rmw_dds_common::qos_profile_get_best_available_for_topic_subscription(
      &node, "/scan", &reader_qos, get_best_effort_peer) == RMW_RET_OK);
  CHECK(reader_qos.reliability == RMW_QOS_POLICY_RELIABILITY_BEST_EFFORT);
  CHECK(
    rmw_dds_common::qos_profile_get_best_available_for_topic_publisher(
      &node, "/scan", &writer_qos, get_best_effort_peer) == RMW_RET_OK);
  CHECK(writer_qos.reliability == RMW_QOS_POLICY_RELIABILITY_RELIABLE);
  CHECK(
    rmw_dds_common::qos_profile_update_best_available_for_services(
      rmw_qos_profile_best_available).durability == rmw_qos_profile_services_default.durability);
}

static void check_user_data(const rosidl_type_hash_t & hash)
{
  std::string text;
  CHECK(rmw_dds_common::encode_type_hash_for_user_data_qos(hash, text) == RMW_RET_OK);
  rosidl_type_hash_t parsed_hash;
  CHECK(
    rmw_dds_common::parse_type_hash_from_user_data(
      reinterpret_cast<const uint8_t *>(text.data()), text.size(), parsed_hash) == RMW_RET_OK);
  CHECK(memcmp(&parsed_hash, &hash, sizeof(hash)) == 0);
  // An empty DDS sequence may have a null buffer, which stock rejects.
  CHECK(rmw_dds_common::parse_type_hash_from_user_data(nullptr, 0, parsed_hash) == RMW_RET_OK);
}
#endif

void check_free_functions(const char * empty_directory)
{
  // RMWs get this template's declaration only through the package's headers.
  const auto * handle = rosidl_typesupport_cpp::get_message_type_support_handle<Announcement>();
  CHECK(get_message_typesupport_handle(handle, "rosidl_typesupport_introspection_cpp") != nullptr);

  const rmw_time_t clamped_time = rmw_dds_common::clamp_rmw_time_to_dds_time({1, 2500000000});
  CHECK(clamped_time.sec == 3 && clamped_time.nsec == 500000000);

  rmw_qos_compatibility_type_t compatibility = RMW_QOS_COMPATIBILITY_OK;
  char reason[512];
  CHECK(
    rmw_dds_common::qos_profile_check_compatible(
      rmw_qos_profile_sensor_data, rmw_qos_profile_default, &compatibility, reason,
      sizeof(reason)) == RMW_RET_OK);
  CHECK(compatibility == RMW_QOS_COMPATIBILITY_ERROR && strstr(reason, "Best effort") != nullptr);

  std::unordered_map<std::string, std::string> files;
  CHECK(!rmw_dds_common::get_security_files("file:", empty_directory, files));

#ifdef SINCE_JAZZY
  check_best_available_qos();
  check_user_data(*handle->get_type_hash_func(handle));
#endif
}
