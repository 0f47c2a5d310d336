//! Inputs that grow, and the commands that take them.

use std::fs;

use serde_json::{Map, Value, json};
use tempfile::TempDir;

/// Makes the contents of a file at a size.
pub(crate) type Generator = fn(usize) -> Value;

/// Inputs that differ only in size.
pub(crate) struct Family {
    pub(crate) name: &'static str,
    /// The smaller of the two sizes. The larger must be within AWS's limits.
    pub(crate) size: usize,
    pub(crate) commands: &'static [&'static [Command]],
    definition: Generator,
    input: Generator,
    types: Generator,
    model: Generator,
}

impl Family {
    /// A family of definitions that goes through every command.
    pub(crate) const fn new(name: &'static str, size: usize, definition: Generator) -> Self {
        Family {
            name,
            size,
            commands: &[RUN, VALIDATE, CHECK, IMPORT, EMIT, POLICY, GRAPH],
            definition,
            input: |_| json!({"id": "a", "n": 0, "items": [1]}),
            types: |_| json!({}),
            model: |_| json!({}),
        }
    }

    pub(crate) const fn through(self, commands: &'static [&'static [Command]]) -> Self {
        Family { commands, ..self }
    }

    /// Sets the execution's input.
    pub(crate) const fn input(self, input: Generator) -> Self {
        Family { input, ..self }
    }

    /// Sets the file that `--types` names.
    pub(crate) const fn types(self, types: Generator) -> Self {
        Family { types, ..self }
    }

    /// Sets the service model that `sfn types` reads.
    pub(crate) const fn model(self, model: Generator) -> Self {
        Family { model, ..self }
    }

    /// A folder with the files that the commands name, each of which is one long line.
    pub(crate) fn write(&self, size: usize) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("models/shop/1")).unwrap();
        let definition = (self.definition)(size);
        for (name, contents) in [
            ("mocks.json", mocks(&definition)),
            ("machine.yaml", definition.clone()),
            ("machine.json", definition),
            ("input.json", (self.input)(size)),
            ("types.json", (self.types)(size)),
            ("models/shop/1/service-2.json", (self.model)(size)),
        ] {
            fs::write(folder.path().join(name), contents.to_string()).unwrap();
        }
        folder
    }
}

/// A test case in which every task succeeds.
fn mocks(definition: &Value) -> Value {
    let mut tasks = Map::new();
    let mut pending = vec![definition];
    while let Some(value) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten());
        for (name, member) in value.as_object().into_iter().flatten() {
            if member["Type"] == "Task" {
                tasks.insert(name.clone(), json!("Fine"));
            }
            pending.push(member);
        }
    }
    json!({
        "StateMachines": {"Machine": {"TestCases": {"Fine": tasks}}},
        "MockedResponses": {"Fine": {"0-999999": {"Return": {"value": 1}}}},
    })
}

pub(crate) struct Command {
    pub(crate) name: &'static str,
    pub(crate) arguments: &'static str,
    /// The exit status that shows that it did its work.
    pub(crate) status: i32,
    /// The arguments of a command that makes this one's input.
    pub(crate) preparation: Option<&'static str>,
}

impl Command {
    const fn new(name: &'static str, arguments: &'static str) -> Self {
        Command {
            name,
            arguments,
            status: 0,
            preparation: None,
        }
    }

    const fn refusing(self) -> Self {
        Command { status: 1, ..self }
    }
}

macro_rules! run {
    ($name:literal, $options:literal) => {
        Command::new(
            $name,
            concat!(
                "run machine.json --input input.json --mock-config mocks.json --test-case Fine ",
                $options
            ),
        )
    };
}

pub(crate) const RUN: &[Command] = &[
    run!("run", ""),
    run!("run --history", "--history history.json"),
    run!("run --trace", "--trace"),
    run!("run --format json", "--format json"),
    run!("run --report", "--report report.html"),
];

pub(crate) const VALIDATE: &[Command] = &[Command::new("validate", "validate machine.json")];

pub(crate) const YAML: &[Command] = &[Command::new("validate YAML", "validate machine.yaml")];

/// For definitions with many warnings.
pub(crate) const WARN: &[Command] = &[
    Command::new("validate", "validate machine.json"),
    Command::new(
        "validate --format json",
        "validate machine.json --format json",
    ),
];

/// For definitions with errors.
pub(crate) const REFUSE: &[Command] = &[
    Command::new("validate", "validate machine.json").refusing(),
    Command::new(
        "validate --format json",
        "validate machine.json --format json",
    )
    .refusing(),
];

pub(crate) const CHECK: &[Command] = &[Command::new(
    "check",
    "check machine.json --types types.json",
)];

pub(crate) const IMPORT: &[Command] = &[Command::new(
    "import",
    "import machine.json --types types.json",
)];

pub(crate) const EMIT: &[Command] = &[Command {
    preparation: Some("import machine.json --output machine.rs"),
    ..Command::new("emit", "emit machine.rs")
}];

pub(crate) const POLICY: &[Command] = &[Command::new("policy", "policy machine.json")];

pub(crate) const GRAPH: &[Command] = &[
    Command::new("graph mermaid", "graph machine.json --format mermaid"),
    Command::new("graph dot", "graph machine.json --format dot"),
    Command::new("graph svg", "graph machine.json --format svg"),
];

pub(crate) const TYPES: &[Command] = &[
    Command::new("types", "types --models models shop:order"),
    Command::new(
        "types json-schema",
        "types --models models shop:order --format json-schema",
    ),
];
