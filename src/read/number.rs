//! Numbers as spreadsheets write them: either decimal mark, and digits in groups.

/// Which decimal marks a file has shown that it uses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Notation {
    pub point: bool,
    pub comma: bool,
}

impl Notation {
    /// For formats that never group digits.
    pub const EITHER_MARK: Self = Self { point: true, comma: true };

    /// Learns from a cell, if it is a number that can be read in only one way.
    pub fn observe(&mut self, cell: &str) {
        if let Some(mark) = decimal_mark(cell)
            && !could_be_grouped(cell)
            && read_with(cell, mark).is_some()
        {
            *if mark == ',' { &mut self.comma } else { &mut self.point } = true;
        }
    }

    /// The number in a cell, or what is wrong with it.
    #[inline]
    pub fn parse(self, cell: &str) -> Result<f64, String> {
        match cell.parse() {
            Ok(value) if self.point || !self.comma => Ok(value),
            _ => self.parse_with_care(cell),
        }
    }

    fn parse_with_care(self, cell: &str) -> Result<f64, String> {
        let mark = match (decimal_mark(cell), self.point, self.comma) {
            (Some(mark), ..) if !could_be_grouped(cell) => mark,
            (Some(mark), true, true) => mark,
            (Some(_), false, true) => ',',
            (Some(','), false, false) => {
                return Err(format!(
                    "{cell:?} could have a decimal comma or a thousands separator; \
                     write it with a decimal point, or with neither"
                ));
            }
            _ => '.',
        };
        read_with(cell, mark).ok_or_else(|| format!("{cell:?} is not a number"))
    }
}

/// The last point or comma, unless it is repeated and so separates groups.
fn decimal_mark(cell: &str) -> Option<char> {
    let last = cell.chars().rfind(|&c| c == '.' || c == ',')?;
    Some(if cell.matches(last).count() == 1 {
        last
    } else if last == ',' {
        '.'
    } else {
        ','
    })
}

/// Whether it looks like `1,234` or `1.234`.
fn could_be_grouped(cell: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start_matches(['-', '+', '−']).split_once(['.', ',']).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && is_digits(whole)
            && is_digits(rest)
    })
}

fn read_with(cell: &str, mark: char) -> Option<f64> {
    let (whole, fraction) =
        cell.split_once(mark).map_or((cell, None), |(whole, fraction)| (whole, Some(fraction)));
    let mut groups = whole.split([',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let mut plain = groups.next()?.replace('−', "-");
    for group in groups {
        plain += Some(group).filter(|group| group.len() == 3)?;
    }
    fraction.map_or(plain.clone(), |fraction| format!("{plain}.{fraction}")).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_groups_are_told_apart() {
        let unknown = Notation::default();
        for (cell, value) in [
            ("1,5", 1.5),
            ("1.234,5", 1234.5),
            ("1,234,567", 1234567.0),
            ("−1 000", -1000.0),
            ("0,125", 0.125),
        ] {
            assert_eq!(unknown.parse(cell), Ok(value));
        }
        assert!(unknown.parse("1,234").unwrap_err().contains("decimal comma"));
        assert!(unknown.parse("1,2,3").is_err());

        let mut german = unknown;
        german.observe("2,25");
        assert_eq!((german.parse("1,234"), german.parse("1.234")), (Ok(1.234), Ok(1234.0)));
    }
}
