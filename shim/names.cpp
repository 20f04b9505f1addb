#include "rmw_dds_common/names.hpp"

#include "bridge.hpp"

namespace rmw_dds_common
{
namespace
{

using detail::borrow_string;
using detail::make_string;

bool evaluate_predicate(rmw_ret_t (* predicate)(rdc_string_t, bool *), const std::string & topic)
{
  bool result = false;
  detail::throw_on_error(predicate(borrow_string(topic), &result));
  return result;
}

}  // namespace

std::string dds_topic_name(const std::string & name)
{
  return make_string(rdc_dds_topic_name, borrow_string(name));
}

std::string dds_request_topic_name(const std::string & name)
{
  return make_string(rdc_dds_request_topic_name, borrow_string(name));
}

std::string dds_reply_topic_name(const std::string & name)
{
  return make_string(rdc_dds_reply_topic_name, borrow_string(name));
}

std::string demangle_ros_topic(const std::string & name)
{
  return make_string(rdc_demangle_ros_topic, borrow_string(name));
}

std::string demangle_ros_service_name(const std::string & name)
{
  return make_string(rdc_demangle_ros_service_name, borrow_string(name));
}

std::string demangle_ros_type(const std::string & name)
{
  return make_string(rdc_demangle_ros_type, borrow_string(name));
}

std::string demangle_ros_service_type(const std::string & name)
{
  return make_string(rdc_demangle_ros_service_type, borrow_string(name));
}

bool is_regular_ros_topic(const std::string & topic)
{
  return evaluate_predicate(rdc_is_regular_ros_topic, topic);
}

bool is_ros_service_request_topic(const std::string & topic)
{
  return evaluate_predicate(rdc_is_ros_service_request_topic, topic);
}

bool is_ros_service_reply_topic(const std::string & topic)
{
  return evaluate_predicate(rdc_is_ros_service_reply_topic, topic);
}

}  // namespace rmw_dds_common
