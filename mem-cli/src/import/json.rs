//! JSON of any size, one value at a time.

use std::io::{BufRead, Read};

use anyhow::{Error, Result, anyhow};
use serde::Deserializer as _;
use serde::de::{self, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Result as JsonResult};

use super::input::Input;

type Each<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

/// Whether the text is one array.
pub(super) fn is_array(input: &Input) -> Result<bool> {
    let mut bytes = input.stream()?.bytes().map_while(Result::ok);
    Ok(bytes.find(|byte| !byte.is_ascii_whitespace()) == Some(b'['))
}

/// Gives `each` the items of an array, or else the values that follow each other, as text.
pub(super) fn each_value(input: &Input, each: Each<'_>) -> Result<()> {
    let mut items = Items { each, failure: None };
    let read = match is_array(input)? {
        true => items.of_array(input.stream()?),
        false => items.of_stream(input.stream()?),
    };
    let malformed = |error| anyhow!("{}: {error}; mend or remove that", input.path.display());
    items.failure.map_or_else(|| read.map_err(malformed), Err)
}

/// Keeps the failure of `each`, of which serde could carry only the words.
struct Items<'a> {
    each: Each<'a>,
    failure: Option<Error>,
}

impl Items<'_> {
    fn of_array(&mut self, text: impl BufRead) -> JsonResult<()> {
        let mut array = Deserializer::from_reader(text);
        array.deserialize_seq(self).and_then(|()| array.end())
    }

    fn of_stream(&mut self, text: impl BufRead) -> JsonResult<()> {
        let mut values = Deserializer::from_reader(text).into_iter::<Box<RawValue>>();
        values.try_for_each(|value| self.take(&value?))
    }

    fn take<E: de::Error>(&mut self, value: &RawValue) -> Result<(), E> {
        self.failure = (self.each)(value.get()).err();
        self.failure.as_ref().map_or(Ok(()), |failure| Err(E::custom(failure)))
    }
}

impl<'de> Visitor<'de> for &mut Items<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        while let Some(value) = array.next_element::<Box<RawValue>>()? {
            self.take(&value)?;
        }
        Ok(())
    }
}
