//! The difference between two lists of a participant's nodes.

use super::event::{Change, Subject};
use crate::gid::Gid;
use crate::graph::store::SeededState;
use crate::graph::types::{EndpointKind, NodeName, NodeView};
use hashbrown::HashMap;
use std::sync::Arc;

/// The lengths of the common prefix of two lists, and of the common suffix of the remainder.
pub fn count_common_affixes<A, B>(
    old_items: &[A],
    new_items: &[B],
    is_equal: impl Fn(&A, &B) -> bool,
) -> (usize, usize) {
    let prefix_len =
        old_items.iter().zip(new_items).take_while(|(left, right)| is_equal(left, right)).count();
    let reversed_pairs =
        old_items[prefix_len..].iter().rev().zip(new_items[prefix_len..].iter().rev());
    (prefix_len, reversed_pairs.take_while(|(left, right)| is_equal(left, right)).count())
}

fn strip_common_affixes<'a, T: PartialEq>(
    old_items: &'a [T],
    new_items: &'a [T],
) -> (&'a [T], &'a [T]) {
    let (prefix_len, suffix_len) = count_common_affixes(old_items, new_items, T::eq);
    (
        &old_items[prefix_len..old_items.len() - suffix_len],
        &new_items[prefix_len..new_items.len() - suffix_len],
    )
}

/// A node, by the index of its name, or with a GID one of that node's claims.
type DiffItem<'a, const N: usize> = (usize, Option<(EndpointKind, &'a Gid<N>)>);

/// Interns node names, so that a long name is hashed and copied only once.
#[derive(Default)]
struct NameInterner<'a> {
    name_indexes: HashMap<NodeName<'a>, usize, SeededState>,
    shared_names: Vec<[Arc<[u8]>; 2]>,
}

impl<'a> NameInterner<'a> {
    /// Each node followed by its claims.
    fn flatten_nodes<const N: usize>(&mut self, nodes: &[NodeView<'a, N>]) -> Vec<DiffItem<'a, N>> {
        let mut items = Vec::new();
        for node in nodes {
            let name_index = *self.name_indexes.entry(node.name).or_insert_with(|| {
                self.shared_names.push([node.name.namespace.into(), node.name.name.into()]);
                self.shared_names.len() - 1
            });
            items.push((name_index, None));
            for kind in EndpointKind::ALL {
                items.extend(
                    node.gids[kind as usize].iter().map(|gid| (name_index, Some((kind, gid)))),
                );
            }
        }
        items
    }
}

/// Reports removals, claims before their node, and then additions, a node before its claims.
pub fn diff_nodes<'a, const N: usize>(
    old_nodes: &'a [NodeView<'a, N>],
    new_nodes: &'a [NodeView<'a, N>],
    mut report_change: impl FnMut(Change, Subject<N>),
) {
    let (old_nodes, new_nodes) = strip_common_affixes(old_nodes, new_nodes);
    let (mut old_nodes, mut new_nodes) = (old_nodes.to_vec(), new_nodes.to_vec());
    // Usually one node gains or loses one claim. Its other claims need not be counted.
    let node_pairs = old_nodes.iter_mut().zip(&mut new_nodes);
    for (old_node, new_node) in node_pairs.filter(|(left, right)| left.name == right.name) {
        for (old_gids, new_gids) in old_node.gids.iter_mut().zip(&mut new_node.gids) {
            (*old_gids, *new_gids) = strip_common_affixes(old_gids, new_gids);
        }
    }
    let mut name_interner = NameInterner::default();
    let (old_items, new_items) =
        (name_interner.flatten_nodes(&old_nodes), name_interner.flatten_nodes(&new_nodes));
    let mut count_deltas = HashMap::<DiffItem<'_, N>, isize, SeededState>::default();
    new_items.iter().for_each(|&item| *count_deltas.entry(item).or_default() += 1);
    old_items.iter().for_each(|&item| *count_deltas.entry(item).or_default() -= 1);
    let removals = old_items.iter().rev().map(|item| (Change::Removed, -1, item));
    for (change, sign, item) in
        removals.chain(new_items.iter().map(|item| (Change::Added, 1, item)))
    {
        if let Some(delta) = count_deltas.get_mut(item).filter(|delta| delta.signum() == sign) {
            *delta -= sign;
            let [namespace, name] = name_interner.shared_names[item.0].clone();
            let subject = match item.1 {
                None => Subject::Node { namespace, name },
                Some((kind, &gid)) => Subject::Claim { namespace, name, kind, gid },
            };
            report_change(change, subject);
        }
    }
}
