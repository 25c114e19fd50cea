//! One-time codes by RFC 6238, from a site's setup key or its `otpauth://` address.

use crate::error::{Error, Result};
use data_encoding::BASE32_NOPAD;
use ring::hmac;
use url::Url;
use zeroize::Zeroizing;

/// Sites give 80 bits or more. Anything shorter is a code or a password in the wrong place.
const FEWEST_KEY_BYTES: usize = 10;

pub struct Totp {
    key: hmac::Key,
    digits: u32,
    period: u64,
}

fn refused(problem: &str) -> Error {
    let hint = "Give the setup key that the site shows beside its QR code, or the otpauth:// address in that code.";
    Error::invalid(format!("The login's totp {problem}."), hint)
}

/// Sites show the key in groups, in either letter case.
fn key_bytes(typed: &str) -> Option<Zeroizing<Vec<u8>>> {
    let mut base32 = BASE32_NOPAD.specification();
    base32.check_trailing_bits = false;
    let letters = typed.chars().filter(|it| !it.is_whitespace() && !matches!(it, '-' | '='));
    let letters: Zeroizing<String> = Zeroizing::new(letters.map(|it| it.to_ascii_uppercase()).collect());
    let bytes = Zeroizing::new(base32.encoding().ok()?.decode(letters.as_bytes()).ok()?);
    (bytes.len() >= FEWEST_KEY_BYTES).then_some(bytes)
}

impl Totp {
    pub fn parse(typed: &str) -> Result<Self> {
        let address = Url::parse(typed.trim()).ok();
        let is_totp =
            |url: &Url| url.scheme() == "otpauth" && url.host_str().is_some_and(|it| it.eq_ignore_ascii_case("totp"));
        if address.as_ref().is_some_and(|url| !is_totp(url)) {
            return Err(refused("is an address, but does not start with otpauth://totp/"));
        }
        let setting = |name: &str, usual: &str| {
            let given = address.iter().flat_map(Url::query_pairs).find(|(key, _)| key.eq_ignore_ascii_case(name));
            Zeroizing::new(given.map_or_else(|| usual.to_owned(), |(_, value)| value.into_owned()))
        };
        let algorithm = match setting("algorithm", "SHA1").to_ascii_uppercase().replace('-', "").as_str() {
            "SHA1" => hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
            "SHA256" => hmac::HMAC_SHA256,
            "SHA512" => hmac::HMAC_SHA512,
            _ => return Err(refused("has an algorithm other than SHA1, SHA256 or SHA512")),
        };
        let key =
            key_bytes(&setting("secret", typed)).ok_or_else(|| refused("has no base32 key of 16 letters or more"))?;
        let digits = setting("digits", "6").parse().ok().filter(|digits| (6..=8).contains(digits));
        let period = setting("period", "30").parse().ok().filter(|seconds| *seconds > 0);
        Ok(Self {
            key: hmac::Key::new(algorithm, &key),
            digits: digits.ok_or_else(|| refused("has to have 6 to 8 digits"))?,
            period: period.ok_or_else(|| refused("has a period that is not a number of seconds"))?,
        })
    }

    pub fn code_at(&self, unix_seconds: u64) -> String {
        let tag = hmac::sign(&self.key, &(unix_seconds / self.period).to_be_bytes());
        let tag = tag.as_ref();
        let from = usize::from(tag[tag.len() - 1] & 0xf);
        let number = u32::from_be_bytes([tag[from] & 0x7f, tag[from + 1], tag[from + 2], tag[from + 3]]);
        format!("{:01$}", number % 10_u32.pow(self.digits), self.digits as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

    #[test]
    fn the_vectors_of_rfc_6238_hold() {
        let vectors = [
            (59, ["94287082", "46119246", "90693936"]),
            (1_111_111_109, ["07081804", "68084774", "25091201"]),
            (1_111_111_111, ["14050471", "67062674", "99943326"]),
            (1_234_567_890, ["89005924", "91819424", "93441116"]),
            (2_000_000_000, ["69279037", "90698825", "38618901"]),
            (20_000_000_000, ["65353130", "77737706", "47863826"]),
        ];
        for (time, codes) in vectors {
            for ((algorithm, length), code) in [("SHA1", 20), ("sha256", 32), ("SHA512", 64)].into_iter().zip(codes) {
                let secret = data_encoding::BASE32.encode(&b"1234567890".repeat(7)[..length]);
                let address = format!("otpauth://totp/Shop:ada?secret={secret}&algorithm={algorithm}&digits=8");
                assert_eq!(Totp::parse(&address).unwrap().code_at(time), code, "{algorithm} at {time}");
            }
        }
    }

    #[test]
    fn a_key_is_read_as_sites_show_it() {
        for typed in [KEY, " gezd gnbv gy3t qojq gezd\u{a0}gnbv gy3t qojq\n", "GEZDGNBV-GY3TQOJQ-GEZDGNBV-GY3TQOJQ"] {
            assert_eq!(Totp::parse(typed).unwrap().code_at(59), "287082", "{typed}");
        }
        assert_eq!(Totp::parse(&format!("otpauth://totp/a?period=60&secret={KEY}")).unwrap().code_at(119), "287082");
    }

    #[test]
    fn what_gives_no_code_is_refused_without_being_quoted() {
        let with = |setting: &str| format!("otpauth://totp/a?secret={KEY}&{setting}");
        let hotp = format!("otpauth://hotp/a?secret={KEY}");
        for typed in
            ["234567", "otpauth://totp/a", &hotp, &with("digits=12"), &with("period=0"), &with("algorithm=MD5")]
        {
            assert!(Totp::parse(typed).is_err_and(|error| !error.message.contains(KEY)), "{typed}");
        }
    }
}
