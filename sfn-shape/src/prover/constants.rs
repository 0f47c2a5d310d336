//! How generated constants ask for verdicts, and turn a failure into rustc's error.

use super::{Claim, Message, Prover, Tables, Verdict, prove};

/// How many obligations one constant decides. They share what the prover learns of types, and are
/// too few for rustc to warn of a long evaluation.
pub const BATCH: usize = u128::BITS as usize;

/// Which of [`BATCH`] obligations in a row do not hold.
#[derive(Debug)]
pub struct Batch<'a> {
    tables: &'a Tables<'a>,
    failures: u128,
}

impl Batch<'_> {
    /// Whether the obligation with this index in the tables holds.
    pub const fn holds(&self, index: usize) -> bool {
        (self.failures >> (index % BATCH)) & 1 == 0
    }
}

/// Decides the obligations of the batch with this number.
pub const fn decide<'a>(tables: &'a Tables<'a>, batch: usize) -> Batch<'a> {
    let mut rest = tables.obligations.split_at(batch * BATCH).1;
    let (mut prover, mut failures, mut bit) = (Prover::new(tables), 0, 1);
    while bit != 0
        && let [obligation, later @ ..] = rest
    {
        // To walk a read that cannot miss would only turn up doubts, which rustc does not report.
        let is_sure = matches!(obligation.claim, Claim::Exists(term, _) if prover.is_sure(term, 0));
        if !is_sure && !prover.decide(&obligation.claim) {
            failures |= bit;
        }
        bit <<= 1;
        rest = later;
    }
    Batch { tables, failures }
}

/// A verdict on its way through one call of [`at`] for each of the obligation's places.
#[derive(Debug)]
pub struct Check(Option<(usize, Message)>);

/// Takes the verdict on the obligation with this index from its batch.
pub const fn check(batch: &Batch<'_>, index: usize) -> Check {
    if !batch.holds(index)
        && let Verdict::Failed { caret, message } = prove(batch.tables, index)
    {
        return Check(Some((caret, message)));
    }
    Check(None)
}

/// Passes one place of an obligation. The call bears that place's span, so rustc points there.
///
/// # Panics
///
/// If this is the place at fault.
#[track_caller]
pub const fn at(mut check: Check) -> Check {
    if let Some((caret, message)) = &mut check.0 {
        assert!(*caret > 0, "{}", message.as_str());
        *caret -= 1;
    }
    check
}
