//! The names of nodes.

use std::borrow::Cow;

use indexmap::IndexSet;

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
        numbered.or_else(|| self.listed.get_index_of(name).map(|index| self.numbered + index))
    }

    /// The node of this name, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> usize {
        self.find(name).unwrap_or_else(|| self.numbered + self.listed.insert_full(name.into()).0)
    }
}
