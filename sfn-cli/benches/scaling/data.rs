//! Inputs that grow in items, fields and payload.

use serde_json::{Map, Value, json};

use crate::family::{CHECK, Family, IMPORT, RUN, TYPES};
use crate::machines::{chain, only, task};

pub(crate) const FAMILIES: &[Family] = &[
    Family::new("items", 340, map).input(items).through(&[RUN]),
    Family::new("distributed items", 1000, distributed_map)
        .input(items)
        .through(&[RUN]),
    Family::new("payload", 2000, reparse)
        .input(items)
        .through(&[RUN]),
    Family::new("growing payload", 150, gather).through(&[RUN]),
    Family::new("fields", 1500, copy_fields)
        .input(|size| fields(size, Value::from))
        .types(|size| json!({"input": object(size, |_| json!({"type": "integer"}))})),
    Family::new("schemas", 500, |_| chain(1, task))
        .types(schemas)
        .through(&[CHECK, IMPORT]),
    Family::new("allOf parts", 1000, |_| chain(1, task))
        .types(all_of)
        .through(&[CHECK, IMPORT]),
    Family::new("recursive schemas", 500, |_| chain(1, task))
        .types(recursive)
        .through(&[CHECK, IMPORT]),
    Family::new("shapes", 500, |_| chain(1, task))
        .model(model)
        .through(&[TYPES]),
];

fn items(size: usize) -> Value {
    json!({"items": Vec::from_iter((0..size).map(|index| json!({"n": index})))})
}

fn map(_: usize) -> Value {
    let processor = only("Each".to_owned(), task(0));
    chain(
        1,
        |_| json!({"Type": "Map", "ItemsPath": "$.items", "ItemProcessor": processor}),
    )
}

fn distributed_map(size: usize) -> Value {
    let mut machine = map(size);
    let processor = &mut machine["States"]["S0"]["ItemProcessor"];
    processor["ProcessorConfig"] = json!({"Mode": "DISTRIBUTED", "ExecutionType": "STANDARD"});
    processor["States"]["Each"]["OutputPath"] = "$.n".into();
    machine
}

/// States that each build the whole payload anew.
fn reparse(_: usize) -> Value {
    let parameters = json!({"items.$": "States.StringToJson(States.JsonToString($.items))"});
    chain(5, |_| json!({"Type": "Pass", "Parameters": parameters}))
}

/// States that each add a key, so that the sum of all states' data is quadratic.
fn gather(size: usize) -> Value {
    chain(
        size,
        |index| json!({"Type": "Pass", "Result": index, "ResultPath": format!("$.f{index}")}),
    )
}

fn fields(size: usize, field: impl Fn(usize) -> Value) -> Value {
    Map::from_iter((0..size).map(|index| (format!("f{index}"), field(index)))).into()
}

/// Two states that each read every field, so that the second reads what the first has built.
fn copy_fields(size: usize) -> Value {
    let copy = |index| (format!("f{index}.$"), format!("$.f{index}").into());
    let parameters = Map::from_iter((0..size).map(copy));
    chain(2, |_| json!({"Type": "Pass", "Parameters": parameters}))
}

fn object(size: usize, field: impl Fn(usize) -> Value) -> Value {
    let required = Vec::from_iter((0..size).map(|index| format!("f{index}")));
    json!({"type": "object", "properties": fields(size, field), "required": required})
}

/// A task that takes the workflow's input, each of whose fields has a type of its own.
fn schemas(size: usize) -> Value {
    let schema = object(size, |index| {
        object(
            2,
            |field| json!({"enum": [format!("a{index}"), format!("b{field}")]}),
        )
    });
    json!({"input": schema, "tasks": {"S0": {"input": schema}}})
}

fn all_of(size: usize) -> Value {
    let part = |index| json!({"properties": {format!("f{index}"): {"type": "string"}}});
    json!({"input": {"allOf": Vec::from_iter((0..size).map(part))}})
}

/// Schemas that refer to each other in a ring.
fn recursive(size: usize) -> Value {
    let definitions = fields(size, |index| {
        let next = json!({"$ref": format!("#/$defs/f{}", (index + 1) % size)});
        json!({"type": "object", "properties": {"next": next}})
    });
    json!({"input": {"$ref": "#/$defs/f0", "$defs": definitions}})
}

/// A service with one call, whose request and response have a field of each structure.
fn model(size: usize) -> Value {
    let mut shapes = Map::new();
    for index in 0..size {
        let members = json!({"name": {"shape": "Text"}, "kind": {"shape": format!("Kind{index}")}});
        let kind = json!({"type": "string", "enum": ["PLAIN", format!("KIND_{index}")]});
        let part = json!({"type": "structure", "members": members});
        shapes.extend([
            (format!("Kind{index}"), kind),
            (format!("Part{index}"), part),
        ]);
    }
    let members = fields(size, |index| json!({"shape": format!("Part{index}")}));
    let whole = json!({"type": "structure", "members": members});
    shapes.insert("Whole".to_owned(), whole);
    shapes.insert("Text".to_owned(), json!({"type": "string"}));
    json!({
        "metadata": {"serviceId": "Shop"},
        "operations": {"Order": {"input": {"shape": "Whole"}, "output": {"shape": "Whole"}}},
        "shapes": shapes,
    })
}
