//! Finds the files of a security enclave.
//!
//! An RMW may continue in plaintext if a file is absent. So [`Error::FileAbsent`] means only
//! that, and a file that exists but is unusable is [`Error::FileUnusable`].

use crate::text::escape_text;
use crate::{Error, Result, limits};
use encoding_rs::Encoding;
use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// One file of an enclave.
struct EnclaveFile {
    attribute: &'static CStr,
    /// The file whose PKCS#11 URI replaces `file_name`.
    p11_file_name: Option<&'static str>,
    file_name: &'static str,
    is_required: bool,
}

impl EnclaveFile {
    const fn new(
        attribute: &'static CStr,
        p11_file_name: Option<&'static str>,
        file_name: &'static str,
    ) -> Self {
        Self { attribute, p11_file_name, file_name, is_required: true }
    }
}

const ENCLAVE_FILES: [EnclaveFile; 7] = [
    EnclaveFile::new(c"IDENTITY_CA", Some("identity_ca.cert.p11"), "identity_ca.cert.pem"),
    EnclaveFile::new(c"CERTIFICATE", Some("cert.p11"), "cert.pem"),
    EnclaveFile::new(c"PRIVATE_KEY", Some("key.p11"), "key.pem"),
    EnclaveFile::new(c"PERMISSIONS_CA", Some("permissions_ca.cert.p11"), "permissions_ca.cert.pem"),
    EnclaveFile::new(c"GOVERNANCE", None, "governance.p7s"),
    EnclaveFile::new(c"PERMISSIONS", None, "permissions.p7s"),
    EnclaveFile { is_required: false, ..EnclaveFile::new(c"CRL", None, "crl.pem") },
];

/// The URI formats that a DDS implementation accepts.
#[derive(Clone, Copy, Debug)]
pub struct LookupOptions<'a> {
    /// Whether it accepts PKCS#11 URIs.
    pub supports_pkcs11: bool,
    /// The prefix that it expects before a path, such as `file://`.
    pub prefix: &'a [u8],
}

/// One value for a DDS security plugin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SecurityFile {
    /// The attribute name, such as `PRIVATE_KEY`.
    pub attribute: &'static CStr,
    /// The prefixed path, or a PKCS#11 URI.
    pub uri: Vec<u8>,
}

/// Returns the files of the enclave in the directory `root`.
pub fn find_files(lookup_options: LookupOptions<'_>, root: &[u8]) -> Result<Vec<SecurityFile>> {
    limits::NAME.check(root.len().max(lookup_options.prefix.len()))?;
    let mut files = Vec::new();
    let mut first_absent_name = None;
    for entry in &ENCLAVE_FILES {
        match find_uri(entry, lookup_options, root)? {
            Some(uri) => files.push(SecurityFile { attribute: entry.attribute, uri }),
            // Continue: an unusable file takes precedence over an absent one.
            None if entry.is_required => {
                first_absent_name = first_absent_name.or(Some(entry.file_name))
            }
            None => {}
        }
    }
    match first_absent_name {
        Some(file_name) => Err(Error::FileAbsent(escape_text(&join_path(root, file_name)))),
        None => Ok(files),
    }
}

/// Returns every attribute with a path that cannot exist, so that DDS fails to start.
pub fn make_unusable_files(prefix: &[u8]) -> Vec<SecurityFile> {
    let make_file = |entry: &EnclaveFile| SecurityFile {
        attribute: entry.attribute,
        uri: [prefix, &join_path(b"/dev/null/broken_enclave", entry.file_name)].concat(),
    };
    ENCLAVE_FILES.iter().map(make_file).collect()
}

/// Adapts the result of [`find_files`] for a caller whose only failure means "use plaintext".
///
/// [`Error::FileAbsent`] stays an error. Any other is returned beside [`make_unusable_files`].
pub fn replace_error_with_unusable_files(
    lookup_result: Result<Vec<SecurityFile>>,
    prefix: &[u8],
) -> Result<(Vec<SecurityFile>, Option<Error>)> {
    match lookup_result {
        Ok(files) => Ok((files, None)),
        Err(error @ Error::FileAbsent(_)) => Err(error),
        Err(error) => Ok((make_unusable_files(prefix), Some(error))),
    }
}

