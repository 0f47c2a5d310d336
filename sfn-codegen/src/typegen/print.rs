//! Prints the items in rustfmt's layout.

use std::fmt::{self, Display, Formatter};

use serde_derive_internals::attr::RenameRule;
use sfn_shape::Presence;

use super::item::{Body, Member, Rust, Tagging, Variant};
use super::{Types, cycles};

const WIDTH: usize = 100;
/// rustfmt breaks an attribute whose arguments are wider.
const ATTRIBUTE_WIDTH: usize = 70;

const PRESENT: &str = "
/// Reads a field that is there as `Some`, so that `null` and absent stay apart.
fn present<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: serde::Deserializer<'de>,
    T: Deserialize<'de>,
{
    T::deserialize(deserializer).map(Some)
}
";

impl Display for Types<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut printer = Printer {
            types: self,
            item: 0,
            groups: cycles::groups(&self.items),
            text: String::new(),
            uses_present: false,
        };
        for index in 0..self.items.len() {
            printer.item(index);
        }
        if self.uses_maps {
            writeln!(out, "use std::collections::BTreeMap;")?;
        }
        if !self.items.is_empty() {
            let gap = if self.uses_maps { "\n" } else { "" };
            writeln!(
                out,
                "{gap}use serde::{{Deserialize, Serialize}};\nuse sfn::Shape;"
            )?;
        }
        write!(
            out,
            "{}{}",
            printer.text,
            if printer.uses_present { PRESENT } else { "" }
        )
    }
}

impl Types<'_> {
    /// How `rust` is spelt, where the items that it holds by value may need a `Box`.
    pub(super) fn spelling(&self, rust: &Rust, is_boxed: &dyn Fn(usize) -> bool) -> String {
        match rust {
            Rust::Primitive(name) => (*name).to_owned(),
            Rust::Item(index) if is_boxed(*index) => {
                format!("Box<{}>", self.items[*index].name)
            }
            Rust::Item(index) => self.items[*index].name.clone(),
            Rust::Option(inner) => format!("Option<{}>", self.spelling(inner, is_boxed)),
            Rust::List(item) => format!("Vec<{}>", self.spelling(item, &|_| false)),
            Rust::Array(item, length) => format!("[{}; {length}]", self.spelling(item, is_boxed)),
            Rust::Map(entry) => {
                format!(
                    "BTreeMap<{}, {}>",
                    self.spelling(&entry[0], &|_| false),
                    self.spelling(&entry[1], &|_| false)
                )
            }
            Rust::Tuple(parts) => {
                let parts: Vec<_> = parts
                    .iter()
                    .map(|part| self.spelling(part, is_boxed))
                    .collect();
                format!(
                    "({}{})",
                    parts.join(", "),
                    if parts.len() == 1 { "," } else { "" }
                )
            }
        }
    }
}

/// A `rename_all` rule, or none.
#[derive(Clone, Copy)]
struct Case {
    name: Option<&'static str>,
    apply: fn(RenameRule, &str) -> String,
}

impl Case {
    /// The rule that leaves the fewest of these identifiers in need of a `rename`.
    fn best<'n>(
        apply: fn(RenameRule, &str) -> String,
        pairs: impl Iterator<Item = (&'n String, &'n Option<String>)> + Clone,
    ) -> Self {
        let rules = [
            "camelCase",
            "PascalCase",
            "snake_case",
            "kebab-case",
            "SCREAMING_SNAKE_CASE",
            "lowercase",
        ];
        let none = Self { name: None, apply };
        let cases = std::iter::once(none).chain(rules.map(|name| Self {
            name: Some(name),
            apply,
        }));
        let renames = |case: &Self| {
            pairs
                .clone()
                .filter_map(|(name, wire)| case.rename(name, wire.as_ref()?))
                .count()
        };
        cases.min_by_key(renames).unwrap_or(none)
    }

    fn of_members(members: &[Member]) -> Self {
        Self::best(
            RenameRule::apply_to_field,
            members.iter().map(|member| (&member.name, &member.key)),
        )
    }

    fn option(self) -> Option<String> {
        self.name.map(|name| format!("rename_all = {name:?}"))
    }

    fn rename(self, identifier: &str, wire: &str) -> Option<String> {
        let rule = self.name.and_then(|name| RenameRule::from_str(name).ok());
        let derived = (self.apply)(
            rule.unwrap_or(RenameRule::None),
            identifier.trim_start_matches("r#"),
        );
        (derived != wire).then(|| format!("rename = {wire:?}"))
    }
}

struct Printer<'t, 'a> {
    types: &'t Types<'a>,
    item: usize,
    /// By item. Those of one group hold each other.
    groups: Vec<usize>,
    text: String,
    uses_present: bool,
}

impl Printer<'_, '_> {
    fn line(&mut self, depth: usize, line: impl Display) {
        self.text += &format!("{}{line}\n", "    ".repeat(depth));
    }

    fn doc(&mut self, depth: usize, doc: &str) {
        for line in doc_lines(doc, WIDTH - 4 * depth) {
            self.line(depth, line);
        }
    }

    fn attribute(&mut self, depth: usize, name: &str, options: impl IntoIterator<Item = String>) {
        let options: Vec<_> = options.into_iter().collect();
        let joined = options.join(", ");
        if joined.len() > ATTRIBUTE_WIDTH && options.len() > 1 {
            self.line(depth, format_args!("#[{name}("));
            self.line(
                depth + 1,
                options.join(&format!(",\n{}", "    ".repeat(depth + 1))),
            );
            self.line(depth, ")]");
        } else if !options.is_empty() {
            self.line(depth, format_args!("#[{name}({joined})]"));
        }
    }

