//! Quality of service: compatibility checks, and the resolution of best-available policies.

mod best_available;
mod compatibility;

pub use compatibility::{Compatibility, Policy, check_compatible};

use crate::time::Duration;

/// Defines a policy as a number rather than an enum: the graph must return an unrecognised
/// value unchanged. The numbers are rmw's.
macro_rules! define_policy {
    ($(#[$doc:meta])* $policy:ident { $($value:ident = $number:literal $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $policy(pub u32);

        impl $policy {
            $(#[doc = $name] pub const $value: Self = Self($number);)*

            /// The value's name in ROS.
            pub fn name(self) -> &'static str {
                match self.0 {
                    $($number => $name,)*
                    _ => "unknown",
                }
            }
        }
    };
}

define_policy! {
    /// Which samples are kept.
    History {
        SYSTEM_DEFAULT = 0 "system_default",
        KEEP_LAST = 1 "keep_last",
        KEEP_ALL = 2 "keep_all",
    }
}

define_policy! {
    /// Whether lost samples are retransmitted.
    Reliability {
        SYSTEM_DEFAULT = 0 "system_default",
        RELIABLE = 1 "reliable",
        BEST_EFFORT = 2 "best_effort",
        UNKNOWN = 3 "unknown",
        BEST_AVAILABLE = 4 "best_available",
    }
}

define_policy! {
    /// Whether late subscriptions receive earlier samples.
    Durability {
        SYSTEM_DEFAULT = 0 "system_default",
        TRANSIENT_LOCAL = 1 "transient_local",
        VOLATILE = 2 "volatile",
        UNKNOWN = 3 "unknown",
        BEST_AVAILABLE = 4 "best_available",
    }
}

define_policy! {
    /// How a publisher asserts its liveliness.
    Liveliness {
        SYSTEM_DEFAULT = 0 "system_default",
        AUTOMATIC = 1 "automatic",
        MANUAL_BY_TOPIC = 3 "manual_by_topic",
        UNKNOWN = 4 "unknown",
        BEST_AVAILABLE = 5 "best_available",
    }
}

/// The fields of `rmw_qos_profile_t`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Qos {
    pub history: History,
    pub depth: usize,
    pub reliability: Reliability,
    pub durability: Durability,
    pub deadline: Duration,
    pub lifespan: Duration,
    pub liveliness: Liveliness,
    pub lease: Duration,
    pub avoid_ros_namespace_conventions: bool,
}
