//! Whether a publisher offers what a subscription requests. The reason strings equal stock's.

use super::{Durability, Liveliness, Qos, Reliability};
use crate::time::Duration;

/// The result of comparing two profiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compatibility {
    /// They match.
    Ok,
    /// It depends on a value that is unknown or the system default.
    Warning,
    /// They do not match.
    Error,
}

/// A policy on which a publisher and a subscription can be incompatible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Policy {
    Reliability,
    Durability,
    Deadline,
    Liveliness,
    Lease,
}

/// A profile's value of one policy, in comparable form.
#[derive(Clone, Copy)]
enum PolicyLevel {
    /// A publisher must be at least as strict as a subscription.
    Strictness(u64),
    /// The effective value is not known. The string names the configured value.
    Indeterminate(&'static str),
    /// It is compatible with every value.
    Unconstrained,
}

impl PolicyLevel {
    fn from_enum<T: PartialEq>(
        value: T,
        [relaxed_value, strict_value, default_value, unknown_value]: [T; 4],
    ) -> Self {
        match value {
            value if value == relaxed_value => Self::Strictness(0),
            value if value == strict_value => Self::Strictness(1),
            value if value == default_value => Self::Indeterminate("system_default"),
            value if value == unknown_value => Self::Indeterminate("unknown"),
            _ => Self::Unconstrained,
        }
    }

    fn from_duration(duration: Duration) -> Self {
        match duration {
            Duration::UNSPECIFIED => Self::Strictness(0),
            _ if duration.is_best_available() => Self::Unconstrained,
            _ => Self::Strictness(Duration::INFINITE.as_nanos() - duration.as_nanos()),
        }
    }
}

impl Policy {
    /// Every policy, in the order of the reasons.
    pub const ALL: [Self; 5] =
        [Self::Reliability, Self::Durability, Self::Deadline, Self::Liveliness, Self::Lease];

    /// The policy's name in ROS.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reliability => "reliability",
            Self::Durability => "durability",
            Self::Deadline => "deadline",
            Self::Liveliness => "liveliness",
            Self::Lease => "liveliness_lease_duration",
        }
    }

    fn get_level(self, qos: &Qos) -> PolicyLevel {
        match self {
            Self::Reliability => PolicyLevel::from_enum(
                qos.reliability,
                [
                    Reliability::BEST_EFFORT,
                    Reliability::RELIABLE,
                    Reliability::SYSTEM_DEFAULT,
                    Reliability::UNKNOWN,
                ],
            ),
            Self::Durability => PolicyLevel::from_enum(
                qos.durability,
                [
                    Durability::VOLATILE,
                    Durability::TRANSIENT_LOCAL,
                    Durability::SYSTEM_DEFAULT,
                    Durability::UNKNOWN,
                ],
            ),
            Self::Liveliness => PolicyLevel::from_enum(
                qos.liveliness,
                [
                    Liveliness::AUTOMATIC,
                    Liveliness::MANUAL_BY_TOPIC,
                    Liveliness::SYSTEM_DEFAULT,
                    Liveliness::UNKNOWN,
                ],
            ),
            Self::Deadline => PolicyLevel::from_duration(qos.deadline),
            Self::Lease => PolicyLevel::from_duration(qos.lease),
        }
    }

    /// Returns the strictness of `qos`, if it is known. A publisher that is less strict than a
    /// subscription does not match it.
    pub(crate) fn get_strictness(self, qos: &Qos) -> Option<u64> {
        match self.get_level(qos) {
            PolicyLevel::Strictness(strictness) => Some(strictness),
            _ => None,
        }
    }

    /// Returns the reason string for a publisher that is not strict enough.
    pub(crate) fn get_error_reason(self, publisher: &Qos) -> &'static str {
        match self {
            Self::Reliability => "Best effort publisher and reliable subscription",
            Self::Durability => "Volatile publisher and transient local subscription",
            Self::Deadline if publisher.deadline == Duration::UNSPECIFIED => {
                "Subscription has a deadline, but publisher does not"
            }
            Self::Deadline => "Subscription deadline is less than publisher deadline",
            Self::Liveliness => {
                "Publisher's liveliness is automatic and subscription's is manual by topic"
            }
            Self::Lease if publisher.lease == Duration::UNSPECIFIED => {
                "Subscription has a liveliness lease duration, but publisher does not"
            }
            Self::Lease => "Subscription liveliness lease duration is less than publisher",
        }
    }
}

/// The warnings for an indeterminate policy on one side or both. The value's name follows each.
struct WarningText {
    policy: Policy,
    combined_text: [&'static str; 2],
    writer_text: &'static str,
    reader_text: &'static str,
}

const WARNING_TEXTS: [WarningText; 3] = [
    WarningText {
        policy: Policy::Reliability,
        combined_text: ["WARNING: Publisher reliability is ", " and subscription reliability is "],
        writer_text: "WARNING: Reliable subscription, but publisher is ",
        reader_text: "WARNING: Best effort publisher, but subscription is ",
    },
    WarningText {
        policy: Policy::Durability,
        // The spelling is stock's.
        combined_text: ["WARNING: Publisher durabilty is ", " and subscription durability is "],
        writer_text: "WARNING: Transient local subscription, but publisher is ",
        reader_text: "WARNING: Volatile publisher, but subscription is ",
    },
    WarningText {
        policy: Policy::Liveliness,
        combined_text: ["WARNING: Publisher liveliness is ", " and subscription liveliness is "],
        writer_text: "WARNING: Subscription's liveliness is manual by topic, but publisher's is ",
        reader_text: "WARNING: Publisher's liveliness is automatic, but subscription's is ",
    },
];

/// Compares two profiles, and passes the reasons to `write_reason` in fragments. Errors suppress
/// warnings.
pub fn check_compatible(
    publisher: &Qos,
    subscription: &Qos,
    mut write_reason: impl FnMut(&str),
) -> Compatibility {
    let mut compatibility = Compatibility::Ok;
    for policy in Policy::ALL {
        let levels = policy.get_strictness(publisher).zip(policy.get_strictness(subscription));
        if levels.is_some_and(|(offer, request)| offer < request) {
            compatibility = Compatibility::Error;
            write_reason("ERROR: ");
            write_reason(policy.get_error_reason(publisher));
            write_reason(";");
        }
    }
    if compatibility == Compatibility::Error {
        return compatibility;
    }
    for warning in &WARNING_TEXTS {
        let (message, value) =
            match (warning.policy.get_level(publisher), warning.policy.get_level(subscription)) {
                (PolicyLevel::Indeterminate(offer), PolicyLevel::Indeterminate(request)) => {
                    write_reason(warning.combined_text[0]);
                    write_reason(offer);
                    (warning.combined_text[1], request)
                }
                (PolicyLevel::Indeterminate(offer), PolicyLevel::Strictness(1)) => {
                    (warning.writer_text, offer)
                }
                (PolicyLevel::Strictness(0), PolicyLevel::Indeterminate(request)) => {
                    (warning.reader_text, request)
                }
                _ => continue,
            };
        compatibility = Compatibility::Warning;
        write_reason(message);
        write_reason(value);
        write_reason(";");
    }
    compatibility
}
