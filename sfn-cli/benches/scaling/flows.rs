//! Definitions whose data takes long or many routes, for `sfn check`.
//!
//! Each is made of steps. In step `i`, the task `T{i}` is sent `{"text": …}` and gives a text and a flag.

use serde_json::{Map, Value, json};

use crate::family::{CHECK, Family, Generator};
use crate::machines::{name, only};

pub(crate) const FAMILIES: &[Family] = &[
    flow("flow, far reads", 400, far_reads),
    flow("flow, own fields", 400, own_fields),
    flow("flow, deep writes", 400, deep_writes),
    flow("flow, copies", 400, copies),
    flow("flow, optional copies", 200, optional_copies),
    flow("flow, variables", 400, variables),
    flow("flow, validation", 200, validation),
    flow("flow, options", 200, options),
    flow("flow, flags", 100, flags),
    flow("flow, pollers", 200, pollers),
    flow("flow, catchers", 300, catchers),
    flow("flow, saga", 150, saga),
    flow("flow, branches", 400, branches),
    flow("flow, Parallels", 150, parallels),
    flow("flow, nested Maps", 100, nested_maps),
    flow("flow, all of $", 400, all_data),
    flow("flow, all of $ past options", 200, all_data_past_options),
    flow("flow, all of $ past catchers", 300, all_data_past_catchers),
    flow("flow, JSONata variables", 300, jsonata_variables),
    flow("flow, JSONata keys", 300, jsonata_keys),
    flow("flow, JSONata optional keys", 150, jsonata_optional_keys),
    flow("flow, merges", 100, merges),
    flow("flow, optional merges", 25, optional_merges),
    flow("flow, optional JsonMerges", 10, optional_json_merges),
    flow("flow, looped far reads", 400, |it| looped(far_reads(it))),
    flow("flow, looped options", 200, |it| looped(options(it))),
    flow("flow, looped pollers", 200, |it| looped(pollers(it))),
    flow("flow, looped Maps", 100, |it| looped(nested_maps(it))),
    flow("flow, looped all of $", 400, |it| looped(all_data(it))),
    flow("flow, looped JSONata keys", 300, |it| {
        looped(jsonata_keys(it))
    }),
    flow("flow, looped merges", 25, |it| looped(optional_merges(it))),
    flow("flow, looped JsonMerges", 10, |it| {
        looped(optional_json_merges(it))
    }),
    flow("flow, restarts", 200, |it| retries(it, |_| 0)),
    flow("flow, overlapping loops", 200, |it| {
        retries(it, |index| index / 2)
    }),
];

const fn flow(name: &'static str, size: usize, definition: Generator) -> Family {
    Family::new(name, size, definition)
        .types(types)
        .through(&[CHECK])
}

fn types(size: usize) -> Value {
    let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let record = |fields: Map<String, Value>| {
        let required = Vec::from_iter(fields.keys().filter(|key| !key.starts_with("maybe")));
        json!({"type": "object", "required": required, "properties": fields})
    };
    let object = |fields: Value| record(fields.as_object().unwrap().clone());
    let (mut fields, mut tasks) = (Map::new(), Map::new());
    for index in 0..size {
        fields.insert(format!("f{index}"), text.clone());
        fields.insert(format!("maybe{index}"), text.clone());
        let task = json!({"input": {"$ref": "#/$defs/Text"}, "output": {"$ref": "#/$defs/Result"}});
        tasks.insert(format!("T{index}"), task);
    }
    let items = json!({"type": "array", "items": {"$ref": "#/$defs/Text"}});
    json!({
        "$defs": {
            "Text": object(json!({"text": text})),
            "Result": object(json!({"text": text, "ok": flag})),
        },
        "input": object(json!({"text": text, "order": record(fields), "items": items})),
        "tasks": tasks,
    })
}

