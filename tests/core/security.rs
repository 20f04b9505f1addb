//! Lookup of an enclave's files, and the identity that a participant starts with.

use crate::support::to_text;
use rmw_dds_common_rs::context::startup::{Identity, Options};
use rmw_dds_common_rs::security::replace_error_with_unusable_files;
use rmw_dds_common_rs::security::{LookupOptions, find_files, make_unusable_files, parse_p11};
use rmw_dds_common_rs::{Error, Result};
use std::collections::BTreeMap;
use std::ffi::{CString, OsStr};
use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const LOOKUP_OPTIONS: LookupOptions<'static> =
    LookupOptions { supports_pkcs11: true, prefix: b"file://" };

/// Each attribute with its file name. The first four may have a `.p11`, and the last is optional.
const SECURITY_FILES: [(&str, &str); 7] = [
    ("IDENTITY_CA", "identity_ca.cert.pem"),
    ("CERTIFICATE", "cert.pem"),
    ("PRIVATE_KEY", "key.pem"),
    ("PERMISSIONS_CA", "permissions_ca.cert.pem"),
    ("GOVERNANCE", "governance.p7s"),
    ("PERMISSIONS", "permissions.p7s"),
    ("CRL", "crl.pem"),
];

struct Enclave(String);

impl Enclave {
    fn create_without_files(absent_files: &[&str]) -> Self {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        let (process_id, enclave_id) = (std::process::id(), NEXT_ID.fetch_add(1, Relaxed));
        let enclave =
            Self(format!("{}/enclave-{process_id}-{enclave_id}", env!("CARGO_TARGET_TMPDIR")));
        fs::create_dir_all(&enclave.0).unwrap();
        for (_, file) in SECURITY_FILES.iter().filter(|(_, file)| !absent_files.contains(file)) {
            fs::write(enclave.get_file_path(file), "").unwrap();
        }
        enclave
    }

    fn get_file_path(&self, file: &str) -> String {
        format!("{}/{file}", self.0)
    }

    fn find_uris(&self, supports_pkcs11: bool) -> Result<BTreeMap<&'static str, String>> {
        let files = find_files(
            LookupOptions { supports_pkcs11, ..LOOKUP_OPTIONS },
            self.get_file_path("").as_bytes(),
        )?;
        Ok(files
            .iter()
            .map(|file| (file.attribute.to_str().unwrap(), to_text(&file.uri)))
            .collect())
    }
}

impl Drop for Enclave {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).unwrap();
    }
}

#[test]
fn every_file_except_the_crl_is_required() {
    for (_, absent_file) in SECURITY_FILES.into_iter().chain([("", "none")]) {
        let enclave = Enclave::create_without_files(&[absent_file]);
        let present_files = SECURITY_FILES.into_iter().filter(|&(_, file)| file != absent_file);
        let expected = present_files
            .map(|(key, file)| (key, format!("file://{}", enclave.get_file_path(file))));
        match (absent_file, enclave.find_uris(true)) {
            ("crl.pem" | "none", uris) => assert_eq!(uris.unwrap(), expected.collect()),
            (_, Err(Error::FileAbsent(path))) => {
                assert_eq!(path, enclave.get_file_path(absent_file))
            }
            result => panic!("{result:?}"),
        }
    }
}

#[test]
fn root_may_be_a_symlink_with_a_non_utf8_name() {
    let enclave = Enclave::create_without_files(&["crl.pem"]);
    let root = [enclave.0.as_bytes(), b"/caf\xc3\xa9 (copy 2)\xff/"].concat();
    symlink(".", OsStr::from_bytes(&root[..root.len() - 1])).unwrap();
    symlink("cert.pem", enclave.get_file_path("crl.pem")).unwrap();
    let files = find_files(LOOKUP_OPTIONS, &[&root[..], b"/"].concat()).unwrap();
    assert_eq!(files[6].uri, [b"file://", &root[..], b"crl.pem"].concat());
}

#[test]
fn p11_uri_replaces_the_pem_only_with_pkcs11_support() {
    for (attribute, file) in &SECURITY_FILES[..4] {
        let enclave = Enclave::create_without_files(&[]);
        let p11_path = enclave.get_file_path(&file.replace(".pem", ".p11"));
        let pem_uri = format!("file://{}", enclave.get_file_path(file));
        symlink("missing_target", &p11_path).unwrap();
        assert_eq!(enclave.find_uris(false).unwrap()[attribute], pem_uri);
        fs::remove_file(&p11_path).unwrap();
        fs::write(&p11_path, "no URI").unwrap();
        assert_eq!(enclave.find_uris(true).unwrap()[attribute], pem_uri);
        fs::remove_file(enclave.get_file_path(file)).unwrap();
        assert!(matches!(enclave.find_uris(true), Err(Error::FileAbsent(_))));
        fs::write(&p11_path, "pkcs11:id=1\n").unwrap();
        assert_eq!(enclave.find_uris(true).unwrap()[attribute], "pkcs11:id=1");
        assert!(matches!(enclave.find_uris(false), Err(Error::FileAbsent(_))));
    }
}

fn create_fifo(path: &str) -> io::Result<()> {
    // SAFETY: the path is NUL-terminated.
    assert_eq!(unsafe { libc::mkfifo(CString::new(path)?.as_ptr(), 0o600) }, 0);
    Ok(())
}

