//! Times the engine: `cargo bench`. With `SFN_WORKLOADS=DIR`, also each workload in that folder.

mod workloads;

use divan::{Bencher, black_box};
use sfn_runtime::{Machine, Value};
use workloads::Workload;

fn main() {
    divan::main();
}

#[divan::bench(args = workloads::all())]
fn run(bencher: Bencher, workload: &Workload) {
    let runtime = workloads::runtime();
    bencher.bench_local(|| drop(workload.run(&runtime, false)));
}

#[divan::bench(args = workloads::all())]
fn run_with_history(bencher: Bencher, workload: &Workload) {
    let runtime = workloads::runtime();
    bencher.bench_local(|| drop(workload.run(&runtime, true)));
}

/// Validates and compiles the definition.
#[divan::bench(args = workloads::all())]
fn from_json(workload: &Workload) -> Machine {
    Machine::from_json(&workload.definition).expect("a valid definition")
}

/// Parses the input and prints it again.
#[divan::bench(args = workloads::all())]
fn parse_and_print(bencher: Bencher, workload: &Workload) {
    let text = workload.input.to_json();
    bencher.bench_local(|| text.parse().map(|value: Value| value.to_json()));
}

/// The floor: what `nested_maps_30` computes, written by hand over Rust types.
#[divan::bench]
fn nested_maps_30_by_hand(bencher: Bencher) {
    #[expect(dead_code, reason = "it is only built")]
    struct Bin {
        at: String,
        sku: String,
        stock: usize,
    }
    let bins: Vec<_> = (0..30).map(|bin| (format!("S-{bin}"), bin)).collect();
    let sites: Vec<_> = (0..30)
        .map(|site| (format!("site-{site}"), bins.clone()))
        .collect();
    let restock = |(site, bins): &(String, Vec<(String, usize)>)| {
        let restocked = bins.iter().map(|(sku, stock)| Bin {
            at: site.clone(),
            sku: sku.clone(),
            stock: stock + 10,
        });
        (site.clone(), Vec::from_iter(restocked))
    };
    bencher.bench_local(|| {
        drop(black_box(Vec::from_iter(
            black_box(&sites).iter().map(restock),
        )))
    });
}