/// The states of `size` steps, and then a Succeed. A step begins with its first state, and its
/// states lead on to the one below them unless they say otherwise.
fn steps(size: usize, step: impl Fn(usize) -> Vec<(String, Value)>) -> Value {
    let mut states = Vec::from_iter((0..size).flat_map(|index| {
        let start = (name(index), json!({"Type": "Pass"}));
        [start].into_iter().chain(step(index))
    }));
    states.push((name(size), json!({"Type": "Succeed"})));
    for index in 1..states.len() {
        let next = states[index].0.clone().into();
        let state = states[index - 1].1.as_object_mut().unwrap();
        let field = if state["Type"] == "Choice" {
            "Default"
        } else {
            "Next"
        };
        state.entry(field).or_insert(next);
    }
    json!({"StartAt": name(0), "States": Map::from_iter(states)})
}

fn with(mut state: Value, fields: Value) -> Value {
    let fields = fields.as_object().unwrap().clone();
    state.as_object_mut().unwrap().extend(fields);
    state
}

fn task(index: usize, fields: Value) -> (String, Value) {
    let task = json!({"Type": "Task", "Resource": "${F}"});
    (format!("T{index}"), with(task, fields))
}

/// A task that is sent what is at `path`, and keeps its result under a key of its own.
fn reader(index: usize, path: &str) -> (String, Value) {
    let place = format!("$.r{index}");
    task(
        index,
        json!({"Parameters": {"text.$": path}, "ResultPath": place}),
    )
}

/// A task that is sent all of `$`, and adds its result to it.
fn taker(index: usize) -> (String, Value) {
    task(index, json!({"ResultPath": format!("$.r{index}")}))
}

fn catching((name, task): (String, Value), next: String) -> (String, Value) {
    let catcher = json!({"ErrorEquals": ["Busy"], "ResultPath": "$.error", "Next": next});
    (name, with(task, json!({"Catch": [catcher]})))
}

fn choice(name: String, test: Value, next: String) -> (String, Value) {
    let rule = with(test, json!({"Next": next}));
    (name, json!({"Type": "Choice", "Choices": [rule]}))
}

/// Skips the rest of a step unless there is something at `path`.
fn only_with(label: &str, index: usize, path: &str) -> (String, Value) {
    let test = json!({"Variable": path, "IsPresent": false});
    choice(format!("{label}{index}"), test, name(index + 1))
}

fn optional(index: usize) -> (String, Value) {
    only_with("C", index, &format!("$.order.maybe{index}"))
}

/// Skips the rest of a step by a value that any merge may have replaced.
fn sometimes(index: usize) -> (String, Value) {
    let test = json!({"Variable": "$.text", "StringEquals": format!("skip {index}")});
    choice(format!("C{index}"), test, name(index + 1))
}

/// The text in the result of the step halfway back, whose key follows `prefix`.
fn far(prefix: &str, index: usize) -> String {
    match index {
        0 => "$.text".to_owned(),
        _ => format!("{prefix}r{}.text", index / 2),
    }
}

/// A JSONPath as JSONata.
fn expression(path: &str) -> String {
    format!("{{% {} %}}", path.replace("$.", "$states.input."))
}

/// Puts all of a machine into one loop.
fn looped(mut machine: Value) -> Value {
    let states = machine["States"].as_object_mut().unwrap();
    let test = json!({"Variable": "$.text", "StringEquals": "again"});
    let (_, again) = choice(String::new(), test, name(0));
    let end = states.values_mut().find(|it| it["Type"] == "Succeed");
    *end.unwrap() = with(again, json!({"Default": "Done"}));
    states.insert("Done".to_owned(), json!({"Type": "Succeed"}));
    machine
}

fn far_reads(size: usize) -> Value {
    steps(size, |index| vec![reader(index, &far("$.", index))])
}

fn own_fields(size: usize) -> Value {
    steps(size, |index| {
        vec![reader(index, &format!("$.order.f{index}"))]
    })
}

fn deep_writes(size: usize) -> Value {
    steps(size, |index| {
        let (name, task) = reader(index, &far("$.all.", index));
        vec![(
            name,
            with(task, json!({"ResultPath": format!("$.all.r{index}")})),
        )]
    })
}

