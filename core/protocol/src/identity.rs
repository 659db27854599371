//! Keys, hashes and signatures.

use std::{fmt, str::FromStr};

use data_encoding::{HEXLOWER, HEXLOWER_PERMISSIVE};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest, Sha256};

use crate::encoding::encode;

/// Text that is no key, hash or id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected 64 hexadecimal digits")]
pub struct BadHex;

fn from_hex(text: &str) -> Result<[u8; 32], BadHex> {
    let bytes = HEXLOWER_PERMISSIVE.decode(text.as_bytes()).map_err(|_| BadHex)?;
    bytes.try_into().map_err(|_| BadHex)
}

/// 32 bytes: themselves in postcard, hexadecimal in JSON and for people.
macro_rules! hex_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub [u8; 32]);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&HEXLOWER.encode(&self.0))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{self:.8}")
            }
        }

        impl FromStr for $name {
            type Err = BadHex;

            fn from_str(text: &str) -> Result<Self, BadHex> {
                from_hex(text).map(Self)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                if to.is_human_readable() { to.collect_str(self) } else { self.0.serialize(to) }
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                if from.is_human_readable() {
                    String::deserialize(from)?.parse().map_err(de::Error::custom)
                } else {
                    Deserialize::deserialize(from).map(Self)
                }
            }
        }
    };
}

hex_id! {
    /// A player: the ed25519 key that is also inside their libp2p peer id.
    PlayerKey
}
hex_id! {
    /// The SHA-256 hash of an item's body.
    Hash
}
hex_id! {
    /// The hash of a game's header.
    GameId
}
hex_id! {
    /// The hash of the charter that a tournament or a ladder was created with.
    EventId
}
hex_id! {
    /// A value used once, so that no two headers are the same.
    Nonce
}

impl GameId {
    /// What a game's first entry follows.
    pub fn root(self) -> Hash {
        Hash(self.0)
    }
}

impl Hash {
    #[doc(hidden)]
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

impl Nonce {
    /// Returns this nonce and becomes another that cannot be guessed from it.
    pub(crate) fn draw(&mut self) -> Self {
        let derive = |label: &str| Self(Hash::of(&encode(&(label, *self))).0);
        let drawn = derive("wuzi/nonce");
        *self = derive("wuzi/next");
        drawn
    }
}

/// A secret key.
#[derive(Clone)]
pub struct Identity(SigningKey);

impl Identity {
    /// Any 32 bytes make a key.
    pub fn from_secret(secret: [u8; 32]) -> Self {
        Self(SigningKey::from_bytes(&secret))
    }

    /// Reads what [`Identity::to_file`] wrote, in either case and with any blanks around it.
    pub fn from_file(bytes: &[u8]) -> Result<Self, BadHex> {
        let text = str::from_utf8(bytes).map_err(|_| BadHex)?;
        from_hex(text.trim_start_matches('\u{feff}').trim()).map(Self::from_secret)
    }

    /// The secret in hexadecimal, as one line.
    pub fn to_file(&self) -> String {
        HEXLOWER.encode(&self.secret()) + "\n"
    }

    /// The bytes that [`Identity::from_secret`] takes.
    pub fn secret(&self) -> [u8; 32] {
        self.0.to_bytes()
    }

    /// The public half.
    pub fn key(&self) -> PlayerKey {
        PlayerKey(self.0.verifying_key().to_bytes())
    }

    /// Signs a body under its kind's label.
    pub fn sign<T: Signable>(&self, scope: T::Scope, body: T) -> Signed<T> {
        let bytes = body.covered_bytes(scope);
        let signature =
            if IS_MOCKED { mock_signature(self.key(), &bytes) } else { self.0.sign(&bytes) };
        Signed { signature, body }
    }
}

/// Something that is signed under a label of its own, so that it cannot pass for another kind.
pub trait Signable: Serialize {
    /// Unique to this kind and this version of it.
    const LABEL: &'static str;
    /// What else the signature is bound to: the game, for all that follows a header.
    type Scope: Serialize;

    /// The bytes that are signed and hashed.
    fn covered_bytes(&self, scope: Self::Scope) -> Vec<u8> {
        encode(&(Self::LABEL, scope, self))
    }

    /// Covers the body and not the signature, so that signing again cannot rename an item.
    fn hash(&self, scope: Self::Scope) -> Hash {
        Hash::of(&self.covered_bytes(scope))
    }
}

/// A body and a signature that nobody has checked yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signed<T> {
    /// What was signed.
    pub body: T,
    signature: Signature,
}

impl<T: Signable> Signed<T> {
    pub(crate) fn with_signature(body: T, signature: Signature) -> Self {
        Self { body, signature }
    }

    pub(crate) fn signature(&self) -> Signature {
        self.signature
    }

    /// Whether that key signed this body, within that scope.
    pub fn is_by(&self, key: PlayerKey, scope: T::Scope) -> bool {
        let bytes = self.body.covered_bytes(scope);
        if IS_MOCKED {
            return self.signature == mock_signature(key, &bytes);
        }
        VerifyingKey::from_bytes(&key.0)
            .and_then(|key| key.verify_strict(&bytes, &self.signature))
            .is_ok()
    }
}

/// Signatures take most of a simulation's time, so a very long one may be built without them. No
/// Cargo feature can turn this on, and such a build can play nobody else.
const IS_MOCKED: bool = cfg!(wuzi_mock_signatures);

fn mock_signature(key: PlayerKey, bytes: &[u8]) -> Signature {
    Signature::from_components(key.0, Hash::of(bytes).0)
}