fn find_uri(
    entry: &EnclaveFile,
    lookup_options: LookupOptions<'_>,
    root: &[u8],
) -> Result<Option<Vec<u8>>> {
    if let Some(p11_file_name) = entry.p11_file_name.filter(|_| lookup_options.supports_pkcs11)
        && let Some(uri) = read_if_present(&join_path(root, p11_file_name), read_p11)?.flatten()
    {
        return Ok(Some(uri));
    }
    let path = join_path(root, entry.file_name);
    read_if_present(&path, |_| Ok([lookup_options.prefix, &path].concat()))
}

/// Returns the path of `file_name` in `root`, with repeated slashes collapsed.
fn join_path(root: &[u8], file_name: &str) -> Vec<u8> {
    let path = Path::new(OsStr::from_bytes(root)).join(file_name);
    let mut path = path.as_os_str().as_bytes().to_vec();
    path.dedup_by(|left, right| *left == b'/' && *right == b'/');
    path
}

/// Opens `path` and calls `read_file`, or returns `None` if `path` does not exist.
fn read_if_present<T>(
    path: &[u8],
    read_file: impl FnOnce(File) -> io::Result<T>,
) -> Result<Option<T>> {
    open_regular_file(Path::new(OsStr::from_bytes(path)))
        .and_then(|file| file.map(read_file).transpose())
        .map_err(|cause| Error::FileUnusable { path: escape_text(path), cause })
}

fn open_regular_file(path: &Path) -> io::Result<Option<File>> {
    let is_absent =
        |error: &io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => File::open(path).map(Some),
        // Opening a FIFO would block.
        Ok(_) => Err(io::Error::other("the path is not a regular file")),
        Err(error) if !is_absent(&error) => Err(error),
        Err(_) if path.is_symlink() => Err(io::Error::other("the path is a dangling link")),
        Err(_) => Ok(None),
    }
}

fn read_p11(file: File) -> io::Result<Option<Vec<u8>>> {
    let mut content = Vec::new();
    file.take(limits::P11_FILE.maximum as u64 + 1).read_to_end(&mut content)?;
    parse_p11(&content).map_err(io::Error::other)
}

/// The PKCS#11 URI in the content of a `.p11` file: the first `pkcs11:` line, trimmed.
pub fn parse_p11(content: &[u8]) -> Result<Option<Vec<u8>>> {
    limits::P11_FILE.check(content.len())?;
    // Without a byte order mark the bytes are not decoded, since a PIN need not be UTF-8.
    let decoded_text = Encoding::for_bom(content).map(|(encoding, _)| encoding.decode(content).0);
    let text = decoded_text.as_deref().map_or(content, str::as_bytes);
    let lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(trim_whitespace);
    let mut lines = lines.filter(|line| !line.is_empty());
    let Some(uri) = lines.find(|line| line.starts_with(b"pkcs11:")) else {
        return Ok(None);
    };
    // Part of a URI could select the wrong key.
    let is_separator = |byte: Option<&u8>| matches!(byte, Some(b';' | b'?' | b'&'));
    let reason = if uri.contains(&0) {
        "the URI contains a NUL"
    } else if lines
        .next()
        .is_some_and(|next_line| is_separator(uri.last()) || is_separator(next_line.first()))
    {
        "the URI spans several lines; expected one line"
    } else {
        return Ok(Some(uri.to_vec()));
    };
    Err(Error::InvalidArgument(reason.into()))
}

/// Trims Unicode whitespace, including the no-break spaces in text copied from a web page.
fn trim_whitespace(line: &[u8]) -> &[u8] {
    let text = String::from_utf8_lossy(line);
    // Whitespace is valid UTF-8, so it has the same length in `line` and in `text`.
    let suffix = text.trim_start();
    &line[text.len() - suffix.len()..line.len() - (suffix.len() - suffix.trim_end().len())]
}
