//! Showing problems: to people with an excerpt of the source, and to programs as JSON.

use std::fmt;
use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::Serialize;
use sfn_asl::Diagnostic;

use crate::source::Source;

/// An excerpt costs as much as its line, which may be the whole file.
const MAX_EXCERPTS: usize = 200;

/// The form of a command's findings.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
}

/// Diagnostics as text, with colours that [`eprint`] drops where they are not wanted.
#[derive(Debug)]
pub(crate) struct Rendered(String);

impl Rendered {
    pub(crate) fn new<'d>(
        source: &Source,
        diagnostics: impl IntoIterator<Item = &'d Diagnostic>,
    ) -> Self {
        let lines = Lines::new(&source.text);
        let render = |(index, diagnostic): (usize, &Diagnostic)| {
            if index < MAX_EXCERPTS {
                return excerpt(source, &lines, diagnostic) + "\n\n";
            }
            let line = lines.number(diagnostic.span.start as usize);
            format!(
                "{}:{line}: {}: {diagnostic}\n",
                source.name,
                severity(diagnostic)
            )
        };
        Rendered(diagnostics.into_iter().enumerate().map(render).collect())
    }
}

impl fmt::Display for Rendered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Rendered {}

fn excerpt(source: &Source, lines: &Lines<'_>, diagnostic: &Diagnostic) -> String {
    let span = lines.clamp(diagnostic.span.range());
    let shown = lines.around(&span);
    let place = diagnostic
        .state
        .as_ref()
        .map(|state| format!("in state `{state}`"));
    let marked = span.start - shown.start..span.end.min(shown.end) - shown.start;
    let snippet = Snippet::source(&source.text[shown])
        .path(&source.name)
        .line_start(lines.number(span.start))
        .annotation(AnnotationKind::Primary.span(marked).label(place));
    let level = if diagnostic.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let report = level
        .primary_title(&diagnostic.message)
        .element(snippet)
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
    Renderer::styled().render(&[report])
}

/// Writes to standard error, in colour only on a terminal and without `NO_COLOR`.
pub(crate) fn eprint(text: impl fmt::Display) {
    // There is nowhere left to report a failure to.
    let _ = write!(anstream::stderr().lock(), "{text}");
}

pub(crate) fn print_warning(message: &str) {
    print_title(Level::WARNING, message);
}

fn print_title(level: Level<'_>, title: &str) {
    let report = annotate_snippets::Group::with_title(level.primary_title(title));
    eprint(Renderer::styled().render(&[report]) + "\n");
}

pub(crate) fn print_error(error: &anyhow::Error) {
    match error.downcast_ref::<Rendered>() {
        Some(rendered) => eprint(rendered),
        None => print_title(Level::ERROR, &format!("{error:#}")),
    }
}

/// A diagnostic in `--format json`.
#[derive(Serialize)]
pub(crate) struct Finding {
    severity: &'static str,
    code: String,
    message: String,
    help: Option<String>,
    state: Option<String>,
    field: Option<String>,
    file: String,
    line: usize,
    column: usize,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}:{}: {}",
            self.file, self.line, self.column, self.message
        )
    }
}

pub(crate) fn findings(source: &Source, diagnostics: &[Diagnostic]) -> Vec<Finding> {
    let lines = Lines::new(&source.text);
    let finding = |diagnostic: &Diagnostic| {
        let span = lines.clamp(diagnostic.span.range());
        Finding {
            severity: severity(diagnostic),
            code: diagnostic.code.to_string(),
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            state: diagnostic.state.clone(),
            field: diagnostic.field.clone(),
            file: source.name.clone(),
            line: lines.number(span.start),
            column: lines.column(span.start),
        }
    };
    diagnostics.iter().map(finding).collect()
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error() {
        "error"
    } else {
        "warning"
    }
}

/// Where each line of a text starts.
struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
    /// The bytes that start no character.
    continuations: Vec<usize>,
}

impl<'t> Lines<'t> {
    fn new(text: &'t str) -> Self {
        let later = text.match_indices('\n').map(|(offset, _)| offset + 1);
        Lines {
            text,
            starts: std::iter::once(0).chain(later).collect(),
            continuations: (0..text.len())
                .filter(|&offset| !text.is_char_boundary(offset))
                .collect(),
        }
    }

    /// The line that holds `offset`, counted from 1.
    fn number(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// The character of its line that `offset` is at, counted from 1. The line may be the whole
    /// file, so it is not read.
    fn column(&self, offset: usize) -> usize {
        let characters = |end| end - self.continuations.partition_point(|&byte| byte < end);
        characters(offset) - characters(self.starts[self.number(offset) - 1]) + 1
    }

    /// The line on which `span` starts, without its line break.
    fn around(&self, span: &Range<usize>) -> Range<usize> {
        let number = self.number(span.start);
        self.starts[number - 1]
            ..self
                .starts
                .get(number)
                .map_or(self.text.len(), |next| next - 1)
    }

    fn clamp(&self, span: Range<usize>) -> Range<usize> {
        let start = self.text.floor_char_boundary(span.start);
        start..self.text.ceil_char_boundary(span.end).max(start)
    }
}

#[cfg(test)]
mod tests {
    use super::Lines;

    #[test]
    fn a_column_counts_the_characters_of_its_own_line() {
        let text = "größe\n注文 🚚x";
        let lines = Lines::new(text);
        let columns = ["g", "e", "注", "x"].map(|part| lines.column(text.find(part).unwrap()));
        assert_eq!(columns, [1, 5, 1, 5]);
    }
}
