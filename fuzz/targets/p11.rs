//! A `.p11` file yields one complete line as its URI, or nothing, or an error.
#![no_main]

use rmw_dds_common_rs::security::parse_p11;

libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    let parse_result = parse_p11(content).ok();
    if let Some(Some(uri)) = &parse_result {
        assert!(uri.starts_with(b"pkcs11:") && !uri.ends_with(b" "));
        assert!(!uri.iter().any(|byte| b"\0\n\r".contains(byte)));
        assert_eq!(parse_p11(uri).unwrap().as_ref(), Some(uri));
    }

    let Some(text) = std::str::from_utf8(content).ok().filter(|text| !text.starts_with('\u{feff}'))
    else {
        return;
    };
    let line = text.split(['\n', '\r']).map(str::trim).find(|line| line.starts_with("pkcs11:"));
    match &parse_result {
        Some(uri) => assert_eq!(uri.as_deref(), line.map(str::as_bytes)),
        None => assert!(line.is_some(), "a file with no URI falls back to the .pem"),
    }
    // Byte order marks, UTF-16, CRLF and surrounding whitespace do not change the result.
    let text_with_bom = format!("\u{feff}{text}");
    for variant in [
        text_with_bom.clone().into_bytes(),
        text_with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text_with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("\n {}\t\n", text.replace('\n', "\r\n")).into_bytes(),
    ] {
        assert_eq!(parse_p11(&variant).ok(), parse_result);
    }
});
