//! Formatting that several commands share.

use rmw_dds_common_rs::inspect::{ResourceKind, Role};
use rmw_dds_common_rs::qos::{History, Qos};
use rmw_dds_common_rs::text::escape_text;
use rmw_dds_common_rs::time::Duration;

/// Returns `1 node` or `2 nodes`.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns `name [type, other type]`.
pub fn format_typed_name(name: &[u8], types: impl IntoIterator<Item = Vec<u8>>) -> String {
    let types: Vec<_> = types.into_iter().map(|type_name| escape_text(&type_name)).collect();
    format!("{} [{}]", escape_text(name), types.join(", "))
}

/// Returns the verb for a node that has `role` in a resource of `kind`.
pub fn get_role_verb(kind: ResourceKind, role: Role) -> &'static str {
    match (kind.has_servers(), role) {
        (false, Role::Provider) => "publishes",
        (false, Role::Consumer) => "subscribes to",
        (true, Role::Provider) => "serves",
        (true, Role::Consumer) => "calls",
    }
}

/// The text for an infinite duration.
pub const UNLIMITED_TEXT: &str = "none";

/// Returns each policy's name and value. The value is `None` if discovery did not report it.
pub fn format_policies(qos: &Qos) -> [(&'static str, Option<String>); 7] {
    let format_known_value = |value: &str| (value != "unknown").then(|| value.to_owned());
    let format_duration = |duration: Duration| {
        Some(match duration.as_nanos() {
            0 => UNLIMITED_TEXT.to_owned(),
            nanoseconds => format!("{:?}", std::time::Duration::from_nanos(nanoseconds)),
        })
    };
    let history = match qos.history {
        History::KEEP_LAST => Some(format!("keep_last {}", qos.depth)),
        history => format_known_value(history.name()),
    };
    [
        ("reliability", format_known_value(qos.reliability.name())),
        ("durability", format_known_value(qos.durability.name())),
        ("history", history),
        ("liveliness", format_known_value(qos.liveliness.name())),
        ("deadline", format_duration(qos.deadline)),
        ("lifespan", format_duration(qos.lifespan)),
        ("liveliness_lease_duration", format_duration(qos.lease)),
    ]
}
