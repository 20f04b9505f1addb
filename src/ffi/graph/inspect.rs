//! Diagnoses the graph, and exports it as text, JSON or DOT.

use super::cache::{get_graph, rdc_graph_cache_t};
use crate::Result;
use crate::ffi::support::allocator::{Allocator, OwnedStringArray, impl_array_owner};
use crate::ffi::support::arguments::require_zeroed;
use crate::ffi::support::guard::{finalize_output, run_guarded};
use crate::ffi::support::text::{rdc_text_t, write_text_result};
use crate::ffi::sys::*;
use crate::inspect::{self, DotOptions, Finding, Problem};
use crate::qos::Policy;

/// Formats the graph as stock's `operator<<` does.
///
/// \param[out] text The dump, with unescaped names. Free with rdc_text_fini.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_dump(
    cache: Option<&rdc_graph_cache_t>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || {
        Ok(inspect::format_dump(&get_graph(cache)?.take_snapshot()?))
    })
}

/// Returns a snapshot of the graph as JSON.
///
/// \param[out] text The document. Free with rdc_text_fini.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_to_json(
    cache: Option<&rdc_graph_cache_t>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || {
        Ok(inspect::to_json(&get_graph(cache)?.take_snapshot()?, None))
    })
}

/// Returns a snapshot of the graph as Graphviz DOT, with incompatible endpoints in red.
///
/// \param[out] text The drawing. Free with rdc_text_fini.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_to_dot(
    cache: Option<&rdc_graph_cache_t>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || {
        Ok(inspect::to_dot(&get_graph(cache)?.take_snapshot()?, DotOptions::default()))
    })
}

/// The kind of a finding.
#[repr(C)]
#[allow(clippy::enum_variant_names)]
pub enum rdc_problem_t {
    RDC_PROBLEM_INCOMPATIBLE_QOS = 1,
    RDC_PROBLEM_TYPE_MISMATCH,
    RDC_PROBLEM_TYPE_HASH_MISMATCH,
    RDC_PROBLEM_NO_PUBLISHER,
    RDC_PROBLEM_NO_SERVER,
    RDC_PROBLEM_DUPLICATE_NODE_NAME,
    RDC_PROBLEM_UNCLAIMED_ENDPOINT,
    /// The type of one endpoint is keyed, and the type of its peer is not.
    RDC_PROBLEM_KEY_MISMATCH,
    /// A participant has endpoints on ROS topics, but its announcement was not received.
    RDC_PROBLEM_NO_ANNOUNCEMENT,
    /// A participant on ROS topics announces no nodes and sends no type hashes.
    RDC_PROBLEM_HUMBLE_PEER,
    /// A service or action has several servers.
    RDC_PROBLEM_DUPLICATE_SERVER,
    /// Either the server or the client of a service or action uses Cyclone DDS, but not both.
    RDC_PROBLEM_MIXED_VENDORS,
    /// A volatile subscription has only transient local publishers.
    RDC_PROBLEM_MISSES_LATCHED,
    /// A publisher and a subscription may be incompatible in a policy whose value is unknown.
    RDC_PROBLEM_UNKNOWN_QOS,
    /// A participant that is not a ROS participant has endpoints on ROS topics.
    RDC_PROBLEM_PLAIN_DDS_PARTICIPANT,
}

/// One problem in a graph. The diagnosis owns all of its members.
#[repr(C)]
pub struct rdc_finding_t {
    problem: rdc_problem_t,
    /// Whether existing endpoints cannot exchange data safely. Otherwise it may be intentional.
    is_error: bool,
    /// For incompatible or unknown QoS the policy, else RMW_QOS_POLICY_INVALID.
    policy: rmw_qos_policy_kind_t,
    /// The ROS name of the topic, service or action, or empty. Not escaped.
    topic: rdc_text_t,
    /// The nodes involved, with their namespaces, or `participant` and a GID. Not escaped.
    nodes: rcutils_string_array_t,
    /// A single-line description, escaped for printing.
    message: rdc_text_t,
}

