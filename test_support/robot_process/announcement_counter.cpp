#include "announcement_counter.hpp"

#include <chrono>

#include "rmw/qos_profiles.h"
#include "rmw/serialized_message.h"
#include "rmw_dds_common/msg/participant_entities_info.hpp"
#include "rosidl_typesupport_cpp/message_type_support.hpp"

namespace bench
{

AnnouncementCounter::AnnouncementCounter(const Node & node)
: node_(node.get_handle())
{
  // The QoS of the RMW's own subscription, so that this one receives the same samples.
  rmw_qos_profile_t qos = rmw_qos_profile_default;
  qos.history = RMW_QOS_POLICY_HISTORY_KEEP_ALL;
  qos.durability = RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL;
  qos.avoid_ros_namespace_conventions = true;
  const auto * type = rosidl_typesupport_cpp::get_message_type_support_handle<
    rmw_dds_common::msg::ParticipantEntitiesInfo>();
  const rmw_subscription_options_t options = rmw_get_default_subscription_options();
  subscription_ = check_handle(
    rmw_create_subscription(node_, type, "ros_discovery_info", &qos, &options));
  thread_ = std::thread([this] {receive_announcements();});
}

AnnouncementCounter::~AnnouncementCounter()
{
  is_stopped_ = true;
  thread_.join();
  check_ok(rmw_destroy_subscription(node_, subscription_));
}

void AnnouncementCounter::receive_announcements()
{
  rmw_serialized_message_t message = rmw_get_zero_initialized_serialized_message();
  check_ok(rmw_serialized_message_init(&message, 0, &allocator));
  // Polls, because a wake-up for each announcement would inflate stock's measured CPU time.
  while (!is_stopped_) {
    bool is_taken = false;
    check_ok(rmw_take_serialized_message(subscription_, &message, &is_taken, nullptr));
    if (is_taken) {
      byte_count_ += message.buffer_length;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
  check_ok(rmw_serialized_message_fini(&message));
}

}  // namespace bench
