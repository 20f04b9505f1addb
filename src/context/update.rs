//! A local change to a participant: update the graph, publish the announcement, and roll back an
//! addition that could not be published.

use crate::gid::Gid;
use crate::graph::{Action, EditTarget, EndpointKind, Graph, NodeName};
use crate::{Error, Result};

/// A ROS entity, with the GIDs of its DDS endpoints.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Entity<const N: usize> {
    Node,
    Publisher { writer: Gid<N> },
    Subscription { reader: Gid<N> },
    Client { writer: Gid<N>, reader: Gid<N> },
    Service { reader: Gid<N>, writer: Gid<N> },
}

impl<const N: usize> Entity<N> {
    /// The edits that add or remove the entity, the request's endpoint first.
    fn get_edit_targets(&self) -> [Option<EditTarget<N>>; 2] {
        let make_reader_target = |gid| Some(EditTarget::Endpoint(EndpointKind::Reader, gid));
        let make_writer_target = |gid| Some(EditTarget::Endpoint(EndpointKind::Writer, gid));
        match *self {
            Self::Node => [Some(EditTarget::Node), None],
            Self::Publisher { writer } => [Some(EditTarget::Publisher(writer)), None],
            Self::Subscription { reader } => [make_reader_target(reader), None],
            Self::Client { writer, reader } => {
                [make_writer_target(writer), make_reader_target(reader)]
            }
            Self::Service { reader, writer } => {
                [make_reader_target(reader), make_writer_target(writer)]
            }
        }
    }
}

/// The addition or removal of one entity of one node.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Update<'a, const N: usize> {
    pub action: Action,
    pub node: NodeName<'a>,
    pub entity: Entity<N>,
}

impl<const N: usize> Update<'_, N> {
    /// Applies the change, for a caller that publishes separately or never.
    pub fn apply(&self, graph: &Graph<N>, participant: &Gid<N>) -> Result<()> {
        self.apply_and_publish(graph, participant, || Ok(()), |_| Ok(()))
    }

    /// Calls `notify_change` after each edit, then `publish_change(endpoint_count)`. If a step
    /// fails, an addition is rolled back, unless the error is [`Error::Interrupted`]. A removal is
    /// not, since the entity no longer exists.
    pub(super) fn apply_and_publish(
        &self,
        graph: &Graph<N>,
        participant: &Gid<N>,
        notify_change: impl Fn() -> Result<()>,
        publish_change: impl FnOnce(usize) -> Result<()>,
    ) -> Result<()> {
        let edit_targets = self.entity.get_edit_targets();
        let (mut applied_count, mut endpoint_count) = (0, 0);
        let edit_result = edit_targets.iter().flatten().try_for_each(|edit_target| {
            endpoint_count = graph.edit_node(participant, self.node, self.action, edit_target)?;
            applied_count += 1;
            notify_change()
        });
        let Err(error) = edit_result.and_then(|()| publish_change(endpoint_count)) else {
            return Ok(());
        };
        if self.action == Action::Add && !matches!(error, Error::Interrupted) {
            for edit_target in edit_targets[..applied_count].iter().flatten().rev() {
                graph.edit_node(participant, self.node, Action::Remove, edit_target)?;
                notify_change()?;
            }
        }
        Err(error)
    }
}