fn assert_unusable_file(file: &str, create_file: fn(&str) -> io::Result<()>, cause: &str) {
    for absent_file in ["none", "identity_ca.cert.pem", "cert.pem"] {
        let enclave = Enclave::create_without_files(&[file, absent_file]);
        create_file(&enclave.get_file_path(file)).unwrap();
        let error = enclave.find_uris(true).unwrap_err();
        assert!(matches!(error, Error::FileUnusable { .. }), "{error}");
        assert!([file, cause].iter().all(|text| error.to_string().contains(text)), "{error}");
    }
}

#[test]
fn unusable_file_is_an_error_even_in_an_incomplete_enclave() {
    let p11_files = SECURITY_FILES[..4].iter().map(|(_, file)| file.replace(".pem", ".p11"));
    for file in p11_files.chain(SECURITY_FILES.map(|(_, file)| file.into())) {
        assert_unusable_file(&file, |path| symlink("missing_target", path), "dangling link");
        assert_unusable_file(&file, |path| symlink(path, path), "os error");
        assert_unusable_file(&file, |path| fs::create_dir(path), "not a regular file");
        assert_unusable_file(&file, create_fifo, "not a regular file");
    }
    assert_unusable_file("key.p11", |path| fs::write(path, [b' '; 65537]), "65536 bytes");
    assert_unusable_file("key.p11", |path| fs::write(path, b"pkcs11:a\0b"), "NUL");
    assert_unusable_file("key.p11", |path| fs::write(path, b"pkcs11:a;\nb"), "several lines");
}

#[test]
fn errors_other_than_file_absent_yield_unusable_paths() {
    let replace_error = |result| replace_error_with_unusable_files(result, b"file:");
    assert!(matches!(replace_error(Ok(Vec::new())), Ok((files, None)) if files.is_empty()));
    assert!(matches!(replace_error(Err(Error::FileAbsent("a".into()))), Err(Error::FileAbsent(_))));
    let file_error = Error::FileUnusable { path: "a".into(), cause: io::Error::other("b") };
    for error in [file_error, find_files(LOOKUP_OPTIONS, &[b'a'; 65537]).unwrap_err()] {
        let message = error.to_string();
        let (files, error) = replace_error(Err(error)).unwrap();
        assert_eq!((files, error.unwrap().to_string()), (make_unusable_files(b"file:"), message));
    }
    let files = make_unusable_files(b"");
    assert!(
        files
            .iter()
            .map(|file| file.attribute.to_str().unwrap())
            .eq(SECURITY_FILES.map(|row| row.0))
    );
    for file in files {
        // Not NotFound: the file cannot be created either.
        let error = fs::metadata(OsStr::from_bytes(&file.uri)).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::NotADirectory);
    }
}

#[test]
fn p11_uri_is_parsed_completely_or_rejected() {
    let latin1_uri = b"pkcs11:token=caf\xe9";
    assert_eq!(
        parse_p11(&[b"\xc2\xa0", &latin1_uri[..], b" \n"].concat()).unwrap().unwrap(),
        latin1_uri
    );
    for content in [
        &b"pkcs11:a b"[..],
        b"pkcs11:a b\r",
        b"pkcs11:a b\xc2\xa0\n",
        b"\n\r\n \tpkcs11:a b \t\r\n\n",
        b"# the key\npkcs11:a b\npkcs11:next",
        b"\xef\xbb\xbf \tpkcs11:a b\r\n",
        b"\xff\xfep\0k\0c\0s\x001\x001\0:\0a\0 \0b\0\r\0\n\0",
        b"\xfe\xff\0p\0k\0c\0s\x001\x001\0:\0a\0 \0b\0\n",
    ] {
        assert_eq!(parse_p11(content).unwrap().unwrap(), b"pkcs11:a b", "{}", to_text(content));
    }
    for content in ["", " \r\n", "\u{feff}", "pkcs11", "file:pkcs11:a"] {
        assert_eq!(parse_p11(content.as_bytes()).unwrap(), None, "{content:?}");
    }
    for content in ["pkcs11:a;\n  b", "pkcs11:a\n;b", "pkcs11:a\r\n?pin-value=1", "pkcs11:a\0b"] {
        assert!(parse_p11(content.as_bytes()).is_err(), "{content:?}");
    }
}

#[test]
fn only_an_absent_file_with_no_enforcement_starts_in_plaintext() {
    let [complete_enclave, incomplete_enclave, unusable_enclave] =
        ["", "key.pem", "crl.pem"].map(|file| Enclave::create_without_files(&[file]));
    symlink("missing_target", unusable_enclave.get_file_path("crl.pem")).unwrap();
    for (root, permissive_result, enforced_result) in [
        (None, "0 files", "NoSecurityRoot"),
        (Some(&complete_enclave.0), "7 files", "7 files"),
        (Some(&incomplete_enclave.0), "0 files", "FileAbsent"),
        (Some(&complete_enclave.get_file_path("no such directory")), "0 files", "FileAbsent"),
        (Some(&unusable_enclave.0), "FileUnusable", "FileUnusable"),
    ] {
        for (enforce_security, expected) in [(false, permissive_result), (true, enforced_result)] {
            let security_root = root.map(String::as_bytes);
            let options = Options { enclave: b"/a", security_root, enforce_security };
            let result = match Identity::new(options, LOOKUP_OPTIONS) {
                Ok(identity) => {
                    assert_eq!(
                        [to_text(&identity.enclave), to_text(&identity.user_data)],
                        ["/a", "enclave=/a;"]
                    );
                    format!("{} files", identity.security_files.len())
                }
                Err(error) => format!("{error:?}"),
            };
            assert!(result.starts_with(expected), "{options:?}: {result}");
        }
    }
}
