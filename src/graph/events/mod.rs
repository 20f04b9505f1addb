//! Change events: their types, how they are generated and queued, and waiting for them.

mod difference;
mod event;
mod journal;
mod queue;
mod signal;

pub use difference::{count_common_affixes, diff_nodes};
pub use event::{Change, Event, Subject};
pub use journal::Journal;
pub use queue::EventQueue;
pub use signal::ChangeSignal;
