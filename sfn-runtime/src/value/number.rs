use std::fmt;
use std::sync::Arc;

use super::short::ShortLength;

/// A JSON number. `1` and `1.0` are different numbers, as they are to `serde_json` and to AWS.
#[derive(Clone, PartialEq)]
pub struct Number(pub(super) Repr);

#[derive(Clone, PartialEq)]
pub(super) enum Repr {
    Integer(i64),
    /// Always finite. `size` is the length of its text.
    Float {
        value: f64,
        size: ShortLength,
    },
    /// Digits that the other two cannot hold.
    Long(Arc<Long>),
}

#[derive(PartialEq)]
pub(super) struct Long {
    pub(super) digits: Box<str>,
    nearest: f64,
}

/// An `f64` gives back every decimal of this many digits.
const EXACT_DIGITS: usize = 15;

impl Number {
    /// Returns `None` for NaN and the infinities, which JSON lacks.
    pub fn from_f64(value: f64) -> Option<Self> {
        if !value.is_finite() {
            return None;
        }
        let size = ShortLength::of(zmij::Buffer::new().format_finite(value))?;
        Some(Self(Repr::Float { value, size }))
    }

    /// Reads text that follows JSON's grammar for a number.
    pub(super) fn from_digits(digits: &str) -> Self {
        if let Ok(integer) = digits.parse() {
            return Self(Repr::Integer(integer));
        }
        let nearest: f64 = digits.parse().unwrap_or_default();
        let mantissa = digits.split(['e', 'E']).next().unwrap_or(digits);
        let is_zero = || !mantissa.contains(|digit| matches!(digit, '1'..='9'));
        let is_short = mantissa.len() <= EXACT_DIGITS && (nearest.is_normal() || is_zero());
        let fits = is_short || zmij::Buffer::new().format(nearest) == digits;
        let float = fits.then(|| Self::from_f64(nearest)).flatten();
        float.unwrap_or_else(|| {
            Self(Repr::Long(Arc::new(Long {
                digits: digits.into(),
                nearest: nearest.clamp(f64::MIN, f64::MAX),
            })))
        })
    }

    /// The number, if it is an integer that fits an `i64`.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Integer(integer) => Some(integer),
            _ => None,
        }
    }

    /// The number, if it is an integer that fits a `u64`.
    pub fn as_u64(&self) -> Option<u64> {
        match &self.0 {
            Repr::Integer(integer) => u64::try_from(*integer).ok(),
            Repr::Float { .. } => None,
            Repr::Long(long) => long.digits.parse().ok(),
        }
    }

    /// The nearest `f64`.
    #[inline]
    pub fn as_f64(&self) -> f64 {
        match &self.0 {
            Repr::Integer(integer) => *integer as f64,
            Repr::Float { value, .. } => *value,
            Repr::Long(long) => long.nearest,
        }
    }

    /// Whether it is written without a fraction or an exponent.
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Integer(_) => true,
            Repr::Float { .. } => false,
            Repr::Long(long) => !long.digits.contains(['.', 'e', 'E']),
        }
    }

    #[inline]
    pub(super) fn size(&self) -> usize {
        match &self.0 {
            Repr::Integer(integer) => {
                let digits = integer.unsigned_abs().checked_ilog10().unwrap_or(0) + 1;
                digits as usize + usize::from(*integer < 0)
            }
            Repr::Float { size, .. } => size.get(),
            Repr::Long(long) => long.digits.len(),
        }
    }

    pub(crate) fn write(&self, out: &mut String) {
        match &self.0 {
            Repr::Integer(integer) => out.push_str(itoa::Buffer::new().format(*integer)),
            Repr::Float { value, .. } => out.push_str(zmij::Buffer::new().format_finite(*value)),
            Repr::Long(long) => out.push_str(&long.digits),
        }
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Number {
            #[inline]
            fn from(integer: $integer) -> Self {
                #[allow(irrefutable_let_patterns, clippy::unnecessary_fallible_conversions)]
                if let Ok(small) = i64::try_from(integer) {
                    return Self(Repr::Integer(small));
                }
                Self::from_digits(itoa::Buffer::new().format(integer))
            }
        }

        impl From<$integer> for super::Value {
            #[inline]
            fn from(integer: $integer) -> Self {
                Self::Number(integer.into())
            }
        }
    )*};
}

from_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        f.pad(&text)
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
