//! Definitions that grow in states, rules and branches.

use serde_json::{Map, Value, json};

use crate::family::{CHECK, EMIT, Family, IMPORT, POLICY, REFUSE, WARN, YAML};

pub(crate) const FAMILIES: &[Family] = &[
    Family::new("passes", 900, passes),
    Family::new("tasks", 450, tasks),
    Family::new("JSONata states", 900, jsonata),
    Family::new("rules", 900, rules),
    Family::new("rules to one state", 1500, rules_to_one_state),
    Family::new("early exits", 800, |size| choices(size, |_| size)),
    Family::new("loops", 800, |size| choices(size, |index| index / 2)),
    Family::new("one handler", 400, |size| catchers(size, |_| size)),
    Family::new("far handlers", 400, far_handlers),
    Family::new("branches", 900, branches),
    Family::new("nested Maps", 170, nested_maps),
    Family::new("variables", 400, variables),
    Family::new("passes", 900, passes).through(&[YAML]),
    Family::new("placeholders", 450, placeholders).through(&[IMPORT, EMIT, POLICY]),
    Family::new("typed tasks", 450, tasks)
        .types(task_types)
        .through(&[CHECK, IMPORT]),
    Family::new("warnings", 900, warnings).through(&[WARN]),
    Family::new("reused variables", 400, reused_variables).through(&[WARN]),
    Family::new("unknown states", 900, unknown_states).through(&[REFUSE]),
    Family::new("unknown variables", 900, unknown_variables).through(&[REFUSE]),
];

pub(crate) fn name(index: usize) -> String {
    format!("S{index}")
}

/// `size` states, each of which leads to the next, and then a Succeed.
pub(crate) fn chain(size: usize, state: impl Fn(usize) -> Value) -> Value {
    let mut states = Map::new();
    for index in 0..size {
        let mut state = state(index);
        let is_choice = state["Type"] == "Choice";
        state[if is_choice { "Default" } else { "Next" }] = name(index + 1).into();
        states.insert(name(index), state);
    }
    states.insert(name(size), json!({"Type": "Succeed"}));
    json!({"StartAt": name(0), "States": states})
}

/// A scope of one state.
pub(crate) fn only(name: String, mut state: Value) -> Value {
    state["End"] = true.into();
    json!({"StartAt": name, "States": {name: state}})
}

/// A task with a function of its own.
pub(crate) fn task(index: usize) -> Value {
    let function = format!("arn:aws:lambda:us-east-1:123456789012:function:f{index}");
    json!({"Type": "Task", "Resource": function, "ResultPath": "$.result"})
}

/// A rule that does not match the input.
fn rule(index: usize, next: usize) -> Value {
    json!({"Variable": "$.n", "NumericEquals": index + 1, "Next": name(next)})
}

fn passes(size: usize) -> Value {
    let parameters = json!({"id.$": "$.id", "n.$": "States.MathAdd($.n, 1)"});
    chain(size, |_| json!({"Type": "Pass", "Parameters": parameters}))
}

fn tasks(size: usize) -> Value {
    chain(size, |index| {
        let mut task = task(index);
        task["Parameters"] = json!({"id.$": "$.id"});
        task["Retry"] = json!([{"ErrorEquals": ["Busy"]}]);
        task
    })
}

fn placeholders(size: usize) -> Value {
    chain(size, |index| {
        let parameters = json!({"QueueUrl": format!("${{Queue{index}}}"), "MessageBody": "sent"});
        json!({"Type": "Task", "Resource": "arn:aws:states:::sqs:sendMessage", "Parameters": parameters})
    })
}

fn task_types(size: usize) -> Value {
    let object = |key: &str| json!({"properties": {key: {"type": "string"}}, "required": [key]});
    let types = |index| json!({"input": object("id"), "output": object(&format!("f{index}"))});
    let tasks = Map::from_iter((0..size).map(|index| (name(index), types(index))));
    json!({"input": object("id"), "tasks": tasks})
}

fn jsonata(size: usize) -> Value {
    let output = json!({"n": "{% $states.input.n + 1 %}"});
    let mut machine = chain(size, |_| json!({"Type": "Pass", "Output": output}));
    machine["QueryLanguage"] = "JSONata".into();
    machine
}

