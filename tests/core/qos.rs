//! QoS compatibility, and resolution of best-available policies.

use crate::arbitrary::{check_property, generate_qos};
use proptest::collection::vec;
use rmw_dds_common_rs::qos::{Compatibility, Policy, Qos, check_compatible};
use rmw_dds_common_rs::qos::{Durability, Liveliness, Reliability};
use rmw_dds_common_rs::time::Duration;

const UNSPECIFIED_DURATION: Duration = Duration::UNSPECIFIED;
const INFINITE_DURATION: Duration = Duration::INFINITE;
const BEST_AVAILABLE_DURATION: Duration = Duration::BEST_AVAILABLE;
const ONE_SECOND: Duration = Duration::new(1, 0);
const TWO_SECONDS: Duration = Duration::new(0, 2_000_000_000);

type Policies = (Reliability, Durability, Liveliness);
const WEAKEST_POLICIES: Policies =
    (Reliability::BEST_EFFORT, Durability::VOLATILE, Liveliness::AUTOMATIC);
const STRICTEST_POLICIES: Policies =
    (Reliability::RELIABLE, Durability::TRANSIENT_LOCAL, Liveliness::MANUAL_BY_TOPIC);
const BEST_AVAILABLE_POLICIES: Policies =
    (Reliability::BEST_AVAILABLE, Durability::BEST_AVAILABLE, Liveliness::BEST_AVAILABLE);
const DEFAULT_POLICIES: Policies =
    (Reliability::SYSTEM_DEFAULT, Durability::SYSTEM_DEFAULT, Liveliness::SYSTEM_DEFAULT);
const UNKNOWN_POLICIES: Policies = (Reliability::UNKNOWN, Durability::UNKNOWN, Liveliness::UNKNOWN);

fn make_profile((reliability, durability, liveliness): Policies, duration: Duration) -> Qos {
    Qos {
        reliability,
        durability,
        liveliness,
        deadline: duration,
        lease: duration,
        ..Qos::default()
    }
}

fn check_profiles(publisher: Qos, subscription: Qos) -> (Compatibility, String) {
    let mut reasons = String::new();
    (check_compatible(&publisher, &subscription, |fragment| reasons.push_str(fragment)), reasons)
}

/// A reference implementation of DDS's requested/offered rule.
fn is_incompatible(policy: Policy, offer: &Qos, request: &Qos) -> bool {
    let to_nanos = |duration: Duration| {
        let max_nanos = i64::MAX as u128;
        match (u128::from(duration.sec) * 1_000_000_000 + u128::from(duration.nsec)).min(max_nanos)
        {
            0 => Some(max_nanos),
            nanos => (nanos != max_nanos - 1).then_some(nanos),
        }
    };
    let is_longer = |offer, request| {
        to_nanos(offer).zip(to_nanos(request)).is_some_and(|(left, right)| left > right)
    };
    match policy {
        Policy::Reliability => {
            (offer.reliability, request.reliability) == (WEAKEST_POLICIES.0, STRICTEST_POLICIES.0)
        }
        Policy::Durability => {
            (offer.durability, request.durability) == (WEAKEST_POLICIES.1, STRICTEST_POLICIES.1)
        }
        Policy::Liveliness => {
            (offer.liveliness, request.liveliness) == (WEAKEST_POLICIES.2, STRICTEST_POLICIES.2)
        }
        Policy::Deadline => is_longer(offer.deadline, request.deadline),
        Policy::Lease => is_longer(offer.lease, request.lease),
    }
}

#[test]
fn durations_compare_by_length() {
    let unspecified_errors = "ERROR: Subscription has a deadline, but publisher does not;\
        ERROR: Subscription has a liveliness lease duration, but publisher does not;";
    let length_errors = "ERROR: Subscription deadline is less than publisher deadline;\
        ERROR: Subscription liveliness lease duration is less than publisher;";
    // In 64 bits, this duration's nanoseconds wrap around to 0.29 s.
    let overflowing_duration = Duration::new(18_446_744_074, 0);
    for (offer, request, reasons) in [
        (UNSPECIFIED_DURATION, INFINITE_DURATION, ""),
        (INFINITE_DURATION, UNSPECIFIED_DURATION, ""),
        (ONE_SECOND, UNSPECIFIED_DURATION, ""),
        (UNSPECIFIED_DURATION, ONE_SECOND, unspecified_errors),
        (INFINITE_DURATION, ONE_SECOND, length_errors),
        (UNSPECIFIED_DURATION, BEST_AVAILABLE_DURATION, ""),
        (INFINITE_DURATION, BEST_AVAILABLE_DURATION, ""),
        (BEST_AVAILABLE_DURATION, ONE_SECOND, ""),
        (TWO_SECONDS, ONE_SECOND, length_errors),
        (ONE_SECOND, TWO_SECONDS, ""),
        (Duration::new(2, 0), TWO_SECONDS, ""),
        (Duration::new(0, 1_000_000_001), ONE_SECOND, length_errors),
        (ONE_SECOND, Duration::new(0, 999_999_999), length_errors),
        (Duration::new(u64::MAX, u64::MAX), INFINITE_DURATION, ""),
        (overflowing_duration, ONE_SECOND, length_errors),
        (UNSPECIFIED_DURATION, overflowing_duration, ""),
    ] {
        let (_, actual) = check_profiles(
            make_profile(WEAKEST_POLICIES, offer),
            make_profile(WEAKEST_POLICIES, request),
        );
        assert_eq!(actual, reasons, "{offer:?} {request:?}");
    }
}

