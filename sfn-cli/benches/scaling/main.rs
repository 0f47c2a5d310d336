//! What ten times the input costs through each command, in CPU time and peak memory.
//!
//! `cargo bench -p sfn-cli --bench scaling [-- FILTER]`, on Unix. The filter is a part of
//! `FAMILY/COMMAND`.

mod data;
mod family;
mod flows;
mod machines;
mod measure;

use std::path::Path;

use family::{Command, Family};
use measure::Cost;

const FACTOR: usize = 10;
/// The most that `FACTOR` times the input should multiply a cost by.
const AIM: f64 = 12.0;

const FAMILIES: &[&[Family]] = &[machines::FAMILIES, flows::FAMILIES, data::FAMILIES];

fn main() {
    measure::serve_as_launcher();
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let filter = filter.unwrap_or_default();

    println!("| Family | Size | Command | CPU, ms | Ratio | Memory, MB | Ratio |");
    println!("|---|--:|---|--:|--:|--:|--:|");
    for family in FAMILIES.iter().copied().flatten() {
        let is_wanted =
            |command: &&Command| format!("{}/{}", family.name, command.name).contains(&filter);
        let commands = family.commands.iter().copied().flatten();
        let commands = Vec::from_iter(commands.filter(is_wanted));
        if commands.is_empty() {
            continue;
        }
        let folders = [family.size, FACTOR * family.size].map(|size| family.write(size));
        for command in commands {
            let costs = compare(command, folders.each_ref().map(|folder| folder.path()));
            let cells = costs.map_or_else(|problem| format!("**{problem}** | | |"), cells);
            println!(
                "| {} | {} | {} | {cells} |",
                family.name, family.size, command.name
            );
        }
    }
}

/// The least that the command costs in each folder. The folders take turns, so that a busy spell
/// of the machine falls on both.
fn compare(command: &Command, folders: [&Path; 2]) -> Result<[Cost; 2], String> {
    const ROUNDS: usize = 5;
    const PATIENCE_MILLISECONDS: f64 = 2000.0;

    for folder in folders {
        if let Some(arguments) = command.preparation {
            measure::run(folder, arguments, 0)?;
        }
    }
    let mut least = [Cost::UNKNOWN; 2];
    for _ in 0..ROUNDS {
        for (least, folder) in least.iter_mut().zip(folders) {
            *least = least.min(measure::run(folder, command.arguments, command.status)?);
        }
        if least[1].milliseconds > PATIENCE_MILLISECONDS {
            break;
        }
    }
    Ok(least)
}

fn cells([small, large]: [Cost; 2]) -> String {
    let growth = |small: f64, large: f64| {
        let ratio = large / small;
        let emphasis = if ratio > AIM { "**" } else { "" };
        format!("{small:.1} → {large:.1} | {emphasis}{ratio:.1}{emphasis}")
    };
    let time = growth(small.milliseconds, large.milliseconds);
    format!("{time} | {}", growth(small.megabytes, large.megabytes))
}
