//! Mangling and demangling of ROS names and types.

use crate::arbitrary::check_property;
use crate::support::to_text;
use proptest::prelude::*;
use rmw_dds_common_rs::names::{Channel, demangle_service_name, demangle_topic_name, mangle_type};
use rmw_dds_common_rs::names::{demangle_service_type, demangle_type, parse_service_name};

#[test]
fn mangling_adds_the_prefix_and_suffix_of_the_channel() {
    for (channel, name, dds_name) in [
        (Channel::Topic, "/chatter", "rt/chatter"),
        (Channel::Topic, "///a//b", "rt/a//b"),
        (Channel::Topic, "", "rt/"),
        (Channel::Topic, "rt", "rt/rt"),
        (Channel::Topic, "rq/", "rq/"),
        (Channel::Topic, "/rt/a", "rt/rt/a"),
        (Channel::Request, "/add", "rq/addRequest"),
        (Channel::Request, "rt/a", "rt/a"),
        (Channel::Reply, "//add", "rr/addReply"),
        (Channel::Reply, "add", "rr/addReply"),
    ] {
        assert_eq!(to_text(&channel.mangle(name.as_bytes())), dds_name);
    }
}

#[test]
fn non_ros_topic_has_no_channel_and_is_not_demangled() {
    let truncated_topics = ["", "r", "rt", "rq/", "rr/", "rq/a", "Request"];
    let mismatched_topics = ["rtx/a", "/rt/a", "rq/aReply", "rr/aRequest", "rqRequest"];
    for topic in truncated_topics.iter().chain(&mismatched_topics).map(|topic| topic.as_bytes()) {
        assert_eq!((Channel::parse_topic(topic), parse_service_name(topic)), (None, None));
        assert_eq!([demangle_topic_name(topic), demangle_service_name(topic)], [topic; 2]);
    }
}

#[test]
fn only_ros_types_are_demangled() {
    for (dds_type, message_type, service_type) in [
        ("std_msgs::msg::dds_::String_", Some("std_msgs/msg/String"), None),
        ("p::srv::dds_::S_Request_", Some("p/srv/S_Request"), Some("p/srv/S")),
        ("p::srv::dds_::S_Response_", Some("p/srv/S_Response"), Some("p/srv/S")),
        ("dds_::T_", Some("T"), None),
        ("p::msg::dds_::T", None, None),
        ("p::msg::T_", None, None),
        ("dds_::", None, None),
        ("_", None, None),
        ("", None, None),
    ] {
        assert_eq!(to_text(&demangle_type(dds_type.as_bytes())), message_type.unwrap_or(dds_type));
        assert_eq!(
            to_text(&demangle_service_type(dds_type.as_bytes())),
            service_type.unwrap_or(dds_type)
        );
    }
}

#[test]
fn mangling_a_name_round_trips() {
    check_property("(/(rt|rq|Request|Reply|[^/]){1,3}){1,3}", |name| {
        for channel in Channel::ALL {
            let (name, topic) = (name.as_bytes(), channel.mangle(name.as_bytes()));
            assert_eq!(Channel::parse_topic(&topic), Some((channel, name)));
            assert_eq!(parse_service_name(&topic), (channel != Channel::Topic).then_some(name));
            assert_eq!(channel.mangle(&topic), topic);
            let expected = if channel == Channel::Topic { [name, &topic] } else { [&topic, name] };
            assert_eq!([demangle_topic_name(&topic), demangle_service_name(&topic)], expected);
        }
    });
}

#[test]
fn mangling_a_type_round_trips_from_c_and_from_cpp() {
    let parts = ("(dds|[a-z0-9]+)(_dds|_[a-z0-9]+)?", "msg|srv", "(Request|[A-Z_])+");
    check_property((parts, prop_oneof!["::", "__"]), |((package, kind, name), separator)| {
        let mangle_with_suffix = |suffix| {
            mangle_type(
                format!("{package}{separator}{kind}").as_bytes(),
                format!("{name}{suffix}").as_bytes(),
            )
        };
        assert_eq!(to_text(&mangle_with_suffix("")), format!("{package}::{kind}::dds_::{name}_"));
        let service_types = ["_Request", "_Response"]
            .map(|suffix| demangle_service_type(&mangle_with_suffix(suffix)));
        for ros_type in service_types.iter().chain([&demangle_type(&mangle_with_suffix(""))]) {
            assert_eq!(to_text(ros_type), format!("{package}/{kind}/{name}"));
        }
    });
}
