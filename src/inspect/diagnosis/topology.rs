//! The warnings about the providers and consumers of a topic, service or action.

use super::participants::NodelessParticipants;
use super::{Endpoints, ResourceChecker};
use crate::graph::EndpointRecord;
use crate::inspect::{
    GuidInfo, Problem, ResourceKind, Role, Vendor, is_plain_dds_participant, is_unclaimed,
};
use crate::qos::Durability;

impl<'a, const N: usize> ResourceChecker<'a, N> {
    fn filter_endpoints(
        &self,
        role: Role,
        predicate: impl Fn(&EndpointRecord<N>) -> bool,
    ) -> Endpoints<'a, N> {
        self.resource.get_endpoints(role).iter().filter(|endpoint| predicate(endpoint)).collect()
    }

    fn is_plain_dds(&self, endpoint: &EndpointRecord<N>) -> bool {
        is_plain_dds_participant(self.snapshot, &endpoint.participant)
    }

    /// On ROS topics, the inputs of a plain DDS application are counted in its own finding.
    pub(super) fn check_provider_exists(&mut self) {
        let kind = self.resource.kind;
        if !self.resource.get_endpoints(Role::Provider).is_empty() {
            return;
        }
        let mut consumers = self.resource.collect_subscribers();
        consumers.extend(self.resource.get_endpoints(Role::Consumer));
        consumers.retain(|endpoint| kind == ResourceKind::Dds || !self.is_plain_dds(endpoint));
        if !consumers.is_empty() {
            let problem = if kind.has_servers() { Problem::NoServer } else { Problem::NoPublisher };
            let (role, nodes) =
                (kind.get_role_name(Role::Provider), self.format_node_names(&consumers));
            self.add_finding(problem, [&[], &consumers], format!("no {role} for {nodes}"));
        }
    }

    pub(super) fn check_duplicate_servers(&mut self) {
        let server_count = self.resource.get_endpoints(Role::Provider).len();
        if !self.resource.kind.has_servers() || server_count < 2 {
            return;
        }
        let servers = self.filter_endpoints(Role::Provider, |_| true);
        // Nodes with the same name share their parameter services. DuplicateNodeName reports that.
        if self.resource.is_infrastructure() && self.collect_node_names(&servers).len() == 1 {
            return;
        }
        let count_text =
            if server_count == 2 { "twice".to_owned() } else { format!("{server_count} times") };
        let nodes = self.format_node_names(&servers);
        let description =
            format!("{server_count} servers, in {nodes}: each request runs {count_text}");
        self.add_finding(Problem::DuplicateServer, [&servers, &[]], description);
    }

    /// Cyclone's RMW serializes the request ID before the payload. Other RMWs send it separately.
    pub(super) fn check_mixed_vendors(&mut self) {
        if !self.resource.kind.has_servers() {
            return;
        }
        for cyclone_role in Role::ALL {
            let endpoints = Role::ALL.map(|role| {
                self.filter_endpoints(role, |endpoint| {
                    let vendor = GuidInfo(&endpoint.gid).get_vendor();
                    vendor.is_some() && (vendor == Some(Vendor::Cyclone)) == (role == cyclone_role)
                })
            });
            if endpoints.iter().any(Vec::is_empty) {
                continue;
            }
            let other_endpoints = &endpoints[cyclone_role.to_opposite() as usize];
            let mut description = format!(
                "Cyclone DDS in {}, but not in {}: requests are framed differently",
                self.format_node_names(&endpoints[cyclone_role as usize]),
                self.format_node_names(other_endpoints),
            );
            let mut vendors =
                other_endpoints.iter().map(|endpoint| GuidInfo(&endpoint.gid).get_vendor());
            if vendors.any(|vendor| vendor == Some(Vendor::Connext)) {
                description += ", unless Connext runs with RMW_CONNEXT_CYCLONE_COMPATIBILITY_MODE";
            }
            self.add_finding(Problem::MixedVendors, [&endpoints[0], &endpoints[1]], description);
        }
    }

    pub(super) fn check_volatile_subscriptions(&mut self) {
        let has_durability = |endpoint: &EndpointRecord<N>, durability| {
            self.snapshot.attributes(endpoint).qos.durability == durability
        };
        let publishers = self.resource.get_endpoints(Role::Provider);
        if self.resource.kind != ResourceKind::Topic
            || self.resource.name == b"/rosout"
            || publishers.iter().all(|writer| self.is_plain_dds(writer))
            || !publishers.iter().all(|writer| has_durability(writer, Durability::TRANSIENT_LOCAL))
        {
            return;
        }
        let subscriptions = self.filter_endpoints(Role::Consumer, |reader| {
            has_durability(reader, Durability::VOLATILE)
        });
        if !subscriptions.is_empty() {
            let description = format!(
                "the volatile subscription of {} receives no earlier message, which matters only if \
                 the topic is latched (every publisher is transient local)",
                self.format_node_names(&subscriptions),
            );
            self.add_finding(Problem::MissesLatched, [&[], &subscriptions], description);
        }
    }

    /// A process may use DDS directly on other topics, and `nodeless_participants` have their own findings.
    pub(super) fn check_unclaimed_endpoints(
        &mut self,
        nodeless_participants: &NodelessParticipants<N>,
    ) {
        let is_reported = |endpoint: &&EndpointRecord<N>| {
            self.resource.kind != ResourceKind::Dds
                && is_unclaimed(self.snapshot, endpoint)
                && !nodeless_participants.contains_key(&endpoint.participant)
        };
        let [providers, consumers]: [Endpoints<N>; 2] = Role::ALL.map(|role| {
            let topics = self.resource.topics.iter();
            topics.flat_map(|topic| topic.get_endpoints(role)).filter(is_reported).collect()
        });
        let unclaimed_endpoints = [&providers[..], &consumers].concat();
        if !unclaimed_endpoints.is_empty() {
            let description = format!(
                "no node claims the endpoints of {}",
                self.format_node_names(&unclaimed_endpoints)
            );
            self.add_finding(Problem::UnclaimedEndpoint, [&providers, &consumers], description);
        }
    }
}
