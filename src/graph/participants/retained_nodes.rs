//! Restores the nodes of a participant that reconnected, one node at a time.
//!
//! The participant may have destroyed nodes while it was unreachable, and its new announcement may
//! never arrive. An endpoint is *fresh* if discovery has reported it since the last removal. A
//! retained node is visible only while it claims a fresh endpoint.

use crate::gid::Gid;
use crate::graph::types::{Action, EndpointKind, NodeRecord, NodeView};

pub struct RetainedNodes<const N: usize> {
    pub nodes: Vec<NodeRecord<N>>,
    /// For each node, how many of its claims are to fresh endpoints.
    fresh_claim_counts: Vec<u32>,
    /// Every claim with the index of its node, sorted.
    claims: Vec<((EndpointKind, Gid<N>), u32)>,
}

impl<const N: usize> RetainedNodes<N> {
    /// The participant must have no fresh endpoint yet.
    pub fn new(nodes: Vec<NodeRecord<N>>) -> Self {
        let mut claims = Vec::new();
        for (node_index, node) in (0..).zip(&nodes) {
            for kind in EndpointKind::ALL {
                claims
                    .extend(node.gids[kind as usize].iter().map(|&gid| ((kind, gid), node_index)));
            }
        }
        claims.sort_unstable();
        Self { fresh_claim_counts: vec![0; nodes.len()], nodes, claims }
    }

    /// Counts an added or removed fresh endpoint. Returns the visible nodes if they changed.
    pub fn count_fresh_endpoint(
        &mut self,
        action: Action,
        endpoint: (EndpointKind, Gid<N>),
    ) -> Option<Vec<NodeView<'_, N>>> {
        let start_index = self.claims.partition_point(|claim| claim.0 < endpoint);
        let mut has_changed = false;
        for &(_, node_index) in
            self.claims[start_index..].iter().take_while(|claim| claim.0 == endpoint)
        {
            let claim_count = &mut self.fresh_claim_counts[node_index as usize];
            let was_visible = *claim_count != 0;
            *claim_count = if action == Action::Add { *claim_count + 1 } else { *claim_count - 1 };
            has_changed |= was_visible != (*claim_count != 0);
        }
        let nodes = self.nodes.iter().zip(&self.fresh_claim_counts);
        let visible_nodes =
            nodes.filter(|(_, claim_count)| **claim_count != 0).map(|(node, _)| node.view());
        has_changed.then(|| visible_nodes.collect())
    }
}
