//! The nodes of one participant, which an announcement replaces or a local call edits.

use super::node::Node;
use super::nodes_by_name::NodesByName;
use super::participant::Participant;
use crate::gid::Gid;
use crate::graph::events::{Change, Journal, Subject, count_common_affixes};
use crate::graph::store::{ParticipantId, SeededState};
use crate::graph::types::{Action, EditTarget, EndpointKind, NodeName, NodeRecord, NodeView};
use crate::{Result, limits};
use hashbrown::HashMap;
use std::ops::Deref;
use std::sync::OnceLock;

/// Dereferences to the nodes, in the order of the announcement.
#[derive(Default)]
pub struct ParticipantNodes<const N: usize> {
    node_list: Vec<Node<N>>,
    pub(super) gid_count: usize,
    /// By [`EndpointKind`], the index of the first node that claims each GID. Most processes never query
    /// it, so the first query after a change builds it.
    owner_indexes: [OnceLock<HashMap<Gid<N>, u32, SeededState>>; 2],
}

impl<const N: usize> Deref for ParticipantNodes<N> {
    type Target = [Node<N>];

    fn deref(&self) -> &[Node<N>] {
        &self.node_list
    }
}

impl<const N: usize> ParticipantNodes<N> {
    pub fn to_records(&self) -> Vec<NodeRecord<N>> {
        self.node_list.iter().map(|node| node.view().into()).collect()
    }

    /// The index of the first node that claims an endpoint.
    pub fn find_owner(&self, kind: EndpointKind, gid: &Gid<N>) -> Option<usize> {
        let owners = self.owner_indexes[kind as usize].get_or_init(|| {
            let claim_lists = self.node_list.iter().map(|node| node.get_claims(kind));
            let claim_count = claim_lists.clone().map(<[_]>::len).sum();
            let mut owners = HashMap::with_capacity_and_hasher(claim_count, SeededState::default());
            for (index, gids) in claim_lists.enumerate().rev() {
                owners.extend(gids.iter().map(|&gid| (gid, index as u32)));
            }
            owners
        });
        owners.get(gid).map(|&index| index as usize)
    }

    /// Local calls identify a node only by name, so they all act on the first of that name.
    fn find_by_name(&self, name: NodeName<'_>) -> Option<usize> {
        self.node_list.iter().position(|node| node.name() == name)
    }
}

/// Changes one participant's nodes, and updates the name index and the journal to match.
pub struct NodeEditor<'a, const N: usize> {
    pub id: ParticipantId,
    pub gid: &'a Gid<N>,
    pub nodes: &'a mut ParticipantNodes<N>,
    pub name_index: &'a mut NodesByName,
    pub journal: &'a mut Journal<N>,
}

impl<'a, const N: usize> NodeEditor<'a, N> {
    pub fn new(
        id: ParticipantId,
        Participant { gid, nodes, .. }: &'a mut Participant<N>,
        name_index: &'a mut NodesByName,
        journal: &'a mut Journal<N>,
    ) -> Self {
        Self { id, gid, nodes, name_index, journal }
    }

