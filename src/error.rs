//! The error type of every call.

use crate::limits::Limit;
use std::io;

/// The result of a call that may fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The cause of a failed call. Text from users is already escaped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An argument violates the call's contract.
    #[error("{0}")]
    InvalidArgument(String),
    /// The input, or the graph with it, would exceed a limit.
    #[error("{} is over the limit of {} {}", .0.subject, .0.maximum, .0.unit)]
    LimitExceeded(&'static Limit),
    /// A local call named a participant that is not visible in the graph.
    #[error("participant {0} is not in the graph")]
    UnknownParticipant(String),
    /// A call named a node that is not in the graph.
    #[error("node '{0}' is not in the graph")]
    UnknownNode(String),
    /// Several contexts of this process have a node with the requested name.
    #[error("several contexts of this process have a node '{0}'")]
    AmbiguousNode(String),
    /// The caller's allocator, or a callback, ran out of memory.
    #[error("failed to allocate memory for the result")]
    OutOfMemory,
    /// User data has a hash field that is not a type hash.
    #[error("user data contains a malformed type hash: '{0}'")]
    MalformedHash(String),
    /// The publish callback did not send the announcement.
    #[error("failed to publish the participant's announcement")]
    PublishFailed,
    /// A callback requested that the call stop without a rollback.
    #[error("a callback interrupted the call")]
    Interrupted,
    /// A callback made a call that would wait for that callback to return.
    #[error("this call cannot be made from inside the callback")]
    Reentered,
    /// A watch has no more events, and its graph is finalised.
    #[error("the watched cache has been finalised")]
    Closed,
    /// The cache or watch that a thread waited on was finalised.
    #[error("the cache or watch was finalised during the wait")]
    Finalized,
    /// An earlier panic may have left a change partially applied.
    #[error("the graph cannot be used after an internal error (panic)")]
    Corrupted,
    /// An enclave lacks a required file.
    #[error("security file '{0}' does not exist")]
    FileAbsent(String),
    /// An enclave has the file, but it cannot be used.
    #[error("security file '{path}' cannot be used: {cause}")]
    FileUnusable {
        /// The file's path.
        path: String,
        /// The reason.
        cause: io::Error,
    },
    /// Security is enforced, and the init options have no security root path.
    #[error("security is enforced, but no security root path is set")]
    NoSecurityRoot,
    /// Init options belong to another RMW.
    #[error("the init options belong to '{0}', another RMW implementation")]
    IncorrectImplementation(String),
}
