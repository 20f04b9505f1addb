//! A topic or type name, with its memoized demangled forms.

use std::sync::Arc;

/// An RMW has about five demanglers. This bounds the memory for a caller that has many more.
const MAX_MEMOIZED_RESULTS: usize = 8;

/// Events, snapshots and query results share its bytes instead of copying them.
pub struct Name {
    bytes: Arc<[u8]>,
    /// Each demangler's id with its result, newest first.
    memoized_results: Box<[(usize, Arc<[u8]>)]>,
}

impl Name {
    pub fn new(bytes: &[u8]) -> Self {
        Self { bytes: bytes.into(), memoized_results: Box::default() }
    }

    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    /// The memoized result of the demangler with `demangler_id`.
    pub fn get_demangled(&self, demangler_id: Option<usize>) -> Option<&Arc<[u8]>> {
        self.memoized_results
            .iter()
            .find(|entry| Some(entry.0) == demangler_id)
            .map(|(_, result)| result)
    }

    pub fn memoize_result(&mut self, demangler_id: usize, result: &Arc<[u8]>) {
        if self.get_demangled(Some(demangler_id)).is_none() {
            let older_results = std::mem::take(&mut self.memoized_results);
            let memoized_results =
                std::iter::once((demangler_id, result.clone())).chain(older_results);
            self.memoized_results = memoized_results.take(MAX_MEMOIZED_RESULTS).collect();
        }
    }
}
