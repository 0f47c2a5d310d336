//! The length of a short text, as a whole word.
//!
//! The unused values of that word tell a [`Value`](super::Value)'s variants apart. With a byte for
//! that, a value would be moved in uneven pieces, and the processor would stall on reading each back.

macro_rules! lengths {
    ($($length:ident)*) => {
        #[derive(Clone, Copy, PartialEq)]
        #[repr(u64)]
        pub(super) enum ShortLength {
            $($length),*
        }

        impl ShortLength {
            const ALL: &[Self] = &[$(Self::$length),*];
        }
    };
}

// Up to that of the longest float, `-2.2250738585072014e-308`.
lengths! {
    L0 L1 L2 L3 L4 L5 L6 L7 L8 L9 L10 L11 L12 L13 L14 L15 L16 L17 L18 L19 L20 L21 L22 L23 L24
}

impl ShortLength {
    #[inline]
    pub(super) fn of(text: &str) -> Option<Self> {
        Self::ALL.get(text.len()).copied()
    }

    #[inline]
    pub(super) fn get(self) -> usize {
        self as usize
    }
}
