use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha384, Sha512};

/// The digest of `text` in lower-case hex, if `algorithm` is one that AWS has.
pub(crate) fn hex(text: &str, algorithm: &str) -> Option<String> {
    Some(match algorithm {
        "MD5" => to_hex(&Md5::digest(text)),
        "SHA-1" => to_hex(&Sha1::digest(text)),
        "SHA-256" => to_hex(&Sha256::digest(text)),
        "SHA-384" => to_hex(&Sha384::digest(text)),
        "SHA-512" => to_hex(&Sha512::digest(text)),
        _ => return None,
    })
}

fn to_hex(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    let mut hex = String::with_capacity(2 * bytes.len());
    for byte in bytes {
        hex.push(digit(byte >> 4));
        hex.push(digit(byte & 0xf));
    }
    hex
}
