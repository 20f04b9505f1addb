//! The graph cache: the participants, nodes, endpoints and topics of a ROS graph.
//!
//! The modules are listed in dependency order: each imports only from those before it.

mod store;

mod types;

mod codec;

mod events;

mod endpoints;

mod participants;

mod query;

mod state;

mod cache;

mod queries;
mod registry;
mod serialization;
mod snapshot;
mod watch;

pub use cache::{Callback, Graph};
pub use events::{Change, Event, Subject};
pub use participants::{NodeList, NodeListEntry, SharedNodeName};
pub use query::{Demangler, EndpointList, Filter, Listing, Pairing, ServiceEndpoint};
pub use registry::Registry;
pub use snapshot::builder::SnapshotBuilder;
pub use snapshot::{EndpointRecord, Owner, ParticipantRecord, Snapshot, TopicView};
pub use types::{
    Action, DiscoveredEndpoint, EditTarget, Effect, EndpointAttributes, EndpointInfo, EndpointKind,
    NodeName, NodeRecord, NodeView,
};
pub use watch::Watch;
