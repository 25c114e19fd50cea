//! Text with its percent escapes undone. A browser's title for an address escapes some characters and not others, and
//! a form on an old page escapes Latin-1, so listing every spelling would never end.

use percent_encoding::percent_decode;

/// A plus is a space in a query and itself elsewhere, so the two are not told apart.
fn fold(byte: u8) -> u8 {
    if byte == b'+' { b' ' } else { byte }
}

/// The bytes that `secret` becomes, in UTF-8 and in Latin-1.
pub fn bytes_of(secret: &str) -> impl Iterator<Item = Vec<u8>> {
    let latin1 = secret.chars().map(|c| u8::try_from(c).ok().map(fold)).collect::<Option<_>>();
    std::iter::once(secret.bytes().map(fold).collect()).chain(latin1)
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