#[test]
fn reason_strings_equal_those_of_stock() {
    use Compatibility::{Error, Ok, Warning};
    let errors = "ERROR: Best effort publisher and reliable subscription;\
        ERROR: Volatile publisher and transient local subscription;\
        ERROR: Publisher's liveliness is automatic and subscription's is manual by topic;";
    let unknown_and_default_warnings = "\
        WARNING: Publisher reliability is unknown and subscription reliability is system_default;\
        WARNING: Publisher durabilty is unknown and subscription durability is system_default;\
        WARNING: Publisher liveliness is unknown and subscription liveliness is system_default;";
    let publisher_warnings = "WARNING: Reliable subscription, but publisher is system_default;\
        WARNING: Transient local subscription, but publisher is system_default;\
        WARNING: Subscription's liveliness is manual by topic, but publisher's is system_default;";
    let subscription_warnings = "WARNING: Best effort publisher, but subscription is unknown;\
        WARNING: Volatile publisher, but subscription is unknown;\
        WARNING: Publisher's liveliness is automatic, but subscription's is unknown;";
    for (offer, request, compatibility, reasons) in [
        (WEAKEST_POLICIES, STRICTEST_POLICIES, Error, errors),
        (UNKNOWN_POLICIES, DEFAULT_POLICIES, Warning, unknown_and_default_warnings),
        (DEFAULT_POLICIES, STRICTEST_POLICIES, Warning, publisher_warnings),
        (WEAKEST_POLICIES, UNKNOWN_POLICIES, Warning, subscription_warnings),
        (STRICTEST_POLICIES, UNKNOWN_POLICIES, Ok, ""),
        (DEFAULT_POLICIES, WEAKEST_POLICIES, Ok, ""),
        (BEST_AVAILABLE_POLICIES, STRICTEST_POLICIES, Ok, ""),
        (STRICTEST_POLICIES, WEAKEST_POLICIES, Ok, ""),
        (STRICTEST_POLICIES, STRICTEST_POLICIES, Ok, ""),
    ] {
        assert_eq!(
            check_profiles(
                make_profile(offer, UNSPECIFIED_DURATION),
                make_profile(request, UNSPECIFIED_DURATION)
            ),
            (compatibility, reasons.into())
        );
    }
}

#[test]
fn each_incompatible_policy_reports_one_error_and_suppresses_warnings() {
    check_property(vec([generate_qos(), generate_qos()], 16), |pairs| {
        for [offer, request] in pairs {
            let error_count = Policy::ALL
                .iter()
                .filter(|&&policy| is_incompatible(policy, &offer, &request))
                .count();
            let (compatibility, reasons) = check_profiles(offer, request);
            assert_eq!(reasons.matches("ERROR").count(), error_count);
            assert_eq!(compatibility == Compatibility::Error, error_count > 0);
            assert_eq!(compatibility == Compatibility::Warning, reasons.contains("WARNING"));
        }
    });
}

#[test]
fn subscription_resolves_to_the_strictest_request_that_every_publisher_satisfies() {
    let reliable_policies = (Reliability::RELIABLE, Durability::VOLATILE, Liveliness::AUTOMATIC);
    for (peers, (policies, duration)) in [
        (&[][..], (WEAKEST_POLICIES, UNSPECIFIED_DURATION)),
        (
            &[(STRICTEST_POLICIES, UNSPECIFIED_DURATION), (STRICTEST_POLICIES, ONE_SECOND)],
            (STRICTEST_POLICIES, UNSPECIFIED_DURATION),
        ),
        (
            &[(reliable_policies, INFINITE_DURATION), (STRICTEST_POLICIES, ONE_SECOND)],
            (reliable_policies, INFINITE_DURATION),
        ),
        (
            &[(STRICTEST_POLICIES, TWO_SECONDS), (WEAKEST_POLICIES, ONE_SECOND)],
            (WEAKEST_POLICIES, TWO_SECONDS),
        ),
        (
            &[(UNKNOWN_POLICIES, BEST_AVAILABLE_DURATION), (STRICTEST_POLICIES, ONE_SECOND)],
            (WEAKEST_POLICIES, ONE_SECOND),
        ),
        (
            &[
                (WEAKEST_POLICIES, BEST_AVAILABLE_DURATION),
                (WEAKEST_POLICIES, BEST_AVAILABLE_DURATION),
            ],
            (WEAKEST_POLICIES, UNSPECIFIED_DURATION),
        ),
    ] {
        let publishers = peers.iter().map(|peer| make_profile(peer.0, peer.1));
        let resolved_qos = make_profile(BEST_AVAILABLE_POLICIES, BEST_AVAILABLE_DURATION)
            .resolve_for_subscription(publishers);
        assert_eq!(resolved_qos, make_profile(policies, duration), "{peers:?}");
    }
}

