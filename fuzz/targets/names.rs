//! Mangling and demangling are inverses, and escaping any name is reversible.
#![no_main]

use rmw_dds_common_rs::names::{
    Channel, demangle_service_type, demangle_type, mangle_type, parse_service_name,
};
use rmw_dds_common_rs::text::{escape_text, format_excerpt};

fn check_topic(name: &[u8]) {
    let is_mangled = [b"rt/", b"rq/", b"rr/"].iter().any(|prefix| name.starts_with(*prefix));
    let stem = name.iter().skip_while(|&&byte| byte == b'/');
    let absolute_name: Vec<u8> = b"/".iter().chain(stem).copied().collect();
    for channel in Channel::ALL {
        let dds_name = channel.mangle(name);
        assert_eq!(channel.mangle(&dds_name), dds_name);
        match is_mangled {
            true => assert_eq!(dds_name, name),
            false => {
                assert_eq!(Channel::parse_topic(&dds_name), Some((channel, &absolute_name[..])))
            }
        }
        if let Some(ros_name) = channel.demangle(name) {
            assert_eq!(Channel::parse_topic(name), Some((channel, ros_name)));
            assert_eq!(parse_service_name(name), (channel != Channel::Topic).then_some(ros_name));
            assert!(ros_name.starts_with(b"//") || channel.mangle(ros_name) == name);
        }
    }
}

fn check_type(type_name: &[u8]) {
    let has_dds_namespace = type_name.windows(6).any(|window| window == b"dds_::");
    for ros_type in [demangle_type(type_name), demangle_service_type(type_name)] {
        assert!(
            ros_type == type_name || (has_dds_namespace && ros_type.len() + 7 <= type_name.len())
        );
    }
    let segments: Vec<_> = type_name.split(|&byte| byte == b'/').collect();
    let (name, scope) = segments.split_last().unwrap();
    let is_identifier = |segment: &&[u8]| {
        segment.split(|&byte| byte == b'_').all(|part| !part.is_empty() && !part.contains(&b':'))
    };
    for separator in [&b"::"[..], b"__"] {
        let namespace = scope.join(separator);
        let message_type = demangle_type(&mangle_type(&namespace, name));
        let service_type =
            demangle_service_type(&mangle_type(&namespace, &[name, &b"_Request"[..]].concat()));
        assert!(
            !segments.iter().all(is_identifier)
                || (message_type == type_name && service_type == type_name)
        );
    }
}

fn unescape_text(mut text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let Some((literal, escape_sequence)) = text.split_once('\\') {
        let (byte, sequence_length) = match escape_sequence.strip_prefix('x') {
            Some(digits) => (u8::from_str_radix(&digits[..2], 16).unwrap(), 3),
            None => (escape_sequence.as_bytes()[0], 1),
        };
        bytes.extend(literal.bytes().chain([byte]));
        text = &escape_sequence[sequence_length..];
    }
    [&bytes, text.as_bytes()].concat()
}

libfuzzer_sys::fuzz_target!(|name: &[u8]| {
    check_topic(name);
    check_type(name);
    let (escaped_name, excerpt) = (escape_text(name), format_excerpt(name));
    assert!(!escaped_name.contains(char::is_control) && !excerpt.contains(char::is_control));
    assert!(excerpt.len() < 700, "an excerpt must fit in an error message");
    assert_eq!(unescape_text(&escaped_name), name);
});