/// One Choice, each of whose rules leads to a state of its own. Those all meet again.
fn rules(size: usize) -> Value {
    let rules = Vec::from_iter((1..size).map(|index| rule(index, index)));
    let mut machine = chain(size, |_| json!({"Type": "Pass"}));
    for index in 1..size {
        machine["States"][name(index)]["Next"] = name(size).into();
    }
    machine["States"][name(0)] = json!({"Type": "Choice", "Choices": rules, "Default": name(size)});
    machine
}

fn rules_to_one_state(size: usize) -> Value {
    let rules = Vec::from_iter((0..size).map(|index| rule(index, 1)));
    chain(1, |_| json!({"Type": "Choice", "Choices": rules}))
}

/// Choices in a row, each with a rule that leads to the state that `target` numbers.
fn choices(size: usize, target: impl Fn(usize) -> usize) -> Value {
    let choice = |index| json!({"Type": "Choice", "Choices": [rule(index, target(index))]});
    chain(size, choice)
}

/// Tasks in a row, each of which catches to the state that `handler` numbers.
fn catchers(size: usize, handler: impl Fn(usize) -> usize) -> Value {
    chain(size, |index| {
        let mut task = task(index);
        let next = name(handler(index));
        task["Catch"] = json!([{"ErrorEquals": ["Busy"], "ResultPath": "$.error", "Next": next}]);
        task
    })
}

/// The handlers are scattered, before their tasks and after them.
fn far_handlers(size: usize) -> Value {
    catchers(size, |index| index * 1237 % size)
}

fn branches(size: usize) -> Value {
    let branch = |index| {
        only(
            format!("B{index}"),
            json!({"Type": "Pass", "InputPath": "$.n"}),
        )
    };
    let branches = Vec::from_iter((0..size).map(branch));
    chain(1, |_| json!({"Type": "Parallel", "Branches": branches}))
}

/// Maps in a row, each of which holds another.
fn nested_maps(size: usize) -> Value {
    chain(size, |index| {
        let pass = only(format!("P{index}"), json!({"Type": "Pass"}));
        let inner = json!({"Type": "Map", "ItemsPath": "$.items", "ItemProcessor": pass});
        json!({
            "Type": "Map", "ItemsPath": "$.items", "ResultPath": "$.results",
            "ItemSelector": {"items.$": "$.items"},
            "ItemProcessor": only(format!("M{index}"), inner),
        })
    })
}

/// Parallels in a row. Each assigns a variable, and its branch reads the one before and assigns another.
fn variables(size: usize) -> Value {
    chain(size, |index| {
        let read = index.checked_sub(1);
        let read = read.map_or("$.n".to_owned(), |before| format!("$outer{before}"));
        let pass = json!({"Type": "Pass", "Assign": {format!("inner{index}.$"): read}});
        json!({
            "Type": "Parallel", "Branches": [only(format!("B{index}"), pass)],
            "Assign": {format!("outer{index}"): index}, "ResultPath": null,
        })
    })
}

fn warnings(size: usize) -> Value {
    chain(
        size,
        |_| json!({"Type": "Pass", "Parameters": {"id": "$.id"}}),
    )
}

/// Parallels in a row, whose branches each assign a variable that the next Parallel assigns too.
fn reused_variables(size: usize) -> Value {
    chain(size, |index| {
        let pass = json!({"Type": "Pass", "Assign": {format!("v{}", index + 1): 1}});
        let branches = [only(format!("B{index}"), pass)];
        json!({"Type": "Parallel", "Branches": branches, "Assign": {format!("v{index}"): 1}})
    })
}

fn unknown_states(size: usize) -> Value {
    let mut machine = passes(size);
    for index in 0..size {
        machine["States"][name(index)]["Next"] = format!("T{index}").into();
    }
    machine
}

fn unknown_variables(size: usize) -> Value {
    chain(
        size,
        |index| json!({"Type": "Pass", "Assign": {format!("total{index}.$"): format!("$totl{index}")}}),
    )
}
