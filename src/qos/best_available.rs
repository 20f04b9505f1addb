//! Resolves the best-available policies of a profile, so that it is compatible with every peer.

use super::{Durability, Liveliness, Qos, Reliability};
use crate::time::Duration;
use std::cmp::{max_by_key, min_by_key};

/// Orders by length. Ties are broken by the fields, so the result is independent of peer order.
fn get_sort_key(duration: &Duration) -> (u64, u64, u64) {
    (duration.as_nanos(), duration.sec, duration.nsec)
}

/// Returns the shortest request that both offers satisfy. Unspecified counts as infinite.
fn merge_offers(left: Duration, right: Duration) -> Duration {
    let max_duration = max_by_key(left, right, get_sort_key);
    let is_finite = max_duration.as_nanos() < Duration::INFINITE.as_nanos();
    if is_finite && [left, right].contains(&Duration::UNSPECIFIED) {
        return Duration::UNSPECIFIED;
    }
    max_duration
}

/// Returns the longest offer that satisfies both requests.
fn merge_requests(left: Duration, right: Duration) -> Duration {
    let requests = [left, right].into_iter().filter(|&request| request != Duration::UNSPECIFIED);
    let durations = requests.map(|request| min_by_key(request, Duration::INFINITE, get_sort_key));
    durations.min_by_key(get_sort_key).unwrap_or(Duration::UNSPECIFIED)
}

type MergeFunction = fn(Duration, Duration) -> Duration;

/// Merges a peer's duration into `accumulator`, unless the peer's is itself best available.
fn merge_duration(
    accumulator: &mut Option<Duration>,
    peer_duration: Duration,
    merge_pair: MergeFunction,
) {
    if !peer_duration.is_best_available() {
        *accumulator = Some(merge_pair(accumulator.unwrap_or(peer_duration), peer_duration));
    }
}

/// The policies of a set of peers, aggregated.
#[derive(Default)]
struct PeerQosSummary {
    peer_count: usize,
    reliable_count: usize,
    transient_local_count: usize,
    manual_liveliness_count: usize,
    deadline: Option<Duration>,
    lease: Option<Duration>,
}

impl PeerQosSummary {
    fn from_peers(peers: impl Iterator<Item = Qos>, merge_pair: MergeFunction) -> Self {
        let mut summary = Self::default();
        for Qos { reliability, durability, liveliness, deadline, lease, .. } in peers {
            summary.peer_count += 1;
            summary.reliable_count += usize::from(reliability == Reliability::RELIABLE);
            summary.transient_local_count += usize::from(durability == Durability::TRANSIENT_LOCAL);
            summary.manual_liveliness_count +=
                usize::from(liveliness == Liveliness::MANUAL_BY_TOPIC);
            merge_duration(&mut summary.deadline, deadline, merge_pair);
            merge_duration(&mut summary.lease, lease, merge_pair);
        }
        summary
    }

    /// Returns a profile with the merged durations, and each other policy as the flags select.
    fn build_profile(
        &self,
        is_reliable: bool,
        is_transient_local: bool,
        is_manual_by_topic: bool,
    ) -> Qos {
        Qos {
            reliability: if is_reliable { Reliability::RELIABLE } else { Reliability::BEST_EFFORT },
            durability: if is_transient_local {
                Durability::TRANSIENT_LOCAL
            } else {
                Durability::VOLATILE
            },
            liveliness: if is_manual_by_topic {
                Liveliness::MANUAL_BY_TOPIC
            } else {
                Liveliness::AUTOMATIC
            },
            deadline: self.deadline.unwrap_or(Duration::UNSPECIFIED),
            lease: self.lease.unwrap_or(Duration::UNSPECIFIED),
            ..Qos::default()
        }
    }
}

impl Qos {
    /// Whether any policy is best available.
    pub fn has_best_available(&self) -> bool {
        self.resolve_for_service() != *self
    }

    /// Returns the strictest request that all `publishers` satisfy. With no publisher it is the
    /// least strict one, which matches any later publisher.
    pub fn resolve_for_subscription(&self, publishers: impl Iterator<Item = Qos>) -> Qos {
        let summary = PeerQosSummary::from_peers(publishers, merge_offers);
        let is_offered_by_all = |offer_count| offer_count != 0 && offer_count == summary.peer_count;
        self.replace_best_available(&summary.build_profile(
            is_offered_by_all(summary.reliable_count),
            is_offered_by_all(summary.transient_local_count),
            is_offered_by_all(summary.manual_liveliness_count),
        ))
    }

    /// Returns an offer that satisfies all `subscriptions`.
    pub fn resolve_for_publisher(&self, subscriptions: impl Iterator<Item = Qos>) -> Qos {
        let summary = PeerQosSummary::from_peers(subscriptions, merge_requests);
        let is_manual_by_topic = summary.manual_liveliness_count != 0;
        self.replace_best_available(&summary.build_profile(true, true, is_manual_by_topic))
    }

    /// Returns the profile with the values of rmw's default for services. Peers are not used.
    pub fn resolve_for_service(&self) -> Qos {
        self.replace_best_available(&Qos {
            reliability: Reliability::RELIABLE,
            durability: Durability::VOLATILE,
            ..Qos::default()
        })
    }

    /// Replaces each best-available policy with that of `resolved_qos`.
    fn replace_best_available(&self, resolved_qos: &Qos) -> Qos {
        let select_qos =
            |is_best_available: bool| if is_best_available { resolved_qos } else { self };
        Qos {
            reliability: select_qos(self.reliability == Reliability::BEST_AVAILABLE).reliability,
            durability: select_qos(self.durability == Durability::BEST_AVAILABLE).durability,
            liveliness: select_qos(self.liveliness == Liveliness::BEST_AVAILABLE).liveliness,
            deadline: select_qos(self.deadline.is_best_available()).deadline,
            lease: select_qos(self.lease.is_best_available()).lease,
            ..*self
        }
    }
}
