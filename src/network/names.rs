//! The names of nodes.

use std::borrow::Cow;

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

/// `12` for `12.0`, and any other name as it is.
#[inline]
pub(crate) fn without_point(name: &str) -> &str {
    let is_whole = |(whole, zeros): &(&str, &str)| {
        whole.parse::<i64>().is_ok() && zeros.bytes().all(|byte| byte == b'0')
    };
    name.ends_with('0')
        .then(|| name.split_once('.'))
        .flatten()
        .filter(is_whole)
        .map_or(name, |(whole, _)| whole)
}

/// An accent may be a character of its own or part of its letter, and the name is the same.
#[inline]
fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}

/// First some nodes that are named by consecutive numbers, which cost no memory, and then the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    first_number: usize,
    numbered: usize,
    listed: IndexSet<Box<str>>,
}

impl Names {
    pub fn numbered(first_number: usize, count: usize) -> Self {
        Self { first_number, numbered: count, listed: IndexSet::new() }
    }

    pub fn len(&self) -> usize {
        self.numbered + self.listed.len()
    }

    pub fn get(&self, node: usize) -> Cow<'_, str> {
        match node.checked_sub(self.numbered) {
            None => (self.first_number + node).to_string().into(),
            Some(index) => self.listed.get_index(index).map_or("", |name| name).into(),
        }
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<usize> {
        // 007 and +7 are other names than 7.
        let number =
            name.parse::<usize>().ok().filter(|_| name == "0" || !name.starts_with(['0', '+']));
        let numbered = number
            .and_then(|number| number.checked_sub(self.first_number))
            .filter(|&node| node < self.numbered);
        numbered.or_else(|| {
            self.listed.get_index_of(&*composed(name)).map(|index| self.numbered + index)
        })
    }

    /// The node of this name, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> usize {
        self.find(name)
            .unwrap_or_else(|| self.numbered + self.listed.insert_full(composed(name).into()).0)
    }
}
