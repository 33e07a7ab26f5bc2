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

/// One spelling for a name. An accent may be a character of its own or part of its letter, digits
/// may be full-width, and NumPy and R write whole numbers with an exponent.
#[inline]
fn canonical(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        let has_exponent = matches!(name.as_bytes(), [.., b'e' | b'E', b'+', _, _]);
        let number = has_exponent.then(|| name.parse::<f64>().ok()).flatten();
        let whole = number.filter(|number| number.fract() == 0.0 && number.abs() < 1e15);
        whole.map_or(name.into(), |whole| whole.to_string().into())
    } else if name.chars().all(|digit| ('０'..='９').contains(&digit)) {
        name.nfkc().collect::<String>().into()
    } else {
        name.nfc().collect::<String>().into()
    }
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
        let name = &*canonical(name);
        // 007 and +7 are other names than 7.
        let number =
            name.parse::<usize>().ok().filter(|_| name == "0" || !name.starts_with(['0', '+']));
        let numbered = number
            .and_then(|number| number.checked_sub(self.first_number))
            .filter(|&node| node < self.numbered);
        numbered.or_else(|| self.listed.get_index_of(name).map(|index| self.numbered + index))
    }

    /// The node of this name, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> usize {
        self.find(name)
            .unwrap_or_else(|| self.numbered + self.listed.insert_full(canonical(name).into()).0)
    }
}