    /// Replaces the nodes with `new_nodes`, reusing the common prefix and suffix of both lists.
    pub fn replace_nodes(&mut self, new_nodes: &[NodeView<'_, N>]) {
        let old_nodes = self.journal.is_watched().then(|| self.nodes.to_records());
        let node_list = &mut self.nodes.node_list;
        let (prefix_len, suffix_len) =
            count_common_affixes(node_list, new_nodes, |node, view| node.name() == view.name);
        let (removed_range, added_nodes) = (
            prefix_len..node_list.len() - suffix_len,
            &new_nodes[prefix_len..new_nodes.len() - suffix_len],
        );
        let mut has_changed = !removed_range.is_empty() || !added_nodes.is_empty();
        if has_changed {
            added_nodes.iter().for_each(|node| self.name_index.insert(node.name, self.id));
            let removed_nodes = node_list
                .splice(removed_range, added_nodes.iter().map(|node| Node::new(node.name)));
            removed_nodes.for_each(|node| self.name_index.remove(node.name(), self.id));
            node_list.shrink_to(2 * new_nodes.len());
        }
        for (node, view) in node_list.iter_mut().zip(new_nodes) {
            has_changed |= node.set_gids(&view.gids);
        }
        if has_changed {
            self.nodes.gid_count = new_nodes.iter().map(NodeView::gid_count).sum();
            self.nodes.owner_indexes = Default::default();
            let old_nodes: Vec<_> = old_nodes.iter().flatten().map(NodeRecord::view).collect();
            self.journal.record_nodes(self.gid, &old_nodes, new_nodes);
        }
    }

    /// Makes a local change. Returns whether anything changed.
    pub fn apply_edit(
        &mut self,
        name: NodeName<'_>,
        action: Action,
        edit_target: &EditTarget<N>,
    ) -> Result<bool> {
        if let (Action::Add, EditTarget::Node) = (action, edit_target) {
            return self.add_node(name).map(|()| true);
        }
        let index = self.nodes.find_by_name(name).ok_or_else(|| name.make_not_found_error())?;
        self.nodes.owner_indexes = Default::default();
        match (action, edit_target) {
            (_, EditTarget::Node) => self.remove_node(index),
            (Action::Add, EditTarget::Endpoint(kind, gid)) => self.add_claim(index, *kind, gid)?,
            (Action::Add, EditTarget::Publisher(gid)) => {
                self.add_claim(index, EndpointKind::Writer, gid)?
            }
            (Action::Remove, EditTarget::Endpoint(kind, gid)) => {
                return Ok(self.remove_claim(index, *kind, gid));
            }
            (Action::Remove, EditTarget::Publisher(gid)) => {
                return Ok(self.remove_claim(index, EndpointKind::Writer, gid)
                    || self.remove_claim(index, EndpointKind::Reader, gid));
            }
        }
        Ok(true)
    }

    fn add_node(&mut self, name: NodeName<'_>) -> Result<()> {
        limits::ANNOUNCED_NODES.check(self.nodes.len() + 1)?;
        self.nodes.node_list.push(Node::new(name));
        self.name_index.insert(name, self.id);
        self.journal.record_change(Change::Added, self.gid, || Subject::for_node(name));
        Ok(())
    }

    fn remove_node(&mut self, index: usize) {
        let mut removed_node = self.nodes.node_list.remove(index);
        self.name_index.remove(removed_node.name(), self.id);
        // The first node of a name holds the claims of all nodes of that name, so transfer them.
        if let Some(next_index) = self.nodes.find_by_name(removed_node.name()) {
            let next_gids = self.nodes.node_list[next_index].gids_mut();
            for (gids, moved_gids) in next_gids.iter_mut().zip(removed_node.gids_mut()) {
                gids.splice(..0, moved_gids.drain(..));
            }
        }
        self.nodes.gid_count -= removed_node.view().gid_count();
        self.journal.record_nodes(self.gid, &[removed_node.view()], &[]);
    }

    fn add_claim(&mut self, index: usize, kind: EndpointKind, gid: &Gid<N>) -> Result<()> {
        limits::ANNOUNCED_GIDS.check(self.nodes.gid_count + 1)?;
        let node = &mut self.nodes.node_list[index];
        node.gids_mut()[kind as usize].push(*gid);
        self.nodes.gid_count += 1;
        self.journal
            .record_change(Change::Added, self.gid, || Subject::for_claim(node.name(), kind, gid));
        Ok(())
    }

    /// Returns whether the node had claimed the endpoint.
    fn remove_claim(&mut self, index: usize, kind: EndpointKind, gid: &Gid<N>) -> bool {
        let node = &mut self.nodes.node_list[index];
        let claims = node.view().gids[kind as usize];
        let Some(claim_index) = claims.iter().position(|claim| claim == gid) else {
            return false;
        };
        node.gids_mut()[kind as usize].remove(claim_index);
        self.nodes.gid_count -= 1;
        let make_subject = || Subject::for_claim(node.name(), kind, gid);
        self.journal.record_change(Change::Removed, self.gid, make_subject);
        true
    }
}
