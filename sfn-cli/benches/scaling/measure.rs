//! The cost of one process.
//!
//! A process starts out with its parent's peak memory on its account, and this one's is large. So
//! a fresh copy of the benchmark launches each `sfn`, and prints what its only child used.

use std::env;
use std::path::Path;
use std::process::{self, Command, Stdio};

use nix::sys::resource::{Resource, UsageWho, getrusage, setrlimit};
use nix::sys::time::TimeValLike;

const LAUNCH: &str = "--launch";
const MAX_CPU_SECONDS: u64 = 20;
/// The unit of `ru_maxrss`.
const RSS_BYTES: f64 = if cfg!(target_os = "macos") {
    1.0
} else {
    1024.0
};

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) milliseconds: f64,
    pub(crate) megabytes: f64,
}

impl Cost {
    pub(crate) const UNKNOWN: Cost = Cost {
        milliseconds: f64::INFINITY,
        megabytes: f64::INFINITY,
    };

    pub(crate) fn min(self, other: Cost) -> Cost {
        Cost {
            milliseconds: self.milliseconds.min(other.milliseconds),
            megabytes: self.megabytes.min(other.megabytes),
        }
    }
}

/// Runs `sfn` in `folder`. Any exit status but `status` is an error, as the work was not done.
pub(crate) fn run(folder: &Path, arguments: &str, status: i32) -> Result<Cost, String> {
    let output = Command::new(env::current_exe().unwrap())
        .arg(LAUNCH)
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .output()
        .unwrap();
    let (code, milliseconds, megabytes): (Option<i32>, f64, f64) =
        serde_json::from_slice(&output.stdout).unwrap();
    match code {
        Some(code) if code == status => Ok(Cost {
            milliseconds,
            megabytes,
        }),
        Some(code) => {
            let errors = String::from_utf8_lossy(&output.stderr);
            let first = errors.lines().find(|line| line.starts_with("error"));
            Err(format!("status {code}: {}", first.unwrap_or_default()))
        }
        None => Err(format!("stopped after {milliseconds:.0} ms")),
    }
}

/// If this process is a launcher, does that job and exits.
pub(crate) fn serve_as_launcher() {
    if env::args().nth(1).as_deref() != Some(LAUNCH) {
        return;
    }
    setrlimit(Resource::RLIMIT_CPU, MAX_CPU_SECONDS, MAX_CPU_SECONDS).unwrap();
    let status = Command::new(env!("CARGO_BIN_EXE_sfn"))
        .args(env::args().skip(2))
        .stdout(Stdio::null())
        .status()
        .unwrap();
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    let milliseconds = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e3;
    let megabytes = usage.max_rss() as f64 * RSS_BYTES / 1e6;
    let report = serde_json::json!([status.code(), milliseconds, megabytes]);
    println!("{report}");
    process::exit(0);
}
