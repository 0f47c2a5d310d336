use serde_json::{Map, Value, json};
use sfn_asl::{Node, Options};
use sfn_view::Graph;

fn graph(start: &str, states: Value) -> Graph {
    let text = json!({"StartAt": start, "States": states}).to_string();
    let reading = sfn_asl::read(&Node::from_json(&text).unwrap(), &Options::default());
    let diagnostics = reading.diagnostics;
    Graph::new(
        &reading
            .definition
            .unwrap_or_else(|| panic!("{diagnostics:?}")),
    )
}

fn task(next: &str, handler: &str) -> Value {
    json!({
        "Type": "Task", "Resource": "${Function}", "Next": next,
        "Catch": [{"ErrorEquals": ["Busy"], "Next": handler}],
    })
}

/// `count` tasks in a line, each of which catches to the state that `handler` numbers.
fn tasks(count: usize, mut handler: impl FnMut() -> usize) -> Graph {
    let name = |index| format!("S{index}");
    let state = |index| (name(index), task(&name(index + 1), &name(handler())));
    let mut states: Map<_, _> = (0..count).map(state).collect();
    states.insert(name(count), json!({"Type": "Succeed"}));
    graph("S0", states.into())
}

#[test]
fn mermaid_nests_scopes_and_sets_catchers_apart() {
    let processor = json!({"StartAt": "Pack", "States": {"Pack": {"Type": "Pass", "End": true}}});
    let states = json!({
        "Charge": task("Each", "Failed"),
        "Each": {"Type": "Map", "ItemProcessor": processor, "End": true},
        "Failed": {"Type": "Fail"},
    });
    let expected = r#"flowchart TD
  start(("Start"))
  s0["Charge"]
  subgraph s1["Map: Each"]
    direction TB
    s3("Pack")
  end
  e1(("End"))
  s2(["Failed"]):::fail
  start --> s0
  s0 --> s1
  s0 -.->|"Busy"| s2
  s1 --> e1
  linkStyle 2 "#;
    let mermaid = graph("Charge", states).mermaid();
    assert!(mermaid.starts_with(expected), "{mermaid}");
}

#[test]
fn conditions_read_as_they_are_written_in_rust() {
    let small = json!({"Variable": "$.n", "NumericLessThan": 3});
    let absent = json!({"Variable": "$.a", "IsPresent": false});
    let cases = [
        (json!({"Not": small}), "!($.n < 3)"),
        (json!({"Not": absent}), "is_present($.a)"),
        (
            json!({"Not": {"Variable": "$.a", "StringEqualsPath": "$.b"}}),
            "$.a != $.b",
        ),
        (
            json!({"Or": [{"And": [small, small]}, small]}),
            "($.n < 3 && $.n < 3) || $.n < 3",
        ),
        (
            json!({"Not": {"Or": [absent, small]}}),
            "!(!is_present($.a) || $.n < 3)",
        ),
    ];
    for (mut rule, expected) in cases {
        rule["Next"] = json!("Done");
        let choice = json!({"Type": "Choice", "Choices": [rule]});
        let dot = graph(
            "Choose",
            json!({"Choose": choice, "Done": {"Type": "Succeed"}}),
        )
        .dot();
        let label = format!("[label=\" {} \"]", expected.replace('&', "&amp;"));
        assert!(dot.contains(&label), "{dot}");
    }
}

#[test]
fn rules_with_one_target_share_an_edge_and_keep_their_numbers() {
    let rule = |n| json!({"Variable": "$.n", "NumericEquals": n, "Next": "Done"});
    let choice = json!({"Type": "Choice", "Choices": [rule(7), rule(8)], "Default": "Done"});
    let dot = graph(
        "Choose",
        json!({"Choose": choice, "Done": {"Type": "Succeed"}}),
    )
    .dot();
    assert!(
        dot.contains(r#"s0 -> s1 [label=" 1. $.n == 7 \n 2. $.n == 8 \n otherwise "]"#),
        "{dot}"
    );
}

#[test]
fn a_crowd_of_catchers_names_its_target() {
    let named = |count| tasks(count, || count).svg().matches("→ S").count();
    assert_eq!((named(6), named(7)), (0, 6));
}

#[test]
fn any_tangle_of_edges_is_drawn_whole_and_the_same_each_time() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let count = random.usize(1..12);
        let graph = tasks(count, || random.usize(..=count));
        let svg = graph.svg();
        assert_eq!(svg.matches("class=\"edge ").count(), 2 * count + 1);
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        assert_eq!(svg, graph.svg());
    }
}

#[test]
fn a_large_tangle_is_drawn_whole() {
    let mut random = fastrand::Rng::with_seed(1);
    let svg = tasks(1000, || random.usize(..1000)).svg();
    assert_eq!(svg.matches("class=\"edge ").count(), 2001);
}
