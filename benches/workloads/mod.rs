//! Machines to time, with their inputs. None has a Task, so that any engine can run them.

mod built_in;
mod single;

use std::error::Error;
use std::path::Path;
use std::{env, fmt, fs};

use sfn_runtime::{History, Machine, Value};
use tokio::runtime::{Builder, Runtime};

pub(crate) struct Workload {
    pub(crate) name: String,
    pub(crate) definition: String,
    pub(crate) input: Value,
    machine: Machine,
}

/// Those in the folders under `SFN_WORKLOADS`, if that is set, and then our own.
pub(crate) fn all() -> Vec<Workload> {
    let mut workloads = Vec::new();
    if let Some(root) = env::var_os("SFN_WORKLOADS") {
        let entries = fs::read_dir(root).expect("SFN_WORKLOADS is a folder");
        let mut folders: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        folders.sort();
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            match Workload::load(folder) {
                Ok(workload) => workloads.push(workload),
                Err(error) => eprintln!("leaving out {}: {error}", folder.display()),
            }
        }
    }
    let own = built_in::all().into_iter().chain(single::all());
    let own = own.map(|(name, definition, input)| {
        Workload::new(name, definition.to_string(), input.into()).expect("a valid definition")
    });
    workloads.extend(own);
    workloads
}

pub(crate) fn runtime() -> Runtime {
    let runtime = Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build();
    runtime.expect("a runtime")
}

impl Workload {
    fn new(name: &str, definition: String, input: Value) -> Result<Self, Box<dyn Error>> {
        Ok(Self {
            name: name.to_owned(),
            machine: Machine::from_json(&definition)?,
            definition,
            input,
        })
    }

    /// Reads `definition.json` and `input.json`, and checks that they give `expected.json`.
    fn load(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let read = |name| fs::read_to_string(folder.join(name));
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let workload = Self::new(
            &name,
            read("definition.json")?,
            read("input.json")?.parse()?,
        )?;
        let expected: Value = read("expected.json")?.parse()?;
        assert!(
            workload.run(&runtime(), false) == expected,
            "{name} gives the wrong output"
        );
        Ok(workload)
    }

    pub(crate) fn run(&self, runtime: &Runtime, with_history: bool) -> Value {
        let mut history = History::new();
        let mut run = self.machine.run(&(), self.input.clone());
        if with_history {
            run = run.history(&mut history);
        }
        runtime
            .block_on(run.into_future())
            .expect("the workload succeeds")
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
