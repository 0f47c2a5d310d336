//! Machines of one state, which time a bulk operation and little of the engine around it.

use serde_json::{Value, json};

/// Each workload's name, definition and input.
pub(super) fn all() -> [(&'static str, Value, Value); 8] {
    let product =
        |id| json!({"id": id, "name": format!("product {id}"), "price": f64::from(id) * 1.25});
    let products = |count| Value::from_iter((0..count).map(product));
    let settings =
        |keys: std::ops::Range<u32>| Value::from_iter(keys.map(|key| (format!("k{key}"), key)));
    let words = Vec::from_iter((0..200).map(|number| format!("word-{}", number * 7 % 120)));
    [
        ("one_read", compute("$.id"), product(1)),
        ("one_wildcard", compute("$[*].id"), products(300)),
        (
            "one_merge",
            compute("States.JsonMerge($[0], $[1], false)"),
            json!([settings(0..200), settings(100..300)]),
        ),
        ("one_unique", compute("States.ArrayUnique($)"), json!(words)),
        (
            "one_split",
            compute("States.StringSplit($, ',')"),
            json!(words.join(",")),
        ),
        (
            "one_hash",
            compute("States.Hash($, 'SHA-256')"),
            json!(words.join(",")),
        ),
        ("one_print", compute("States.JsonToString($)"), products(50)),
        (
            "one_parse",
            compute("States.StringToJson($)"),
            json!(products(50).to_string()),
        ),
    ]
}

fn compute(expression: &str) -> Value {
    let state = json!({"Type": "Pass", "Parameters": {"value.$": expression}, "End": true});
    json!({"StartAt": "Compute", "States": {"Compute": state}})
}
