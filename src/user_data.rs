//! The `key=value;` fields that RMWs put in the user data of DDS entities.
//!
//! Applications and DDS vendors write there too, so the parser ignores all other content.

use crate::text::format_excerpt;
use crate::{Error, Result, limits};
use std::io::Write;

const HASH_VERSION_PREFIX: &str = "RIHS01";

/// The hash of a type's description.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeHash {
    /// Zero when there is no hash.
    pub version: u8,
    /// The SHA-256 digest.
    pub value: [u8; 32],
}

impl TypeHash {
    /// The hash in ROS's format, `RIHS01_` and 64 digits, or `None` if it is unset.
    pub fn to_text(&self) -> Option<[u8; 71]> {
        let mut text = [0; 71];
        let words = self.value.as_chunks().0;
        let [high_bits, low_bits] = [words[0], words[1]].map(u128::from_be_bytes);
        write!(&mut text[..], "{HASH_VERSION_PREFIX}_{high_bits:032x}{low_bits:032x}").ok()?;
        (self.version != 0).then_some(text)
    }

    /// Parses the format of [`Self::to_text`].
    pub fn parse(text: &[u8]) -> Option<Self> {
        // As in rosidl, any byte is accepted between the version and the digits.
        let digits = text.strip_prefix(HASH_VERSION_PREFIX.as_bytes())?.get(1..)?;
        let digits: &[u8; 64] = digits.try_into().ok()?;
        let parse_digit = |digit: u8| char::from(digit).to_digit(16);
        let mut value = [0; 32];
        for (byte, digit_pair) in value.iter_mut().zip(digits.as_chunks::<2>().0) {
            *byte = (parse_digit(digit_pair[0])? * 16 + parse_digit(digit_pair[1])?) as u8;
        }
        Some(Self { version: 1, value })
    }
}

/// Which of an endpoint's hashes a field contains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HashField {
    /// The hash of the message type.
    Message,
    /// The hash of the service type.
    Service,
}

impl HashField {
    fn get_key(self) -> &'static [u8] {
        match self {
            Self::Message => b"typehash",
            Self::Service => b"sertypehash",
        }
    }

    /// The hash in the user data, if there is one.
    pub fn parse(self, user_data: &[u8]) -> Result<Option<TypeHash>> {
        let parse_hash =
            |text| TypeHash::parse(text).ok_or_else(|| Error::MalformedHash(format_excerpt(text)));
        find_value(user_data, self.get_key())?.map(parse_hash).transpose()
    }

    /// The field for a hash, which is empty when there is no hash.
    pub fn encode(self, hash: &TypeHash) -> Vec<u8> {
        hash.to_text().map(|text| encode_field(self.get_key(), &text)).unwrap_or_default()
    }
}

/// The enclave in a participant's user data. Only ROS participants have one.
pub fn parse_enclave(user_data: &[u8]) -> Result<Option<&[u8]>> {
    Ok(find_value(user_data, b"enclave")?.filter(|enclave| !enclave.is_empty()))
}

/// The user data of a participant in an enclave.
pub fn encode_enclave(enclave: &[u8]) -> Result<Vec<u8>> {
    limits::NAME.check(enclave.len())?;
    if enclave.iter().any(|byte| matches!(byte, b';' | 0)) {
        let reason = format!("enclave '{}' contains a ';' or a NUL", format_excerpt(enclave));
        return Err(Error::InvalidArgument(reason));
    }
    Ok(encode_field(b"enclave", enclave))
}

fn encode_field(key: &[u8], value: &[u8]) -> Vec<u8> {
    [key, b"=", value, b";"].concat()
}

/// Returns the last non-empty value of `key`.
fn find_value<'a>(user_data: &'a [u8], key: &[u8]) -> Result<Option<&'a [u8]>> {
    limits::USER_DATA.check(user_data.len())?;
    let mut field_end = user_data.len();
    let field_starts =
        memchr::memrchr2_iter(b';', 0, user_data).map(|separator_index| separator_index + 1);
    Ok(field_starts.chain([0]).find_map(|field_start| {
        let field = &user_data[field_start..field_end];
        // A value that starts with a NUL is present, although it is empty as a C string.
        let ends_at_nul = user_data.get(field_end) == Some(&0);
        field_end = field_start.saturating_sub(1);
        let (key_text, value) = field.split_at(memchr::memchr(b'=', field)?);
        ((value.len() > 1 || ends_at_nul) && is_key_boundary(key_text.strip_suffix(key)?))
            .then(|| &value[1..])
    }))
}

/// Whether a key can start after `prefix`: `my_typehash` is a different key from `typehash`.
fn is_key_boundary(prefix: &[u8]) -> bool {
    let is_key_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    !prefix.last().is_some_and(is_key_byte) || !prefix.iter().any(u8::is_ascii_alphanumeric)
}
