use serde_json::{Value as Json, json};
use sfn_runtime::Machine;

use crate::support::{echo, machine, only, scope, task, with};

fn jsonata(definition: Json) -> Machine {
    machine(with(definition, json!({"QueryLanguage": "JSONata"})))
}

#[tokio::test]
async fn assign_and_output_both_see_the_variables_from_before() {
    let states = json!({
        "Work": task(json!({
            "Arguments": "{% $states.input + 1 %}",
            "Assign": {"v": "{% $states.result %}"},
            "Output": ["{% $v %}", "{% $states.input %}"],
            "Next": "Report",
        })),
        "Report": {"Type": "Succeed", "Output": "{% $append($states.input, $v) %}"},
    });
    let output = jsonata(scope("Work", states))
        .run(&echo(), 1)
        .variable("v", 0)
        .await;
    assert_eq!(output.unwrap(), json!([0, 1, 2]));
}

#[tokio::test(start_paused = true)]
async fn a_failed_expression_is_retried_and_caught() {
    let states = json!({
        "Work": task(json!({
            "Output": {"total": "{% $states.result.absent %}"},
            "Retry": [{"ErrorEquals": ["States.QueryEvaluationError"], "MaxAttempts": 1}],
            "Catch": [{"ErrorEquals": ["States.ALL"], "Output": "{% $states.errorOutput.Cause %}", "Next": "Done"}],
            "End": true,
        })),
        "Done": {"Type": "Succeed"},
    });
    let tasks = echo();
    let cause = jsonata(scope("Work", states)).run(&tasks, 1).await.unwrap();
    assert!(
        cause
            .as_str()
            .unwrap()
            .ends_with("'Output/total' returned nothing (undefined)."),
        "{cause}"
    );
    assert_eq!(tasks.seconds(), [0, 1]);
}

#[tokio::test]
async fn a_setting_of_the_wrong_type_or_range_is_a_query_error() {
    for seconds in [json!("1"), json!(-1), json!(1.5)] {
        let machine = jsonata(only(
            "Pause",
            json!({"Type": "Wait", "Seconds": "{% $states.input %}"}),
        ));
        let error = machine.run(&(), seconds).await.unwrap_err();
        assert_eq!(
            (error.error(), error.field()),
            ("States.QueryEvaluationError", Some("Seconds"))
        );
    }
}

#[tokio::test]
async fn the_context_reads_the_same_in_part_and_whole() {
    let selector = json!([
        "{% $states.context.Map.Item.Value.sku %}",
        "{% $states.context.Map.Item.Index %}",
        "{% $keys($states.context.State) %}",
        "{% $count($keys($states.context)) %}",
    ]);
    let map = json!({
        "Type": "Map",
        "ItemSelector": {"seen": selector},
        "ItemProcessor": only("Keep", json!({"Type": "Pass"})),
    });
    let input = json!([[{"sku": "nut"}]]);
    let output = jsonata(only("Each", map)).run(&(), input).await.unwrap();
    assert_eq!(
        output[0]["seen"],
        json!(["nut", 0, ["Name", "EnteredTime", "RetryCount"], 4])
    );
}

#[tokio::test(start_paused = true)]
async fn a_wait_says_what_is_wrong_with_its_length() {
    const QUERY: &str = "States.QueryEvaluationError";
    for (seconds, name, cause) in [
        (
            "1.5",
            QUERY,
            "The Seconds field cannot be parsed as an integer: 1.5",
        ),
        ("-3", QUERY, "Seconds cannot be negative but was: -3"),
        ("'1'", QUERY, "Expected 'number', but was 'string'"),
        (
            "2147483647",
            "States.Runtime",
            "Wait state delay is too long.",
        ),
    ] {
        let wait = json!({"Type": "Wait", "Seconds": format!("{{% {seconds} %}}")});
        let error = jsonata(only("Pause", wait)).run(&(), 0).await.unwrap_err();
        assert_eq!(error.error(), name);
        assert!(error.cause().unwrap().contains(cause), "{error}");
    }
}

#[tokio::test]
async fn a_cause_names_the_rule_or_the_catcher() {
    let absent = "{% $states.input.absent %}";
    let rules = json!([{"Condition": false, "Next": "Done"}, {"Condition": true, "Assign": {"v": absent}, "Next": "Done"}]);
    let catchers = json!([{"ErrorEquals": ["States.ALL"], "Output": absent, "Next": "Done"}]);
    for (state, field) in [
        (
            json!({"Type": "Choice", "Choices": rules}),
            "'Choices[1]/Assign/v'",
        ),
        (
            task(json!({"Arguments": absent, "Catch": catchers, "End": true})),
            "'Catch[0]/Output'",
        ),
    ] {
        let states = json!({"Work": state, "Done": {"Type": "Succeed"}});
        let error = jsonata(scope("Work", states))
            .run(&(), 0)
            .await
            .unwrap_err();
        assert!(error.cause().unwrap().contains(field), "{error}");
    }
}

#[tokio::test]
async fn the_deepest_forks_and_the_deepest_data_fit_one_stack() {
    let nest = |inner, depth| {
        let map = json!({"Type": "Map", "Items": ["{% $states.input %}"], "ItemProcessor": inner});
        only(&format!("Level{depth}"), map)
    };
    let copy = json!({"Type": "Pass", "Output": "{% $parse($states.input) %}"});
    let definition = (0..40).fold(only("Copy", copy), nest);
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let output = jsonata(definition).run(&(), nested(460)).await.unwrap();
    assert_eq!(output.to_string(), nested(500));
}
