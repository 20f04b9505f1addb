//! The identifiers of DDS entities.

use std::fmt;

/// A GID of `N` bytes: 24 on Humble, 16 since. GIDs sort as their bytes do.
pub type Gid<const N: usize> = [u8; N];

/// The first byte of a registered DDS vendor id, with which a GID starts.
pub(crate) const VENDOR_ID_PREFIX: u8 = 1;

/// Prints a GID as dotted hexadecimal bytes with no padding, such as `1.f.a0`.
pub struct GidDisplay<'a>(pub &'a [u8]);

impl GidDisplay<'_> {
    /// Returns the text, which is ASCII.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_string().into_bytes()
    }
}

impl fmt::Display for GidDisplay<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, byte) in self.0.iter().enumerate() {
            write!(formatter, "{}{byte:x}", if index == 0 { "" } else { "." })?;
        }
        Ok(())
    }
}