/// Each step builds the data anew.
fn copies(size: usize) -> Value {
    steps(size, |index| {
        let copy = json!({"Type": "Pass", "Parameters": {"order.$": "$.order"}});
        vec![
            reader(index, &format!("$.order.f{index}")),
            (format!("P{index}"), copy),
        ]
    })
}

fn optional_copies(size: usize) -> Value {
    steps(size, |index| {
        let output = json!({"Output": {"order": expression("$.order")}});
        vec![
            optional(index),
            jsonata(index, &format!("$.order.f{index}"), output),
        ]
    })
}

fn variables(size: usize) -> Value {
    steps(size, |index| {
        let (name, task) = reader(index, &far("$", index));
        vec![(
            name,
            with(task, json!({"Assign": {format!("r{index}.$"): "$"}})),
        )]
    })
}

/// Each step ends the workflow unless the input has one more field.
fn validation(size: usize) -> Value {
    steps(size, |index| {
        let path = format!("$.order.maybe{index}");
        let test = json!({"Variable": path, "IsPresent": false});
        vec![
            choice(format!("C{index}"), test, name(size)),
            reader(index, &path),
        ]
    })
}

/// Each step runs only if the input asks for it, and if the one halfway back has run.
fn options(size: usize) -> Value {
    steps(size, |index| {
        let path = far("$.", index);
        let mut states = vec![optional(index)];
        states.extend((index > 0).then(|| only_with("D", index, &path)));
        states.push(reader(index, &path));
        states
    })
}

/// As [`options`], but a flag tells whether a step has run.
fn flags(size: usize) -> Value {
    steps(size, |index| {
        let set = |value| json!({"Type": "Pass", "Assign": {format!("ran{index}"): value}});
        let test = json!({"Variable": format!("$ran{}", index / 2), "BooleanEquals": false});
        let mut states = vec![(format!("No{index}"), set(false)), optional(index)];
        states.extend((index > 0).then(|| choice(format!("D{index}"), test, name(index + 1))));
        states.extend([
            reader(index, &far("$.", index)),
            (format!("Yes{index}"), set(true)),
        ]);
        states
    })
}

/// Each step goes back to some step until its result is fine.
fn retries(size: usize, target: fn(usize) -> usize) -> Value {
    steps(size, |index| {
        let test = json!({"Variable": format!("$.r{index}.ok"), "BooleanEquals": false});
        let again = choice(format!("C{index}"), test, name(target(index)));
        vec![reader(index, &far("$.", index)), again]
    })
}

fn pollers(size: usize) -> Value {
    retries(size, |index| index)
}

fn catchers(size: usize) -> Value {
    steps(size, |index| {
        let task = reader(index, &format!("$.order.f{index}"));
        vec![catching(task, name(index + 1))]
    })
}

/// A step that fails has those before it undone, each by its result.
fn saga(size: usize) -> Value {
    let undo = |steps| format!("Undo{steps}");
    let mut machine = steps(size, |index| {
        vec![catching(reader(index, &far("$.", index)), undo(index))]
    });
    machine["States"][undo(0)] = json!({"Type": "Fail"});
    for index in 1..size {
        let (_, task) = reader(index, &format!("$.r{}.text", index - 1));
        let fields = json!({"ResultPath": "$.undone", "Next": undo(index - 1)});
        machine["States"][undo(index)] = with(task, fields);
    }
    machine
}

fn scope((name, state): (String, Value)) -> Value {
    only(name, state)
}

/// One Parallel, and a state that reads the result of each branch.
fn branches(size: usize) -> Value {
    let branch = |index| scope(reader(index, &format!("$.order.f{index}")));
    let result = |index| {
        (
            format!("r{index}.$"),
            format!("$[{index}].r{index}.text").into(),
        )
    };
    let parallel = json!({"Type": "Parallel", "Branches": Vec::from_iter((0..size).map(branch))});
    let results = json!({"Type": "Pass", "Parameters": Map::from_iter((0..size).map(result))});
    steps(1, |_| {
        vec![
            ("All".to_owned(), parallel.clone()),
            ("Read".to_owned(), results.clone()),
        ]
    })
}

