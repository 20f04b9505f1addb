//! Escapes and truncates names from the network, so that they are safe in a terminal or a log.

use std::fmt::Write;

/// Whether the character is invisible, or a terminal or an XML parser would not treat it as text.
pub(crate) fn needs_escaping(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        // Unicode's default ignorable code points.
        || matches!(character, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}')
        || matches!(character, '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{3164}')
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}')
        || matches!(character, '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}')
        || matches!(character, '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
        // Private use characters and noncharacters.
        || matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{fdd0}'..='\u{fdef}' | '\u{f0000}'..)
        || u32::from(character) & 0xfffe == 0xfffe
}

/// Returns `bytes` as one line of UTF-8: each byte of a control character or of invalid UTF-8
/// becomes `\xNN`, and a backslash is doubled. The mapping is injective.
pub fn escape_text(bytes: &[u8]) -> String {
    let mut output = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\\' => output.push_str("\\\\"),
                _ if needs_escaping(character) => {
                    push_hex_escapes(character.encode_utf8(&mut [0; 4]).as_bytes(), &mut output);
                }
                _ => output.push(character),
            }
        }
        push_hex_escapes(chunk.invalid(), &mut output);
    }
    output
}

/// Returns an escaped prefix of `bytes` that fits in rcutils' error message.
pub fn format_excerpt(bytes: &[u8]) -> String {
    escape_and_truncate(bytes, 160)
}

/// Escapes the first `max_length` bytes, and appends `...` if there are more.
pub(crate) fn escape_and_truncate(bytes: &[u8], max_length: usize) -> String {
    match bytes.get(..max_length) {
        Some(prefix) if bytes.len() > max_length => escape_text(prefix) + "...",
        _ => escape_text(bytes),
    }
}

fn push_hex_escapes(bytes: &[u8], output: &mut String) {
    for byte in bytes {
        // Writing to a String cannot fail.
        let _ = write!(output, "\\x{byte:02x}");
    }
}

/// Shortens `message` to about `max_length` bytes. It keeps the start, and the end with the cause.
pub(crate) fn truncate_middle(message: &str, max_length: usize) -> String {
    if message.len() <= max_length {
        return message.into();
    }
    let head_end = message.ceil_char_boundary(max_length / 2);
    let tail_start = message.ceil_char_boundary(message.len() - max_length / 2);
    format!("{}...{}", &message[..head_end], &message[tail_start..])
}
