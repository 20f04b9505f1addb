//! Converts ROS names and types to their DDS form (mangling), and back (demangling).

mod filters;

pub use filters::{RosDemangler, RosFilter};

use memchr::memmem;

/// The DDS topic that carries announcements.
pub const DISCOVERY_TOPIC: &[u8] = b"ros_discovery_info";

const DDS_NAMESPACE: &[u8] = b"dds_::";

/// The role of a DDS topic in ROS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The messages of a topic.
    Topic,
    /// The requests of a service.
    Request,
    /// The replies of a service.
    Reply,
}

impl Channel {
    /// Every channel.
    pub const ALL: [Self; 3] = [Self::Topic, Self::Request, Self::Reply];

    fn get_affixes(self) -> (&'static [u8], &'static [u8]) {
        match self {
            Self::Topic => (b"rt/", b""),
            Self::Request => (b"rq/", b"Request"),
            Self::Reply => (b"rr/", b"Reply"),
        }
    }

    /// The DDS topic for a ROS name. A name that already has a DDS prefix is unchanged.
    pub fn mangle(self, name: &[u8]) -> Vec<u8> {
        if Self::ALL.iter().any(|channel| name.starts_with(channel.get_affixes().0)) {
            return name.to_vec();
        }
        let slash_count = name.iter().take_while(|&&byte| byte == b'/').count();
        let (prefix, suffix) = self.get_affixes();
        [prefix, &name[slash_count..], suffix].concat()
    }

    /// The ROS name of a DDS topic, if the topic belongs to this channel.
    pub fn demangle(self, topic: &[u8]) -> Option<&[u8]> {
        let (prefix, suffix) = self.get_affixes();
        let stem = topic.strip_prefix(prefix)?.strip_suffix(suffix)?;
        // The result starts with the last byte of `prefix`, which is a slash.
        Some(&topic[prefix.len() - 1..prefix.len() + stem.len()])
    }

    /// The channel and ROS name of a DDS topic, or `None` if it is not a ROS topic.
    pub fn parse_topic(topic: &[u8]) -> Option<(Self, &[u8])> {
        Self::ALL.into_iter().find_map(|channel| Some((channel, channel.demangle(topic)?)))
    }
}

/// `/chatter` for `rt/chatter`. Any other name is unchanged.
pub fn demangle_topic_name(topic: &[u8]) -> &[u8] {
    Channel::Topic.demangle(topic).unwrap_or(topic)
}

/// `/add` for `rq/addRequest` and `rr/addReply`. Any other name is unchanged.
pub fn demangle_service_name(topic: &[u8]) -> &[u8] {
    parse_service_name(topic).unwrap_or(topic)
}

/// The service that a request or reply topic belongs to.
pub fn parse_service_name(topic: &[u8]) -> Option<&[u8]> {
    Channel::Request.demangle(topic).or_else(|| Channel::Reply.demangle(topic))
}

/// `std_msgs/msg/String` for `std_msgs::msg::dds_::String_`. Any other type is unchanged.
pub fn demangle_type(dds_type: &[u8]) -> Vec<u8> {
    demangle_type_with_suffixes(dds_type, &[b"_"])
}

/// `std_srvs/srv/Empty` for the DDS type of its request or response. Any other is unchanged.
pub fn demangle_service_type(dds_type: &[u8]) -> Vec<u8> {
    demangle_type_with_suffixes(dds_type, &[b"_Request_", b"_Response_"])
}

fn demangle_type_with_suffixes(dds_type: &[u8], suffixes: &[&[u8]]) -> Vec<u8> {
    let parts = memmem::rfind(dds_type, DDS_NAMESPACE).and_then(|index| {
        let (scope, name) = (&dds_type[..index], &dds_type[index + DDS_NAMESPACE.len()..]);
        let name = suffixes.iter().find_map(|suffix| name.strip_suffix(*suffix))?;
        (scope.is_empty() || scope.ends_with(b"::")).then_some((scope, name))
    });
    let Some((scope, name)) = parts else {
        return dds_type.to_vec();
    };
    [&replace_substring(scope, b"::", b"/"), name].concat()
}

/// The DDS type for an introspection namespace (`std_msgs::msg`, or C's `std_msgs__msg`) and name.
pub fn mangle_type(namespace: &[u8], name: &[u8]) -> Vec<u8> {
    let separator: &[u8] = if namespace.is_empty() { b"" } else { b"::" };
    [&replace_substring(namespace, b"__", b"::"), separator, DDS_NAMESPACE, name, b"_"].concat()
}

fn replace_substring(mut text: &[u8], pattern: &[u8], replacement: &[u8]) -> Vec<u8> {
    let mut output = Vec::with_capacity(text.len());
    while let Some(index) = memmem::find(text, pattern) {
        output.extend(text[..index].iter().chain(replacement));
        text = &text[index + pattern.len()..];
    }
    output.extend(text);
    output
}
