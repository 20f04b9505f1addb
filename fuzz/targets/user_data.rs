//! For any user data, a field is parsed correctly, absent, or an error.
#![no_main]

use rmw_dds_common_rs::Error;
use rmw_dds_common_rs::user_data::{HashField, TypeHash, encode_enclave, parse_enclave};

fn contains_bytes(text: &[u8], substring: &[u8]) -> bool {
    text.windows(substring.len()).any(|window| window == substring)
}

fn check_hash_field(field: HashField, other_field: HashField, key: &[u8], data: &[u8]) {
    let parse_result = field.parse(data);
    match &parse_result {
        Ok(None) => {}
        Ok(Some(hash)) => {
            assert!(contains_bytes(data, key));
            assert!(contains_bytes(&data.to_ascii_lowercase(), &hash.to_text().unwrap()[7..]));
            assert_eq!(field.parse(&field.encode(hash)).unwrap(), Some(*hash));
        }
        Err(error @ Error::MalformedHash(_)) => {
            assert!(contains_bytes(data, key));
            assert!(!error.to_string().contains(char::is_control));
        }
        Err(error) => panic!("{error}"),
    }

    let value = std::array::from_fn(|index| data.get(index).copied().unwrap_or(0xa5));
    let hash = TypeHash { version: 1, value };
    let append_hash = |field: HashField| [data, b";", &field.encode(&hash)].concat();
    assert_eq!(field.parse(&append_hash(field)).unwrap(), Some(hash));
    assert_eq!(
        field.parse(&append_hash(other_field)).ok(),
        parse_result.ok(),
        "other_field must not affect field"
    );
    if !contains_bytes(data, key) {
        assert_eq!(field.parse(&[&field.encode(&hash), data].concat()).unwrap(), Some(hash));
    }
}

fn check_enclave(data: &[u8]) {
    let has_separator = |text: &[u8]| text.contains(&b';') || text.contains(&0);
    if let Some(enclave) = parse_enclave(data).unwrap() {
        assert!(!enclave.is_empty() && !has_separator(enclave));
        assert!(contains_bytes(data, &[b"enclave=", enclave].concat()));
    }
    let Ok(user_data) = encode_enclave(data) else {
        return assert!(has_separator(data));
    };
    assert_eq!(parse_enclave(&user_data).unwrap().unwrap_or_default(), data);
    assert_eq!(HashField::Message.parse(&user_data).unwrap(), None, "a value is not a field");
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    check_hash_field(HashField::Message, HashField::Service, b"typehash=", data);
    check_hash_field(HashField::Service, HashField::Message, b"sertypehash=", data);
    check_enclave(data);
});
