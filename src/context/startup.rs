//! The settings that an RMW needs before it creates its DDS participant.

use crate::security::{self, LookupOptions, SecurityFile};
use crate::{Error, Result, text, user_data, warning};

/// The domain of new init options: unset, so that rcl reads it from the environment.
pub const DEFAULT_DOMAIN_ID: usize = usize::MAX;
/// The discovery range of new init options: `RMW_AUTOMATIC_DISCOVERY_RANGE_LOCALHOST`.
pub const DEFAULT_DISCOVERY_RANGE: u32 = 2;

/// Checks that the implementation identifier in init options, `actual`, is the `expected` one.
pub fn check_implementation(expected: &[u8], actual: Option<&[u8]>) -> Result<()> {
    match actual {
        None => Err(Error::InvalidArgument("init options are not initialised".into())),
        Some(actual) if actual != expected => {
            Err(Error::IncorrectImplementation(text::format_excerpt(actual)))
        }
        Some(_) => Ok(()),
    }
}

/// The init options that determine a participant's identity.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The name of the enclave.
    pub enclave: &'a [u8],
    /// The directory of the enclave's files, if security is enabled.
    pub security_root: Option<&'a [u8]>,
    /// Whether to fail rather than continue in plaintext.
    pub enforce_security: bool,
}

/// The identity of a participant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The name of its enclave.
    pub enclave: Vec<u8>,
    /// The user data that identifies it to peers as a ROS participant.
    pub user_data: Vec<u8>,
    /// Its security files; none if it runs in plaintext.
    pub security_files: Vec<SecurityFile>,
}

impl Identity {
    /// Only an incomplete enclave, with security not enforced, falls back to plaintext.
    pub fn new(options: Options<'_>, lookup_options: LookupOptions<'_>) -> Result<Self> {
        let user_data = user_data::encode_enclave(options.enclave)?;
        let security_files = match options
            .security_root
            .map(|root| security::find_files(lookup_options, root))
        {
            None if options.enforce_security => return Err(Error::NoSecurityRoot),
            None => Vec::new(),
            Some(Err(error @ Error::FileAbsent(_))) if !options.enforce_security => {
                warning::log_unthrottled_warning(&format!("{error}; continuing without security"));
                Vec::new()
            }
            Some(files) => files?,
        };
        Ok(Self { enclave: options.enclave.to_vec(), user_data, security_files })
    }
}