impl rdc_finding_t {
    fn new(allocator: Allocator<'_>, finding: &Finding) -> Result<Self> {
        use rdc_problem_t::*;
        let nodes = finding.nodes.iter().map(Vec::as_slice);
        let nodes = OwnedStringArray::collect(allocator, nodes.len(), nodes)?;
        Ok(Self {
            problem: match finding.problem {
                Problem::IncompatibleQos => RDC_PROBLEM_INCOMPATIBLE_QOS,
                Problem::TypeMismatch => RDC_PROBLEM_TYPE_MISMATCH,
                Problem::TypeHashMismatch => RDC_PROBLEM_TYPE_HASH_MISMATCH,
                Problem::NoPublisher => RDC_PROBLEM_NO_PUBLISHER,
                Problem::NoServer => RDC_PROBLEM_NO_SERVER,
                Problem::DuplicateNodeName => RDC_PROBLEM_DUPLICATE_NODE_NAME,
                Problem::UnclaimedEndpoint => RDC_PROBLEM_UNCLAIMED_ENDPOINT,
                Problem::KeyMismatch => RDC_PROBLEM_KEY_MISMATCH,
                Problem::NoAnnouncement => RDC_PROBLEM_NO_ANNOUNCEMENT,
                Problem::HumblePeer => RDC_PROBLEM_HUMBLE_PEER,
                Problem::DuplicateServer => RDC_PROBLEM_DUPLICATE_SERVER,
                Problem::MixedVendors => RDC_PROBLEM_MIXED_VENDORS,
                Problem::MissesLatched => RDC_PROBLEM_MISSES_LATCHED,
                Problem::UnknownQos => RDC_PROBLEM_UNKNOWN_QOS,
                Problem::PlainDdsParticipant => RDC_PROBLEM_PLAIN_DDS_PARTICIPANT,
            },
            is_error: finding.problem.is_error(),
            policy: match finding.policy {
                Some(Policy::Reliability) => RMW_QOS_POLICY_RELIABILITY,
                Some(Policy::Durability) => RMW_QOS_POLICY_DURABILITY,
                Some(Policy::Deadline) => RMW_QOS_POLICY_DEADLINE,
                Some(Policy::Liveliness) => RMW_QOS_POLICY_LIVELINESS,
                Some(Policy::Lease) => RMW_QOS_POLICY_LIVELINESS_LEASE_DURATION,
                None => RMW_QOS_POLICY_INVALID,
            },
            topic: rdc_text_t::new(allocator, &finding.topic)?,
            message: rdc_text_t::new(allocator, finding.message.as_bytes())?,
            // Last, so that a failure above still frees them.
            nodes: nodes.release(),
        })
    }
}

impl Drop for rdc_finding_t {
    fn drop(&mut self) {
        // SAFETY: the finding owns the array, which `OwnedStringArray` allocated.
        unsafe { rcutils_string_array_fini(&mut self.nodes) };
    }
}

/// The findings on a graph, errors first. The caller owns them until rdc_diagnosis_fini.
#[repr(C)]
pub struct rdc_diagnosis_t {
    findings: *mut rdc_finding_t,
    size: usize,
    allocator: rcutils_allocator_t,
}

impl_array_owner!(rdc_diagnosis_t.findings: rdc_finding_t);

/// Diagnoses a snapshot of the graph. Findings do not make the call fail.
///
/// \param[out] diagnosis The findings, errors first; there may be none. Free with
///   rdc_diagnosis_fini.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_diagnose(
    cache: Option<&rdc_graph_cache_t>,
    allocator: Option<&rcutils_allocator_t>,
    diagnosis: Option<&mut rdc_diagnosis_t>,
) -> rmw_ret_t {
    run_guarded(|| {
        let (allocator, output) =
            (Allocator::new(allocator)?, require_zeroed(diagnosis, "diagnosis")?);
        let findings = inspect::diagnose_graph(&get_graph(cache)?.take_snapshot()?);
        let findings = findings.iter().map(|finding| rdc_finding_t::new(allocator, finding));
        *output = rdc_diagnosis_t::collect(allocator, findings)?;
        Ok(())
    })
}

/// Frees a diagnosis, including the members of its findings.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_diagnosis_fini(diagnosis: Option<&mut rdc_diagnosis_t>) -> rmw_ret_t {
    finalize_output(diagnosis, "diagnosis")
}
