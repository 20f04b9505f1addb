//! Type hashes and enclaves in user data.

use crate::support::{make_type_hash, to_text};
use rmw_dds_common_rs::Error;
use rmw_dds_common_rs::user_data::{HashField, TypeHash, encode_enclave, parse_enclave};

const FIELDS: [(HashField, &str, &str); 2] = [
    (HashField::Message, "typehash", "sertypehash"),
    (HashField::Service, "sertypehash", "typehash"),
];

/// Parses `template` for each field: `@` is its key, `%` the other field's, and `#` a hash of 0xab.
fn parse_template(template: &str) -> [Result<Option<TypeHash>, Error>; 2] {
    FIELDS.map(|(field, key, other_key)| {
        let value = format!("RIHS01_{}", "ab".repeat(32));
        field.parse(
            template.replace('@', key).replace('%', other_key).replace('#', &value).as_bytes(),
        )
    })
}

#[test]
fn user_data_without_the_field_has_no_hash() {
    for template in ["", ";", "\0", "%=#;", "my_@=#;", "x@=#;", "@s=#;", "@=;", "@", "k=@=#;"] {
        assert!(matches!(parse_template(template), [Ok(None), Ok(None)]), "{template:?}");
    }
}

#[test]
fn last_hash_field_is_parsed() {
    let uppercase_template = format!("@=RIHS01_{};", "AB".repeat(32));
    let override_template = format!("@=RIHS01_{};k=1;@=#", "11".repeat(32));
    let multi_key_templates =
        ["my_key=1;@=#;", "@=#;my_key=1;", "%=bad;@=#;%=bad;", "=;;a==b;@=#;=;"];
    let free_text_templates = ["no field;;@=#;\u{1}\u{ff}", "vendor\0@=#;\0", "empty=;@=#"];
    let single_key_templates =
        ["@=#;", "@=#", "@=bad;@=#;", &uppercase_template, &override_template];
    for template in
        single_key_templates.iter().chain(&multi_key_templates).chain(&free_text_templates)
    {
        assert_eq!(
            parse_template(template).map(Result::unwrap),
            [Some(make_type_hash(0xab)); 2],
            "{template:?}"
        );
    }
}

#[test]
fn malformed_hash_is_an_error() {
    let invalid_digits = [("01", "0"), ("01", "0g"), ("01", "+1"), ("02", "00")]
        .map(|(version, suffix)| format!("@=RIHS{version}_{}{suffix};", "0".repeat(62)));
    let invalid_formats = ["@=x;", "@=RIHS01;", "k=1;@=RIHS01_;", "@=#0;", "@= #;", "@=\0"];
    for template in invalid_digits.iter().map(String::as_str).chain(invalid_formats) {
        let is_malformed = |result| matches!(result, &Err(Error::MalformedHash(_)));
        assert!(parse_template(template).iter().all(is_malformed), "{template:?}");
    }
}

#[test]
fn hash_is_encoded_in_stock_format_and_unset_hash_as_empty() {
    for (field, key, _) in FIELDS {
        assert_eq!(
            to_text(&field.encode(&make_type_hash(0x0f))),
            format!("{key}=RIHS01_{};", "0f".repeat(32))
        );
        assert_eq!(field.encode(&TypeHash { version: 0, ..make_type_hash(1) }), b"");
    }
}

#[test]
fn enclave_is_parsed_and_field_injection_is_rejected() {
    for (user_data, enclave) in [
        ("enclave=/;", Some("/")),
        ("name=x;enclave=/a=b;\0", Some("/a=b")),
        ("enclave=/b;enclave=/a;free text", Some("/a")),
        ("enclave=;", None),
        ("enclave=\0/a;", None),
        ("my_enclave=/a;", None),
        ("", None),
    ] {
        assert_eq!(parse_enclave(user_data.as_bytes()).unwrap(), enclave.map(str::as_bytes));
    }
    assert_eq!(encode_enclave(b"/a\xff").unwrap(), b"enclave=/a\xff;");
    for enclave in [b"/a;k=v", b"/a\0k=v"] {
        assert!(matches!(encode_enclave(enclave), Err(Error::InvalidArgument(_))));
    }
}
