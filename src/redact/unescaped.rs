//! Text with its percent escapes undone. A browser's title for an address escapes some characters and not others, and
//! a form on an old page escapes Latin-1, so listing every spelling would never end.

use percent_encoding::percent_decode;

/// A plus is a space in a query and itself elsewhere, so the two are not told apart.
fn fold(byte: u8) -> u8 {
    if byte == b'+' { b' ' } else { byte }
}

/// What to look for in the result of `unescape`.
pub fn pattern(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().copied().map(fold).collect()
}

/// The bytes of `text`, and where in it each starts. The last offset is its end.
pub fn unescape(text: &str) -> (Vec<u8>, Vec<usize>) {
    let (source, mut at) = (text.as_bytes(), 0);
    let (mut bytes, mut offsets) = (Vec::new(), vec![0]);
    for byte in percent_decode(source) {
        let escaped =
            matches!(source[at..], [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit());
        at += if escaped { 3 } else { 1 };
        bytes.push(fold(byte));
        offsets.push(at);
    }
    (bytes, offsets)
}
