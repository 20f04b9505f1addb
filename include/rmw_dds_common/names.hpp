#ifndef RMW_DDS_COMMON__NAMES_HPP_
#define RMW_DDS_COMMON__NAMES_HPP_

#include <string>

#include "rmw_dds_common/visibility_control.h"

// Converts ROS names and types to their DDS form, and back. Each function is pure and thread-safe,
// and throws std::invalid_argument for a name over 64 KiB.

namespace rmw_dds_common
{

/// "/chatter" becomes "rt/chatter", and "/add" becomes "rq/addRequest" or "rr/addReply".
/** Leading slashes are removed. A name that starts with "rt/", "rq/" or "rr/" is unchanged. */
RMW_DDS_COMMON_PUBLIC std::string dds_topic_name(const std::string & name);
RMW_DDS_COMMON_PUBLIC std::string dds_request_topic_name(const std::string & name);
RMW_DDS_COMMON_PUBLIC std::string dds_reply_topic_name(const std::string & name);

/// "rt/chatter" becomes "/chatter". Any other name is unchanged.
RMW_DDS_COMMON_PUBLIC std::string demangle_ros_topic(const std::string & name);

/// "rq/addRequest" and "rr/addReply" become "/add". Any other name is unchanged.
RMW_DDS_COMMON_PUBLIC std::string demangle_ros_service_name(const std::string & name);

/// "std_msgs::msg::dds_::String_" becomes "std_msgs/msg/String". Any other type is unchanged.
RMW_DDS_COMMON_PUBLIC std::string demangle_ros_type(const std::string & name);

/// "std_srvs::srv::dds_::Empty_Request_" and "..._Response_" become "std_srvs/srv/Empty".
/** Any other type is unchanged. */
RMW_DDS_COMMON_PUBLIC std::string demangle_ros_service_type(const std::string & name);

/// Whether a DDS topic is "rt/...", "rq/...Request" or "rr/...Reply".
RMW_DDS_COMMON_PUBLIC bool is_regular_ros_topic(const std::string & topic);
RMW_DDS_COMMON_PUBLIC bool is_ros_service_request_topic(const std::string & topic);
RMW_DDS_COMMON_PUBLIC bool is_ros_service_reply_topic(const std::string & topic);

}  // namespace rmw_dds_common

#endif  // RMW_DDS_COMMON__NAMES_HPP_