    fn spelling(&self, rust: &Rust) -> String {
        let holds_this = |index: usize| self.groups[index] == self.groups[self.item];
        self.types.spelling(rust, &holds_this)
    }

    fn item(&mut self, index: usize) {
        self.item = index;
        let item = &self.types.items[index];
        let name = &item.name;
        let is_plain = matches!(&item.body, Body::Enum { variants, .. }
            if variants.iter().all(|variant| variant.value.is_none() && variant.members.is_empty()));
        let derives = if is_plain {
            "Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord"
        } else {
            "Clone, Debug, PartialEq"
        };
        let deny = |closed: &bool| closed.then(|| "deny_unknown_fields".to_owned());

        self.line(0, "");
        self.doc(0, &item.doc);
        self.line(
            0,
            format_args!("#[derive({derives}, Serialize, Deserialize, Shape)]"),
        );
        match &item.body {
            Body::Newtype(inner) => self.line(
                0,
                format_args!("pub struct {name}(pub {});", self.spelling(inner)),
            ),
            Body::Struct { members, closed } => {
                let case = Case::of_members(members);
                self.attribute(0, "serde", case.option().into_iter().chain(deny(closed)));
                self.block(
                    format_args!("pub struct {name}"),
                    members,
                    |printer, member| {
                        printer.member(1, "pub ", member, case);
                    },
                );
            }
            Body::Enum {
                variants,
                tagging,
                closed,
            } => {
                let case = Case::best(
                    RenameRule::apply_to_variant,
                    variants.iter().map(|v| (&v.name, &v.tag)),
                );
                let tagging = match tagging {
                    Tagging::External => None,
                    Tagging::Internal(tag) => Some(format!("tag = {tag:?}")),
                    Tagging::Untagged => Some("untagged".to_owned()),
                };
                self.attribute(
                    0,
                    "serde",
                    tagging.into_iter().chain(case.option()).chain(deny(closed)),
                );
                self.block(
                    format_args!("pub enum {name}"),
                    variants,
                    |printer, variant| printer.variant(variant, case),
                );
            }
        }
    }

    fn block<T>(
        &mut self,
        head: impl Display,
        entries: &[T],
        mut print: impl FnMut(&mut Self, &T),
    ) {
        if entries.is_empty() {
            return self.line(0, format_args!("{head} {{}}"));
        }
        self.line(0, format_args!("{head} {{"));
        entries.iter().for_each(|entry| print(self, entry));
        self.line(0, "}");
    }

    fn variant(&mut self, variant: &Variant, case: Case) {
        let Variant { name, members, .. } = variant;
        let member_case = Case::of_members(members);
        let rename = variant.tag.as_ref().and_then(|tag| case.rename(name, tag));
        self.doc(1, &variant.doc);
        self.attribute(1, "serde", rename.into_iter().chain(member_case.option()));
        match &variant.value {
            Some(value) => self.line(1, format_args!("{name}({}),", self.spelling(value))),
            None if members.is_empty() => self.line(1, format_args!("{name},")),
            None => {
                self.line(1, format_args!("{name} {{"));
                members
                    .iter()
                    .for_each(|member| self.member(2, "", member, member_case));
                self.line(1, "},");
            }
        }
    }

    fn member(&mut self, depth: usize, visibility: &str, member: &Member, case: Case) {
        let mut rust = self.spelling(&member.rust);
        let (mut serde, mut shape) = (Vec::new(), Vec::new());
        match &member.key {
            Some(key) => serde.extend(case.rename(&member.name, key)),
            None => serde.push("flatten".to_owned()),
        }
        serde.extend(
            member
                .aliases
                .iter()
                .map(|alias| format!("alias = {alias:?}")),
        );
        let is_nullable = matches!(member.rust, Rust::Option(_)) && member.key.is_some();
        if member.presence == Presence::Usually {
            shape.push("assume_present".to_owned());
        }
        if member.presence == Presence::Always {
            shape.extend(is_nullable.then(|| "required".to_owned()));
        } else {
            if is_nullable {
                self.uses_present = true;
                serde.extend(["default", r#"deserialize_with = "present""#].map(str::to_owned));
                shape.push(format!("deserialize_as = {rust}"));
            }
            serde.push(r#"skip_serializing_if = "Option::is_none""#.to_owned());
            rust = format!("Option<{rust}>");
        }
        self.doc(depth, &member.doc);
        self.attribute(depth, "serde", serde);
        self.attribute(depth, "shape", shape);
        self.line(depth, format_args!("{visibility}{}: {rust},", member.name));
    }
}

/// `doc` as a comment that stays text: rustdoc finds no code to run in it, no link and no HTML.
pub(super) fn doc_lines(doc: &str, width: usize) -> Vec<String> {
    let is_direction_mark = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let doc = doc.replace(
        |c: char| (c.is_control() && c != '\n') || is_direction_mark(c),
        " ",
    );
    let escapes = [
        ("```", r"\`\`\`"),
        ("~~~", r"\~\~\~"),
        ("[", r"\["),
        ("<", r"\<"),
    ];
    let doc = escapes
        .iter()
        .fold(doc, |doc, (text, escaped)| doc.replace(text, escaped));

    let mut lines = Vec::new();
    for written in doc.trim().lines() {
        let mut line = "///".to_owned();
        for word in written.split_whitespace() {
            if line.len() + 1 + word.len() > width && line != "///" {
                lines.push(std::mem::replace(&mut line, "///".to_owned()));
            }
            line.extend([" ", word]);
        }
        lines.push(line);
    }
    lines
}
