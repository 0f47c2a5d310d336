//! Reads JSON text. `serde_json` would do, but that it rounds long numbers.

use std::str::FromStr;

use super::{Error, Number, Object, Text, Value};

impl FromStr for Value {
    type Err = Error;

    /// Parses JSON. Of two members with one key, the later wins.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parser = Parser {
            text,
            position: 0,
            members: Vec::new(),
        };
        let value = parser.value(0)?;
        match parser.peek_token() {
            None => Ok(value),
            Some(_) => Err(parser.error("expected the end of the text")),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    position: usize,
    /// The members of all open objects, so that each is allocated once, at its final size.
    members: Vec<(Text, Value)>,
}

impl Parser<'_> {
    fn value(&mut self, depth: usize) -> Result<Value, Error> {
        match self.peek_token() {
            Some(b'{' | b'[') if depth == Value::MAX_DEPTH => Err(self.locate(Error::too_deep())),
            Some(b'{') => self.object(depth + 1),
            Some(b'[') => self.array(depth + 1),
            Some(b'"') => self.string().map(Value::String),
            Some(b'-' | b'0'..=b'9') => self.number().map(Value::Number),
            _ if self.eat("true") => Ok(Value::Bool(true)),
            _ if self.eat("false") => Ok(Value::Bool(false)),
            _ if self.eat("null") => Ok(Value::Null),
            _ => Err(self.error("expected a value")),
        }
    }

    fn array(&mut self, depth: usize) -> Result<Value, Error> {
        let mut items = Vec::new();
        let mut more = self.open(b']');
        while more {
            items.push(self.value(depth)?);
            more = self.separator(b']', "expected `,` or `]`")?;
        }
        Ok(Value::Array(items.into()))
    }

    fn object(&mut self, depth: usize) -> Result<Value, Error> {
        let first = self.members.len();
        let mut more = self.open(b'}');
        while more {
            let member = (self.key()?, self.value(depth)?);
            self.members.push(member);
            more = self.separator(b'}', "expected `,` or `}`")?;
        }
        Ok(self.close_object(first))
    }

    fn close_object(&mut self, first: usize) -> Value {
        let mut members = Object::with_capacity(self.members.len() - first);
        for (key, value) in self.members.drain(first..) {
            members.insert(key, value);
        }
        members.into()
    }

    fn key(&mut self) -> Result<Text, Error> {
        if self.peek_token() != Some(b'"') {
            return Err(self.error("expected a key in double quotes"));
        }
        let key = self.string()?;
        if self.peek_token() != Some(b':') {
            return Err(self.error("expected `:`"));
        }
        self.position += 1;
        Ok(key)
    }

    /// Steps over an opening bracket, and tells whether anything comes before `close`.
    fn open(&mut self, close: u8) -> bool {
        self.position += 1;
        let empty = self.peek_token() == Some(close);
        self.position += usize::from(empty);
        !empty
    }

    /// Steps over a comma or `close`, and tells whether more follows.
    fn separator(&mut self, close: u8, expected: &str) -> Result<bool, Error> {
        let token = self.peek_token();
        if token != Some(b',') && token != Some(close) {
            return Err(self.error(expected));
        }
        self.position += 1;
        Ok(token == Some(b','))
    }

    fn string(&mut self) -> Result<Text, Error> {
        let quote = self.position;
        self.position += 1;
        let mut has_escapes = false;
        loop {
            self.skip_while(|byte| byte != b'"' && byte != b'\\' && byte >= b' ');
            match self.peek() {
                Some(b'"') => break,
                Some(b'\\') => {
                    has_escapes = true;
                    self.position = self.text.len().min(self.position + 2);
                }
                Some(_) => return Err(self.error("a control character must be escaped")),
                None => return Err(self.error("the string is not closed")),
            }
        }
        self.position += 1;
        if !has_escapes {
            return Ok(Text::plain(&self.text[quote + 1..self.position - 1]));
        }
        let unescaped = serde_json::from_str::<String>(&self.text[quote..self.position]);
        unescaped.map(Text::from).map_err(|error| {
            self.position = self.position.min(quote + error.column().saturating_sub(1));
            self.error("invalid escape")
        })
    }

    fn number(&mut self) -> Result<Number, Error> {
        let start = self.position;
        self.eat("-");
        if !self.eat("0") {
            self.digits()?;
        }
        if self.eat(".") {
            self.digits()?;
        }
        if self.eat("e") || self.eat("E") {
            self.position += usize::from(matches!(self.peek(), Some(b'+' | b'-')));
            self.digits()?;
        }
        Ok(Number::from_digits(&self.text[start..self.position]))
    }

    fn digits(&mut self) -> Result<(), Error> {
        let start = self.position;
        self.skip_while(|byte| byte.is_ascii_digit());
        if self.position == start {
            return Err(self.error("expected a digit"));
        }
        Ok(())
    }

    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.position..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.position).copied()
    }

    fn peek_token(&mut self) -> Option<u8> {
        self.skip_while(|byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t'));
        self.peek()
    }

    #[inline]
    fn eat(&mut self, word: &str) -> bool {
        let found = self.rest().starts_with(word.as_bytes());
        if found {
            self.position += word.len();
        }
        found
    }

    #[inline]
    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) {
        self.position += self.rest().iter().take_while(|&&byte| skips(byte)).count();
    }

    #[cold]
    fn error(&self, message: &str) -> Error {
        self.locate(Error::new(message))
    }

    fn locate(&self, error: Error) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(self.position)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        error.at_line(line, column)
    }
}
