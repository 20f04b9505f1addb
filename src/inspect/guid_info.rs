//! The fields of a GID.
//!
//! A GID starts with an RTPS GUID: a 2-byte vendor ID, 10 vendor-defined bytes, and a 4-byte entity
//! ID that is unique within the participant.

use crate::gid::VENDOR_ID_PREFIX;

/// The DDS implementation of an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Vendor {
    Connext,
    Cyclone,
    FastDds,
    Other,
}

/// Decodes a GID. A method returns `None` if the GID does not contain that field.
#[derive(Clone, Copy, Debug)]
pub struct GuidInfo<'a>(pub &'a [u8]);

impl GuidInfo<'_> {
    /// The vendor.
    pub fn get_vendor(self) -> Option<Vendor> {
        match self.0 {
            [VENDOR_ID_PREFIX, 0x01, ..] => Some(Vendor::Connext),
            [VENDOR_ID_PREFIX, 0x0f, ..] => Some(Vendor::FastDds),
            [VENDOR_ID_PREFIX, 0x10, ..] => Some(Vendor::Cyclone),
            [VENDOR_ID_PREFIX, ..] => Some(Vendor::Other),
            _ => None,
        }
    }

    /// Whether DDS Security has replaced the first 12 bytes by a hash. It sets the first bit.
    pub fn is_secure(self) -> bool {
        self.0.first().is_some_and(|byte| byte & 0x80 != 0)
    }

    /// Returns the hash of the host's addresses. Only Fast DDS sends it.
    pub fn get_host_id(self) -> Option<u16> {
        self.get_fast_dds_field(2).map(u16::from_be_bytes)
    }

    /// Returns the low 16 bits of the process ID. Only Fast DDS sends them.
    pub fn get_process_id(self) -> Option<u16> {
        self.get_fast_dds_field(4).map(u16::from_le_bytes)
    }

    /// Returns the vendor and the process ID in parentheses after a space, or an empty string.
    pub fn format_suffix(self) -> String {
        let vendor = match self.get_vendor() {
            Some(Vendor::Connext) => "Connext",
            Some(Vendor::Cyclone) => "Cyclone DDS",
            Some(Vendor::FastDds) => "Fast DDS",
            Some(Vendor::Other) => "another DDS",
            None => return String::new(),
        };
        match self.get_process_id() {
            Some(pid) => format!(" ({vendor}, pid {pid} mod 65536)"),
            None => format!(" ({vendor})"),
        }
    }

    /// Whether an endpoint's type is keyed. The last byte of the GUID is the entity kind.
    pub fn is_keyed(self) -> Option<bool> {
        if self.get_vendor().is_none() && !self.is_secure() {
            return None;
        }
        match self.0.get(15)? {
            0x02 | 0x07 => Some(true),
            0x03 | 0x04 => Some(false),
            _ => None,
        }
    }

    fn get_fast_dds_field(self, offset: usize) -> Option<[u8; 2]> {
        let field = self.0.get(offset..)?.first_chunk().copied();
        field.filter(|_| self.get_vendor() == Some(Vendor::FastDds))
    }
}
