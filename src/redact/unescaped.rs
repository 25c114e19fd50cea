//! Text with its URL, JSON and HTML escapes undone. Each encoder escapes other characters, and they nest, so listing
//! the spellings of a secret would never end.

use std::borrow::Cow;
use std::ops::Range;

/// Such as a form's value, in an address that is a parameter of another, in JSON that is inside JSON.
const DEEPEST: usize = 4;
/// `&#x41;`
const WIDEST_LETTER: usize = 6;
/// `%252526%252523x27%25253B`
const WIDEST_OTHER_BYTE: usize = 24;

const ENTITIES: [(&str, char); 6] =
    [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", '\u{a0}')];

/// A text with some levels of escapes undone.
pub struct Layer<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// Where in the text each byte starts, and then where the text ends. Empty for the text itself.
    offsets: Vec<usize>,
}

/// The text itself, then each level below it.
pub fn layers(text: &[u8]) -> impl Iterator<Item = Layer<'_>> {
    std::iter::successors(Some(Layer { bytes: text.into(), offsets: Vec::new() }), Layer::below).take(DEEPEST + 1)
}

/// How long `bytes` can be once they are escaped.
pub fn widest(bytes: &[u8]) -> usize {
    bytes.iter().map(|byte| if byte.is_ascii_alphanumeric() { WIDEST_LETTER } else { WIDEST_OTHER_BYTE }).sum()
}

impl Layer<'_> {
    pub fn in_text(&self, span: Range<usize>) -> Range<usize> {
        self.offset(span.start)..self.offset(span.end)
    }

    fn offset(&self, at: usize) -> usize {
        self.offsets.get(at).copied().unwrap_or(at)
    }

    fn below(&self) -> Option<Self> {
        let source = &*self.bytes;
        (0..source.len()).find(|&at| escape_at(&source[at..]).is_some())?;
        let (mut bytes, mut offsets, mut at) = (Vec::with_capacity(source.len()), Vec::new(), 0);
        while at < source.len() {
            let (meant, length) = escape_at(&source[at..]).unwrap_or((Meant::Byte(source[at]), 1));
            match meant {
                Meant::Byte(byte) => bytes.push(byte),
                Meant::Char(c) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            }
            offsets.resize(bytes.len(), self.offset(at));
            at += length;
        }
        offsets.push(self.offset(at));
        Some(Self { bytes: bytes.into(), offsets })
    }
}

enum Meant {
    Byte(u8),
    Char(char),
}

/// What the escape at the start of `text` stands for, and its length.
fn escape_at(text: &[u8]) -> Option<(Meant, usize)> {
    match text {
        [b'+', ..] => Some((Meant::Byte(b' '), 1)),
        [b'%', rest @ ..] => Some((Meant::Byte(number(rest.get(..2)?, 16)? as u8), 3)),
        [b'\\', b'x', rest @ ..] => Some((Meant::Char(char::from_u32(number(rest.get(..2)?, 16)?)?), 4)),
        [b'\\', b'\'', ..] => Some((Meant::Byte(b'\''), 2)),
        // One letter, one UTF-16 unit, or a pair of those.
        [b'\\', ..] => [2, 6, 12].into_iter().find_map(|length| {
            let c = serde_json::from_slice(&[b"\"", text.get(..length)?, b"\""].concat()).ok()?;
            Some((Meant::Char(c), length))
        }),
        [b'&', rest @ ..] => {
            let name = &rest[..rest.iter().take(9).position(|&byte| byte == b';')?];
            let c = match name {
                [b'#', b'x' | b'X', digits @ ..] => char::from_u32(number(digits, 16)?)?,
                [b'#', digits @ ..] => char::from_u32(number(digits, 10)?)?,
                _ => ENTITIES.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name))?.1,
            };
            Some((Meant::Char(c), name.len() + 2))
        }
        _ => None,
    }
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?, radix).ok()
}
