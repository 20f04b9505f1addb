//! Converts ROS names and types to their DDS form (mangling), and back (demangling).

use crate::ffi::support::arguments::require_non_null;
use crate::ffi::support::guard::run_guarded;
use crate::ffi::support::text::{rdc_string_t, rdc_text_t, write_text_result};
use crate::ffi::sys::*;
use crate::names::{self, Channel};
use std::mem::MaybeUninit;

/// Returns the DDS topic of a ROS topic: `/chatter` becomes `rt/chatter`.
///
/// \param name The ROS name. Its leading slashes are removed. A name that starts with `rt/`, `rq/`
///   or `rr/` is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_dds_topic_name(
    name: rdc_string_t<'_>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || Ok(Channel::Topic.mangle(name.to_bytes("name")?)))
}

/// Returns the DDS topic of a service's requests: `/add_two_ints` becomes `rq/add_two_intsRequest`.
///
/// \param name The ROS name, as for rdc_dds_topic_name.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_dds_request_topic_name(
    name: rdc_string_t<'_>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || Ok(Channel::Request.mangle(name.to_bytes("name")?)))
}

/// Returns the DDS topic of a service's replies: `/add_two_ints` becomes `rr/add_two_intsReply`.
///
/// \param name The ROS name, as for rdc_dds_topic_name.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_dds_reply_topic_name(
    name: rdc_string_t<'_>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || Ok(Channel::Reply.mangle(name.to_bytes("name")?)))
}

/// Returns the ROS name of a topic: `rt/chatter` becomes `/chatter`.
///
/// \param name A DDS topic. One of another form is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_demangle_ros_topic(
    name: rdc_string_t<'_>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || name.to_bytes("name").map(names::demangle_topic_name))
}

/// Returns the ROS name of a service: `rq/add_two_intsRequest` and `rr/add_two_intsReply` become
/// `/add_two_ints`.
///
/// \param name A DDS topic. One of another form is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_demangle_ros_service_name(
    name: rdc_string_t<'_>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || name.to_bytes("name").map(names::demangle_service_name))
}

/// Returns the ROS name of a message type: `std_msgs::msg::dds_::String_` becomes
/// `std_msgs/msg/String`.
///
/// \param name A DDS type. One of another form is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_demangle_ros_type(
    name: rdc_string_t<'_>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || name.to_bytes("name").map(names::demangle_type))
}

/// Returns the ROS name of a service type: `std_srvs::srv::dds_::Empty_Request_` and
/// `..._Response_` become `std_srvs/srv/Empty`.
///
/// \param name A DDS type. One of another form is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_demangle_ros_service_type(
    name: rdc_string_t<'_>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || name.to_bytes("name").map(names::demangle_service_type))
}

#[track_caller]
fn check_channel(
    channel: Channel,
    topic: rdc_string_t<'_>,
    result: Option<&mut MaybeUninit<bool>>,
) -> rmw_ret_t {
    run_guarded(|| {
        require_non_null(result, "result")?
            .write(channel.demangle(topic.to_bytes("topic")?).is_some());
        Ok(())
    })
}

/// Checks whether a DDS topic carries a ROS topic.
///
/// \param[out] result Whether it is `rt/...`.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_is_regular_ros_topic(
    topic: rdc_string_t<'_>,
    result: Option<&mut MaybeUninit<bool>>,
) -> rmw_ret_t {
    check_channel(Channel::Topic, topic, result)
}

/// Checks whether a DDS topic carries a service's requests.
///
/// \param[out] result Whether it is `rq/...Request`.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_is_ros_service_request_topic(
    topic: rdc_string_t<'_>,
    result: Option<&mut MaybeUninit<bool>>,
) -> rmw_ret_t {
    check_channel(Channel::Request, topic, result)
}

/// Checks whether a DDS topic carries a service's replies.
///
/// \param[out] result Whether it is `rr/...Reply`.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_is_ros_service_reply_topic(
    topic: rdc_string_t<'_>,
    result: Option<&mut MaybeUninit<bool>>,
) -> rmw_ret_t {
    check_channel(Channel::Reply, topic, result)
}
