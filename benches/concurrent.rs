//! Runs 10,000 executions at once, whose handlers await: `cargo bench --bench concurrent`.

use std::error::Error;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;
use sfn::{Answer, Call, Failure, Machine, Shape, TaskFuture, Tasks, sfn_workflow};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Barrier;
use tokio::task::JoinHandle;

const EXECUTIONS: usize = 10_000;
/// Each execution is followed by another, so that starting them from one thread hardly counts.
const ROUNDS: usize = 10;

#[derive(Serialize, Deserialize, Shape)]
struct Ticket {
    id: usize,
}

sfn_workflow! {
    workflow Relay(Ticket) -> Ticket {
        const STEP = { payload: { id: $.id }, result_selector: { id: $.Payload.id }, retry: [LAMBDA_RETRY] };

        task First: lambda EchoTicket(Ticket) -> Ticket { ..STEP, result_path: $.first }
        task Second: lambda EchoTicket(Ticket) -> Ticket { ..STEP, result_path: $.second }
        task Third: lambda EchoTicket(Ticket) -> Ticket { ..STEP, result_path: $.third }
        task Fourth: lambda EchoTicket(Ticket) -> Ticket { ..STEP, result_path: $.fourth }
        task Fifth: lambda EchoTicket(Ticket) -> Ticket { ..STEP, result_path: $.fifth, output_path: $.fifth }
    }
}

/// Echoes its input after giving way to the other executions, or once they are all waiting.
#[derive(Clone)]
struct Echo(Option<Arc<Barrier>>);

impl Echo {
    async fn wait(&self) {
        match &self.0 {
            Some(barrier) => _ = barrier.wait().await,
            None => tokio::task::yield_now().await,
        }
    }
}

impl RelayTasks for Echo {
    async fn echo_ticket(&self, ticket: Ticket) -> Result<Ticket, Failure> {
        self.wait().await;
        Ok(ticket)
    }
}

impl Tasks for Echo {
    fn call<'a>(&'a self, call: Call<'a>) -> TaskFuture<'a> {
        Box::pin(async move {
            self.wait().await;
            Answer::Response(Ok(call.input))
        })
    }
}

/// Spawns the executions with this id.
type Start = fn(Echo, usize) -> JoinHandle<()>;

fn typed(echo: Echo, id: usize) -> JoinHandle<()> {
    tokio::spawn(async move {
        for _ in 0..ROUNDS {
            let output = Relay::run(&echo, Ticket { id }).await;
            assert!(output.is_ok_and(|output| output.id == id));
        }
    })
}

fn plain(echo: Echo, id: usize) -> JoinHandle<()> {
    static MACHINE: LazyLock<Machine> = LazyLock::new(|| {
        let text = Relay::ASL.replace("${EchoTicketFunction}", "echo-ticket-in-production");
        Machine::from_json(&text).expect("a valid definition")
    });
    tokio::spawn(async move {
        for _ in 0..ROUNDS {
            let output = MACHINE.run(&echo, json!({"id": id})).await;
            assert!(output.is_ok_and(|output| output["id"] == id as u64));
        }
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let interfaces: [(_, Start); 2] = [("Machine::run", plain), ("Workflow::run", typed)];
    if cfg!(target_os = "linux") {
        // One runtime keeps both sets waiting, so that the second cannot reuse the first's memory.
        let runtime = Builder::new_current_thread().build()?;
        for (name, start) in interfaces {
            let size = kilobytes_each(&runtime, start)?;
            println!("{name}: {size:.1} KB an execution, its data included");
        }
    }
    for (name, start) in interfaces {
        let [one, two] = [throughput(start, 1)?, throughput(start, 2)?];
        println!(
            "{name}: {one:.0} executions a second on one thread, {two:.0} on two: {:.2}x",
            two / one
        );
    }
    Ok(())
}

fn start_all(start: Start, echo: &Echo) -> Vec<JoinHandle<()>> {
    (0..EXECUTIONS).map(|id| start(echo.clone(), id)).collect()
}

/// How much the process grows while every execution waits in its first task.
fn kilobytes_each(runtime: &Runtime, start: Start) -> Result<f64, Box<dyn Error>> {
    runtime.block_on(async {
        let before = resident_kilobytes()?;
        let barrier = Arc::new(Barrier::new(EXECUTIONS + 1));
        let _waiting = start_all(start, &Echo(Some(barrier)));
        for _ in 0..EXECUTIONS {
            tokio::task::yield_now().await;
        }
        Ok((resident_kilobytes()? - before) / EXECUTIONS as f64)
    })
}

fn resident_kilobytes() -> Result<f64, Box<dyn Error>> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    Ok(line
        .ok_or("no VmRSS")?
        .trim_end_matches("kB")
        .trim()
        .parse::<f64>()?
        * 1.024)
}

fn throughput(start: Start, threads: usize) -> Result<f64, Box<dyn Error>> {
    let runtime = Builder::new_multi_thread()
        .worker_threads(threads)
        .build()?;
    let mut best = Duration::MAX;
    for _ in 0..5 {
        let began = Instant::now();
        // Started from a worker, so that the main thread is no extra one.
        runtime.block_on(runtime.spawn(async move {
            for execution in start_all(start, &Echo(None)) {
                execution.await.expect("the execution succeeds");
            }
        }))?;
        best = best.min(began.elapsed());
    }
    Ok((EXECUTIONS * ROUNDS) as f64 / best.as_secs_f64())
}
