//! Writes values as JSON text.

use std::fmt;

use super::{Text, Value};

impl Value {
    /// The compact JSON text. Faster than `to_string`, which copies it once more.
    pub fn to_json(&self) -> String {
        self.print(None)
    }

    fn print(&self, indent: Option<usize>) -> String {
        let mut out = String::with_capacity(self.size());
        write_value(&mut out, self, indent);
        out
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.print(f.alternate().then_some(0)))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// `indent` is the value's nesting level, or `None` for compact text.
fn write_value(out: &mut String, value: &Value, indent: Option<usize>) {
    match value {
        Value::Null => out.push_str("null"),
        Value::Bool(true) => out.push_str("true"),
        Value::Bool(false) => out.push_str("false"),
        Value::Number(number) => number.write(out),
        Value::String(text) => write_text(out, text),
        Value::Array(items) => write_list(out, ['[', ']'], items.iter(), indent, write_value),
        Value::Object(object) => write_list(out, ['{', '}'], object.iter(), indent, write_member),
    }
}

fn write_member(out: &mut String, (key, value): (&Text, &Value), indent: Option<usize>) {
    write_text(out, key);
    out.push(':');
    if indent.is_some() {
        out.push(' ');
    }
    write_value(out, value, indent);
}

fn write_list<T>(
    out: &mut String,
    [open, close]: [char; 2],
    items: impl ExactSizeIterator<Item = T>,
    indent: Option<usize>,
    write_item: impl Fn(&mut String, T, Option<usize>),
) {
    let inner = indent.map(|level| level + 1);
    let is_empty = items.len() == 0;
    out.push(open);
    for (position, item) in items.enumerate() {
        if position > 0 {
            out.push(',');
        }
        start_line(out, inner);
        write_item(out, item, inner);
    }
    if !is_empty {
        start_line(out, indent);
    }
    out.push(close);
}

#[inline]
fn start_line(out: &mut String, indent: Option<usize>) {
    if let Some(level) = indent {
        out.push('\n');
        (0..level).for_each(|_| out.push_str("  "));
    }
}

fn write_text(out: &mut String, text: &Text) {
    out.push('"');
    let mut written = 0;
    if text.needs_escapes() {
        for (position, byte) in text.bytes().enumerate() {
            if let Some(escape) = escape(byte) {
                out.push_str(&text[written..position]);
                out.push_str(escape);
                written = position + 1;
            }
        }
    }
    out.push_str(&text[written..]);
    out.push('"');
}

/// What stands for `byte` in a JSON string, if it cannot stand for itself.
#[inline]
pub(super) fn escape(byte: u8) -> Option<&'static str> {
    #[rustfmt::skip]
    const CONTROLS: [&str; 32] = [
        r"\u0000", r"\u0001", r"\u0002", r"\u0003", r"\u0004", r"\u0005", r"\u0006", r"\u0007",
        r"\b",     r"\t",     r"\n",     r"\u000b", r"\f",     r"\r",     r"\u000e", r"\u000f",
        r"\u0010", r"\u0011", r"\u0012", r"\u0013", r"\u0014", r"\u0015", r"\u0016", r"\u0017",
        r"\u0018", r"\u0019", r"\u001a", r"\u001b", r"\u001c", r"\u001d", r"\u001e", r"\u001f",
    ];
    match byte {
        b'"' => Some(r#"\""#),
        b'\\' => Some(r"\\"),
        _ => CONTROLS.get(usize::from(byte)).copied(),
    }
}