fn parallels(size: usize) -> Value {
    steps(size, |index| {
        let other = only(format!("B{index}"), json!({"Type": "Pass"}));
        let parallel = json!({
            "Type": "Parallel",
            "Branches": [scope(reader(index, &far("$.", index))), other],
            "ResultSelector": {"text.$": format!("$[0].r{index}.text")},
            "ResultPath": format!("$.r{index}"),
        });
        vec![(format!("P{index}"), parallel)]
    })
}

/// Each step is a Map in a Map, over the results of the step halfway back.
fn nested_maps(size: usize) -> Value {
    steps(size, |index| {
        let inner = json!({"Type": "Map", "ItemsPath": "$.items", "ItemProcessor": scope(task(index, json!({})))});
        let lists = match index {
            0 => "States.Array($.items)".to_owned(),
            _ => format!("$.r{}", index / 2),
        };
        let keep =
            json!({"Type": "Pass", "Parameters": {"lists.$": lists}, "ResultPath": "$.next"});
        let outer = json!({
            "Type": "Map",
            "ItemsPath": "$.next.lists",
            "ItemSelector": {"items.$": "$$.Map.Item.Value"},
            "ItemProcessor": only(format!("Inner{index}"), inner),
            "ResultPath": format!("$.r{index}"),
        });
        vec![
            (format!("P{index}"), keep),
            (format!("Outer{index}"), outer),
        ]
    })
}

fn all_data(size: usize) -> Value {
    steps(size, |index| vec![taker(index)])
}

fn all_data_past_options(size: usize) -> Value {
    steps(size, |index| vec![optional(index), taker(index)])
}

fn all_data_past_catchers(size: usize) -> Value {
    steps(size, |index| vec![catching(taker(index), name(index + 1))])
}

fn jsonata(index: usize, path: &str, fields: Value) -> (String, Value) {
    let sent = json!({"QueryLanguage": "JSONata", "Arguments": {"text": expression(path)}});
    task(index, with(sent, fields))
}

fn jsonata_variables(size: usize) -> Value {
    steps(size, |index| {
        let assign = json!({"Assign": {format!("r{index}"): "{% $states.result %}"}});
        vec![jsonata(index, &far("$", index), assign)]
    })
}

/// A task that adds `object` to its input.
fn merger(index: usize, path: &str, object: &str) -> (String, Value) {
    let output = format!("{{% $merge([$states.input, {object}]) %}}");
    jsonata(index, path, json!({"Output": output}))
}

fn keyed(index: usize) -> String {
    format!("{{'r{index}': $states.result}}")
}

fn jsonata_keys(size: usize) -> Value {
    steps(size, |index| {
        vec![merger(index, &far("$.", index), &keyed(index))]
    })
}

fn jsonata_optional_keys(size: usize) -> Value {
    steps(size, |index| {
        let path = format!("$.order.maybe{index}");
        vec![optional(index), merger(index, &path, &keyed(index))]
    })
}

fn merges(size: usize) -> Value {
    steps(size, |index| {
        vec![merger(index, "$.text", "$states.result")]
    })
}

fn optional_merges(size: usize) -> Value {
    steps(size, |index| {
        let (name, mut task) = merger(index, "$.text", "$states.result");
        task.as_object_mut().unwrap().remove("Arguments");
        vec![sometimes(index), (name, task)]
    })
}

fn optional_json_merges(size: usize) -> Value {
    steps(size, |index| {
        let merge = json!({
            "Type": "Pass",
            "Parameters": {"all.$": format!("States.JsonMerge($, $.r{index}, false)")},
            "OutputPath": "$.all",
        });
        vec![sometimes(index), taker(index), (format!("P{index}"), merge)]
    })
}
