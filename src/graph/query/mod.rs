//! The results of queries. Each is independent of the graph, and is read with no lock held.

mod by_topic;
mod demangle;
mod listing;
mod listing_cache;
mod services;

pub use by_topic::EndpointList;
pub use demangle::{Demangler, Filter, NameTable, TopicsAndTypes, get_memoized_rows};
pub use listing::Listing;
pub use listing_cache::ListingCache;
pub use services::{Pairing, ServiceEndpoint, pair_service_endpoints};
