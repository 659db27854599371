//! Postcard, held to one encoding per value.

use serde::{Serialize, de::DeserializeOwned};

/// Why bytes were refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Malformed {
    /// There are more than the limit allows.
    #[error("it is larger than the limit")]
    Oversized,
    /// They are no value of the expected type.
    #[error("it cannot be decoded")]
    Undecodable,
    /// They are a value, but not its one encoding.
    #[error("it is not in canonical form")]
    NotCanonical,
}

/// The value's one encoding.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("the protocol's types have no unencodable value")
}

/// Postcard accepts trailing bytes and padded integers, so the value is encoded again and compared.
pub fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8], limit: usize) -> Result<T, Malformed> {
    if bytes.len() > limit {
        return Err(Malformed::Oversized);
    }
    let value = postcard::from_bytes(bytes).map_err(|_| Malformed::Undecodable)?;
    (encode(&value) == bytes).then_some(value).ok_or(Malformed::NotCanonical)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_value_has_one_encoding() {
        assert_eq!(decode::<u32>(&[5], 8), Ok(5));
        assert_eq!(decode::<u32>(&[0x85, 0], 8), Err(Malformed::NotCanonical));
        assert_eq!(decode::<u32>(&[5, 0], 8), Err(Malformed::NotCanonical));
        assert_eq!(decode::<u32>(&[0x85], 8), Err(Malformed::Undecodable));
        assert_eq!(decode::<u32>(&[0; 9], 8), Err(Malformed::Oversized));
    }
}
