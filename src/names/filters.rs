//! The demanglers that select DDS topics for a names-and-types query, and convert their names.

use super::{Channel, demangle_service_type, demangle_type, parse_service_name};

/// A demangler for ROS's own names. Those for topic names omit a topic of another channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RosDemangler {
    /// Any name, unchanged.
    Raw,
    /// The name of a topic.
    Topic,
    /// The name of a service, from its requests.
    Request,
    /// The name of a service, from its replies.
    Reply,
    /// The name of a service, from either.
    Service,
    /// The type of a topic.
    Type,
    /// The type of a service.
    ServiceType,
}

impl RosDemangler {
    /// Every demangler, in the order of their declaration.
    pub const ALL: [Self; 7] = [
        Self::Raw,
        Self::Topic,
        Self::Request,
        Self::Reply,
        Self::Service,
        Self::Type,
        Self::ServiceType,
    ];

    /// Appends the name to report, or nothing for a topic that is omitted.
    pub fn demangle(self, name: &[u8], output: &mut Vec<u8>) {
        match self {
            Self::Raw => output.extend(name),
            Self::Topic => output.extend(Channel::Topic.demangle(name).unwrap_or_default()),
            Self::Request => output.extend(Channel::Request.demangle(name).unwrap_or_default()),
            Self::Reply => output.extend(Channel::Reply.demangle(name).unwrap_or_default()),
            Self::Service => output.extend(parse_service_name(name).unwrap_or_default()),
            Self::Type => output.extend(demangle_type(name)),
            Self::ServiceType => output.extend(demangle_service_type(name)),
        }
    }
}

/// The demanglers of one of ROS's listings: for topic names, and for type names.
#[derive(Clone, Copy, Debug)]
pub struct RosFilter(pub RosDemangler, pub RosDemangler);

impl RosFilter {
    /// ROS topics.
    pub const TOPICS: Self = Self(RosDemangler::Topic, RosDemangler::Type);
    /// Services, identified by their requests or their replies.
    pub const SERVICES: Self = Self(RosDemangler::Service, RosDemangler::ServiceType);
    /// Services by their requests.
    pub const REQUESTS: Self = Self(RosDemangler::Request, RosDemangler::ServiceType);
    /// Services by their replies.
    pub const REPLIES: Self = Self(RosDemangler::Reply, RosDemangler::ServiceType);
    /// Every DDS topic.
    pub const RAW: Self = Self(RosDemangler::Raw, RosDemangler::Raw);
}
