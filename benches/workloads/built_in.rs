use serde_json::{Map, Value, json};

/// Each workload's name, definition and input.
pub(super) fn all() -> [(&'static str, Value, Value); 17] {
    [
        ("wide_100", wide(100), wide_input(100)),
        ("wide_1000", wide(1000), wide_input(1000)),
        ("deep_writes", deep_writes(), deep_input()),
        ("nested_maps_5", nested_maps(), warehouses(5)),
        ("nested_maps_30", nested_maps(), warehouses(30)),
        ("filters_20", filters(), catalogue(20)),
        ("filters_1000", filters(), catalogue(1000)),
        ("long_keys", long_keys(), account()),
        ("object_keys", object_keys(), days(50)),
        ("grading", grading(), readings(80)),
        (
            "deadlines",
            deadlines(),
            json!({"due": "2027-06-30T17:00:00+02:00", "checks": 0}),
        ),
        ("strings", strings(), contact()),
        ("variables", variables(), json!({"rounds": 200, "step": 3})),
        ("retries", retries(), catalogue(20)),
        (
            "router",
            router(),
            json!({"kind": "other", "size": 5, "key": "in/2027/a.csv"}),
        ),
        (
            "chunks",
            chunks(),
            (0..300).map(|id| format!("id-{id}")).collect(),
        ),
        (
            "fan_out",
            fan_out(),
            (0..50)
                .map(|id| json!({"mail": format!("u{id}@example.com"), "phone": id}))
                .collect(),
        ),
    ]
}

/// A scope whose states run in the order given.
fn chain(prefix: &str, states: impl IntoIterator<Item = Value>) -> Value {
    let states: Vec<_> = states.into_iter().collect();
    let last = states.len() - 1;
    let linked = states.into_iter().enumerate().map(|(position, mut state)| {
        if position == last {
            state["End"] = true.into();
        } else {
            state["Next"] = format!("{prefix}{}", position + 1).into();
        }
        (format!("{prefix}{position}"), state)
    });
    json!({"StartAt": format!("{prefix}0"), "States": Map::from_iter(linked)})
}

/// Ten states that each read two fields of a wide object and add one.
fn wide(width: usize) -> Value {
    let states = (0..10).map(|step| {
        let (near, far) = (step * width / 10, width - 1 - step);
        json!({
            "Type": "Pass",
            "Parameters": {"sum.$": format!("States.MathAdd($.sensor{near}, $.sensor{far})")},
            "ResultPath": format!("$.derived{step}"),
        })
    });
    chain("Derive", states)
}

fn wide_input(width: usize) -> Value {
    (0..width)
        .map(|index| (format!("sensor{index}"), index))
        .collect()
}

/// Twelve writes, each one level further down a tree with siblings at every level.
fn deep_writes() -> Value {
    let states = (1..=12).map(|depth| {
        let place = ".child".repeat(depth);
        json!({
            "Type": "Pass",
            "Parameters": {"by.$": "$.owner", "level.$": format!("${place}.level")},
            "ResultPath": format!("${place}.audit"),
        })
    });
    chain("Audit", states)
}

fn deep_input() -> Value {
    (0..=12).rev().fold(Value::Null, |child, level| {
        json!({"level": level, "owner": "operations", "tags": ["a", "b"], "child": child})
    })
}

fn nested_maps() -> Value {
    let restock = json!({
        "Type": "Pass",
        "Parameters": {"at.$": "$.site", "sku.$": "$.bin.sku", "stock.$": "States.MathAdd($.bin.stock, 10)"},
    });
    let bins = json!({
        "Type": "Map",
        "ItemsPath": "$.bins",
        "ItemSelector": {"site.$": "$.site", "bin.$": "$$.Map.Item.Value"},
        "ItemProcessor": chain("Restock", [restock]),
        "ResultPath": "$.bins",
    });
    let sites =
        json!({"Type": "Map", "ItemsPath": "$.warehouses", "ItemProcessor": chain("Bins", [bins])});
    chain("Sites", [sites])
}

fn warehouses(count: usize) -> Value {
    let bins: Value = (0..count)
        .map(|bin| json!({"sku": format!("S-{bin}"), "stock": bin}))
        .collect();
    let sites = (0..count).map(|site| json!({"site": format!("site-{site}"), "bins": bins}));
    json!({"warehouses": Value::from_iter(sites)})
}

fn filters() -> Value {
    let select = json!({
        "Type": "Pass",
        "Parameters": {
            "cheap.$": "$.products[?(@.price < 20)]",
            "books.$": "$.products[?(@.kind == 'book')].title",
            "prices.$": "$.products[*].price",
            "first.$": "$.products[0:3]",
        },
        "ResultPath": "$.views",
    });
    let count = json!({
        "Type": "Pass",
        "InputPath": "$.views",
        "Parameters": {"cheap.$": "States.ArrayLength($.cheap)", "books.$": "$.books", "first.$": "$.first"},
    });
    chain("View", [select, count])
}

fn catalogue(count: usize) -> Value {
    let products = (0..count).map(|id| {
        let kind = ["book", "game", "tool"][id % 3];
        json!({"id": id, "kind": kind, "title": format!("The {kind} that is number {id}"), "price": id * 7 % 100})
    });
    json!({"products": Value::from_iter(products)})
}

fn strings() -> Value {
    let step = |name: &str, call: &str| json!({"Type": "Pass", "Parameters": {"value.$": call}, "ResultPath": format!("$.{name}")});
    let states = [
        step("parts", "States.StringSplit($.email, '@')"),
        step("domain", "States.ArrayGetItem($.parts.value, 1)"),
        step(
            "greeting",
            "States.Format('Dear {} at {}', $.name, $.domain.value)",
        ),
        step("encoded", "States.Base64Encode($.greeting.value)"),
        step("decoded", "States.Base64Decode($.encoded.value)"),
        step("digest", "States.Hash($.email, 'SHA-256')"),
        step("settings", "States.StringToJson($.stored)"),
        step(
            "merged",
            "States.JsonMerge($.defaults, $.settings.value, false)",
        ),
        step("text", "States.JsonToString($.channels)"),
    ];
    chain("Text", states)
}

fn contact() -> Value {
    json!({
        "name": "customer 4711",
        "email": "orders@shop.example",
        "stored": r#"{"language": "de", "digest": "weekly"}"#,
        "defaults": {"language": "en", "theme": "light"},
        "channels": ["mail", "sms", "push"],
    })
}

fn variables() -> Value {
    json!({"StartAt": "Begin", "States": {
        "Begin": {"Type": "Pass", "Assign": {"round": 0, "total": 0}, "Next": "More"},
        "More": {
            "Type": "Choice",
            "Choices": [{"Variable": "$round", "NumericLessThanPath": "$.rounds", "Next": "Add"}],
            "Default": "Report",
        },
        "Add": {
            "Type": "Pass",
            "Assign": {"round.$": "States.MathAdd($round, 1)", "total.$": "States.MathAdd($total, $.step)"},
            "Next": "More",
        },
        "Report": {"Type": "Pass", "Parameters": {"total.$": "$total"}, "End": true},
    }})
}

/// A branch that always fails, is retried five times, and is then caught.
fn retries() -> Value {
    let branch = json!({"StartAt": "Prepare", "States": {
        "Prepare": {"Type": "Pass", "Parameters": {"first.$": "$.products[0]"}, "Next": "Refuse"},
        "Refuse": {"Type": "Fail", "Error": "Busy", "Cause": "try again"},
    }});
    json!({"StartAt": "Attempt", "States": {
        "Attempt": {
            "Type": "Parallel",
            "Branches": [branch],
            "Retry": [{"ErrorEquals": ["Busy"], "IntervalSeconds": 0, "MaxAttempts": 5}],
            "Catch": [{"ErrorEquals": ["States.ALL"], "ResultPath": "$.error", "Next": "GiveUp"}],
            "End": true,
        },
        "GiveUp": {"Type": "Pass", "OutputPath": "$.error", "End": true},
    }})
}

/// A Choice whose last of 31 rules matches.
fn router() -> Value {
    let by_kind = (0..30).map(|kind| {
        let tests = json!([
            {"Variable": "$.kind", "StringEquals": format!("kind-{kind}")},
            {"Variable": "$.size", "NumericGreaterThan": kind},
        ]);
        json!({"And": tests, "Next": "Split"})
    });
    let by_key = json!({"Variable": "$.key", "StringMatches": "in/*.csv", "Next": "Split"});
    json!({"StartAt": "Route", "States": {
        "Route": {"Type": "Choice", "Choices": Value::from_iter(by_kind.chain([by_key]))},
        "Split": {"Type": "Pass", "Parameters": {"parts.$": "States.StringSplit($.key, '/')"}, "End": true},
    }})
}

/// Cuts a list into tens, and prints each as JSON text.
fn chunks() -> Value {
    let cut = json!({"Type": "Pass", "Parameters": {"chunks.$": "States.ArrayPartition($, 10)"}});
    let print = json!({
        "Type": "Pass",
        "Parameters": {"count.$": "States.ArrayLength($)", "first.$": "$[0]", "text.$": "States.JsonToString($)"},
    });
    let each =
        json!({"Type": "Map", "ItemsPath": "$.chunks", "ItemProcessor": chain("Print", [print])});
    chain("Chunk", [cut, each])
}

/// A Parallel of two small branches in each iteration.
fn fan_out() -> Value {
    let branch = |via| {
        chain(
            via,
            [json!({"Type": "Pass", "Parameters": {"via": via, "to.$": format!("$.{via}")}})],
        )
    };
    let send = json!({"Type": "Parallel", "Branches": [branch("mail"), branch("phone")], "ResultPath": "$.sent"});
    chain(
        "Each",
        [json!({"Type": "Map", "ItemProcessor": chain("Send", [send])})],
    )
}

/// Six states whose keys and values are all too long to be stored inline.
fn long_keys() -> Value {
    let states = (0..6).map(|stage| {
        json!({
            "Type": "Pass",
            "Parameters": {
                "customerAccountIdentifier.$": "$.originatingCustomerRecord.customerAccountIdentifier",
                "processingStageDescription": format!("stage number {stage} of the pipeline"),
            },
            "ResultPath": format!("$.intermediateProcessingResult{stage}"),
        })
    });
    chain("Stage", states)
}

fn account() -> Value {
    json!({"originatingCustomerRecord": {"customerAccountIdentifier": "550e8400-e29b-41d4-a716-446655440000"}})
}

/// Formats an S3 key for each item.
fn object_keys() -> Value {
    let key = "States.Format('exports/{}/{}/part-{}.json', $.day, $.region, $.part)";
    let name = json!({"Type": "Pass", "Parameters": {"key.$": key}});
    chain(
        "Each",
        [json!({"Type": "Map", "ItemProcessor": chain("Name", [name])})],
    )
}

fn days(count: usize) -> Value {
    let part = |part| json!({"day": "2027-01-02", "region": "eu-west-1", "part": part});
    (0..count).map(part).collect()
}

/// A Choice in each iteration, and a write into the items that it picks.
fn grading() -> Value {
    let rule = json!({"Variable": "$.celsius", "NumericGreaterThan": 30.5, "Next": "Mark"});
    let grade = json!({"StartAt": "IsHot", "States": {
        "IsHot": {"Type": "Choice", "Choices": [rule], "Default": "Keep"},
        "Mark": {"Type": "Pass", "Result": "hot", "ResultPath": "$.grade", "End": true},
        "Keep": {"Type": "Succeed"},
    }});
    chain("Each", [json!({"Type": "Map", "ItemProcessor": grade})])
}

fn readings(count: u32) -> Value {
    let reading = |id| json!({"id": id, "celsius": f64::from(id) * 0.75});
    (0..count).map(reading).collect()
}

/// Polls twenty times, with a Wait of no time and a comparison of timestamps in each round.
fn deadlines() -> Value {
    let rules = json!([
        {"Variable": "$.due", "TimestampLessThan": "2027-01-01T00:00:00Z", "Next": "Done"},
        {"Variable": "$.checks", "NumericGreaterThanEquals": 20, "Next": "Done"},
    ]);
    let count = json!({"due.$": "$.due", "checks.$": "States.MathAdd($.checks, 1)"});
    json!({"StartAt": "IsDue", "States": {
        "IsDue": {"Type": "Choice", "Choices": rules, "Default": "Pause"},
        "Pause": {"Type": "Wait", "Seconds": 0, "Next": "Count"},
        "Count": {"Type": "Pass", "Parameters": count, "Next": "IsDue"},
        "Done": {"Type": "Succeed"},
    }})
}
