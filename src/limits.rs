//! Limits on the size of input from the network or a caller, and on the size of a graph.

use crate::{Error, Result};

/// One limit, with the text of its error message.
#[derive(Debug, PartialEq, Eq)]
pub struct Limit {
    /// The limited item, such as "a name".
    pub(crate) subject: &'static str,
    /// The largest size that is accepted.
    pub(crate) maximum: usize,
    /// The unit of `maximum`.
    pub(crate) unit: &'static str,
}

impl Limit {
    const fn new(subject: &'static str, maximum: usize, unit: &'static str) -> Self {
        Self { subject, maximum, unit }
    }

    /// Returns [`Error::LimitExceeded`] if `size` exceeds the limit.
    pub fn check(&'static self, size: usize) -> Result<()> {
        if size > self.maximum {
            return Err(Error::LimitExceeded(self));
        }
        Ok(())
    }
}

/// A topic, type, node, namespace or enclave name.
pub const NAME: &Limit = &Limit::new("a name", 1 << 16, "bytes");
/// The nodes of one participant.
pub const ANNOUNCED_NODES: &Limit = &Limit::new("an announcement", 1 << 16, "nodes");
/// The GIDs that the nodes of one participant list.
pub const ANNOUNCED_GIDS: &Limit = &Limit::new("an announcement", 1 << 20, "GIDs");
/// The user data of one DDS entity.
pub const USER_DATA: &Limit = &Limit::new("user data", 1 << 20, "bytes");
/// A file that contains a PKCS#11 URI.
pub(crate) const P11_FILE: &Limit = &Limit::new("the file", 1 << 16, "bytes");
/// The readers and writers of one graph.
pub const ENDPOINTS: &Limit = &Limit::new("the graph", 1 << 22, "endpoints");
/// The participants that are visible in one graph.
pub const PARTICIPANTS: &Limit = &Limit::new("the graph", 1 << 20, "participants");
