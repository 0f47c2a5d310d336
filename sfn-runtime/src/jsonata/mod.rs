//! Evaluates JSONata expressions, with `jsonata-core`.
//!
//! That crate has a value type of its own, and converting a payload for each expression would cost
//! more than evaluating it. So a [`Plan`] follows the plain paths of an expression on our own
//! values, and converts only the parts that the rest can look at.

mod bridge;
mod demand;
mod functions;
mod guards;
mod looping;
mod plan;
mod regex;
#[cfg(test)]
mod tests;
mod wording;

use std::panic::{AssertUnwindSafe, catch_unwind};

use sfn_asl::jsonata::Expression;

use self::plan::{Plan, Reach};
use crate::Value;
use crate::value::Text;

/// A compiled expression.
#[derive(Debug)]
pub(crate) struct Program {
    text: String,
    /// Assumes that plain paths lead through objects.
    direct: Plan,
    /// For when one leads through an array, over which JSONata maps.
    general: Plan,
}

/// What an expression can read. Each method is called only if the expression names that thing.
pub(crate) trait Scope {
    fn input(&self) -> &Value;
    fn result(&self) -> Option<&Value>;
    fn error_output(&self) -> Option<&Value>;
    /// The context object. All but the part under `keys` may be left out.
    fn context(&self, keys: &[Text]) -> Value;
    fn variable(&self, name: &Text) -> Option<&Value>;
    /// The time on the run's clock.
    fn now_millis(&self) -> i64;
    /// One draw from the run's seeded source.
    fn random_seed(&self) -> u64;
}

/// Why a field has no value. Each of these is a `States.QueryEvaluationError`.
#[derive(Debug, PartialEq)]
pub(crate) enum Fault {
    Undefined,
    Threw(String),
    WrongType {
        expected: &'static str,
        value: Value,
    },
}

impl Program {
    pub(crate) fn compile(expression: &Expression) -> Self {
        Program {
            text: expression.source.value.trim().to_owned(),
            direct: Plan::new(expression.tree(), Reach::Fields),
            general: Plan::new(expression.tree(), Reach::Roots),
        }
    }

    pub(crate) fn evaluate(&self, scope: &dyn Scope) -> Result<Value, Fault> {
        let evaluate = || {
            let outcome = self.direct.evaluate(scope);
            let outcome = outcome.or_else(|| self.general.evaluate(scope));
            outcome.expect("a plan that follows no fields meets no array")
        };
        // jsonata-core panics on some bad arguments, such as the date picture `[,D]`.
        let crashed = |_| {
            Err(Fault::Threw(
                "The evaluator cannot handle this expression.".to_owned(),
            ))
        };
        catch_unwind(AssertUnwindSafe(evaluate)).unwrap_or_else(crashed)
    }

    /// The cause that AWS gives when this expression, in `field`, has `fault`.
    pub(crate) fn cause(&self, field: &str, fault: &Fault) -> String {
        let what = match fault {
            Fault::Undefined => "returned nothing (undefined).".to_owned(),
            Fault::Threw(message) => format!("threw an error during evaluation. {message}"),
            Fault::WrongType { expected, value } => format!(
                "returned an unexpected result type. \
                 Expected '{expected}', but was '{}' for value: {value}",
                type_name(value),
            ),
        };
        let text = &self.text;
        format!("The JSONata expression '{text}' specified for the field '{field}' {what}")
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
