//! `sfn graph`.

use std::path::PathBuf;

use anyhow::Context;
use sfn_asl::Options;
use sfn_view::Graph;

use crate::source::Source;
use crate::{Outcome, emit, output};

/// Draw a workflow
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sfn graph order.asl.json
  sfn graph src/order.rs --format svg > order.svg
  sfn graph order.asl.yaml --format dot | dot -Tpng > order.png")]
pub(crate) struct Args {
    /// A definition in JSON or YAML, or a Rust file with `sfn_workflow!`; `-` is standard input
    file: PathBuf,
    /// The workflow to draw, if the Rust file has several
    #[arg(long, value_name = "NAME")]
    workflow: Option<String>,
    /// The form of the graph
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A flowchart for Markdown
    #[default]
    Mermaid,
    /// For Graphviz
    Dot,
    /// A finished picture
    Svg,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Outcome> {
    let source = Source::read(&args.file)?;
    let definition = if source.has_extension("rs") || args.workflow.is_some() {
        let workflow = emit::workflow(&source, args.workflow.as_deref())?;
        workflow
            .context("a workflow with errors cannot be drawn")?
            .1
    } else {
        source.definition(&Options::default())?
    };
    let graph = Graph::new(&definition);
    let text = match args.format {
        Format::Mermaid => graph.mermaid(),
        Format::Dot => graph.dot(),
        Format::Svg => graph.svg(),
    };
    output::print(|out| out.write_all(text.as_bytes()))?;
    Ok(Outcome::Success)
}