#[test]
fn publisher_resolves_to_an_offer_that_satisfies_every_subscription() {
    let automatic_policies =
        (Reliability::RELIABLE, Durability::TRANSIENT_LOCAL, Liveliness::AUTOMATIC);
    for (peers, (policies, duration)) in [
        (&[][..], (automatic_policies, UNSPECIFIED_DURATION)),
        (
            &[(WEAKEST_POLICIES, UNSPECIFIED_DURATION), (STRICTEST_POLICIES, ONE_SECOND)],
            (STRICTEST_POLICIES, ONE_SECOND),
        ),
        (
            &[(WEAKEST_POLICIES, INFINITE_DURATION), (WEAKEST_POLICIES, ONE_SECOND)],
            (automatic_policies, ONE_SECOND),
        ),
        (
            &[
                (WEAKEST_POLICIES, TWO_SECONDS),
                (WEAKEST_POLICIES, ONE_SECOND),
                (BEST_AVAILABLE_POLICIES, BEST_AVAILABLE_DURATION),
            ],
            (automatic_policies, ONE_SECOND),
        ),
        (
            &[
                (WEAKEST_POLICIES, BEST_AVAILABLE_DURATION),
                (WEAKEST_POLICIES, UNSPECIFIED_DURATION),
            ],
            (automatic_policies, UNSPECIFIED_DURATION),
        ),
    ] {
        let subscriptions = peers.iter().map(|peer| make_profile(peer.0, peer.1));
        let resolved_qos = make_profile(BEST_AVAILABLE_POLICIES, BEST_AVAILABLE_DURATION)
            .resolve_for_publisher(subscriptions);
        assert_eq!(resolved_qos, make_profile(policies, duration), "{peers:?}");
    }
}

#[test]
fn each_best_available_policy_is_resolved_independently() {
    let explicit_qos = make_profile(
        (Reliability::RELIABLE, Durability::VOLATILE, Liveliness::AUTOMATIC),
        ONE_SECOND,
    );
    assert!(!explicit_qos.has_best_available());
    for qos in [
        Qos { reliability: Reliability::BEST_AVAILABLE, ..explicit_qos },
        Qos { durability: Durability::BEST_AVAILABLE, ..explicit_qos },
        Qos { liveliness: Liveliness::BEST_AVAILABLE, ..explicit_qos },
        Qos { deadline: BEST_AVAILABLE_DURATION, ..explicit_qos },
        Qos { lease: BEST_AVAILABLE_DURATION, ..explicit_qos },
    ] {
        assert!(qos.has_best_available());
        assert_eq!(qos.resolve_for_subscription([explicit_qos].into_iter()), explicit_qos);
    }
}

#[test]
fn service_resolves_to_the_default_profile_for_services() {
    let service_qos = make_profile(
        (Reliability::RELIABLE, Durability::VOLATILE, Liveliness::SYSTEM_DEFAULT),
        UNSPECIFIED_DURATION,
    );
    assert_eq!(
        make_profile(BEST_AVAILABLE_POLICIES, BEST_AVAILABLE_DURATION).resolve_for_service(),
        service_qos
    );
    assert_eq!(
        make_profile(WEAKEST_POLICIES, ONE_SECOND).resolve_for_service(),
        make_profile(WEAKEST_POLICIES, ONE_SECOND)
    );
}

#[test]
fn resolved_profile_is_compatible_with_every_peer() {
    check_property(vec((generate_qos(), vec(generate_qos(), 0..4)), 16), |cases| {
        for (random_profile, peers) in cases {
            for input_qos in [
                make_profile(BEST_AVAILABLE_POLICIES, BEST_AVAILABLE_DURATION),
                Qos { depth: 7, lifespan: BEST_AVAILABLE_DURATION, ..random_profile },
            ] {
                let offer = input_qos.resolve_for_publisher(peers.iter().copied());
                let request = input_qos.resolve_for_subscription(peers.iter().copied());
                // Resolution neither adds nor removes a conflict of an explicit policy.
                for (policy, peer) in
                    peers.iter().flat_map(|peer| Policy::ALL.map(|policy| (policy, peer)))
                {
                    assert_eq!(
                        is_incompatible(policy, &offer, peer),
                        is_incompatible(policy, &input_qos, peer)
                    );
                    assert_eq!(
                        is_incompatible(policy, peer, &request),
                        is_incompatible(policy, peer, &input_qos)
                    );
                }
                for resolved_qos in [offer, request] {
                    assert!(!resolved_qos.has_best_available());
                    assert_eq!(
                        (resolved_qos.depth, resolved_qos.lifespan),
                        (input_qos.depth, input_qos.lifespan)
                    );
                    assert_eq!(resolved_qos != input_qos, input_qos.has_best_available());
                }
                assert_eq!(input_qos.resolve_for_publisher(peers.iter().rev().copied()), offer);
                assert_eq!(
                    input_qos.resolve_for_subscription(peers.iter().rev().copied()),
                    request
                );
            }
        }
    });
}
