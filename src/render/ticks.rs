//! Round numbers for scales.

use crate::grid::round_step;

/// About `count` round values from `low` to `high`, each with its label.
pub(super) fn ticks((low, high): (f64, f64), count: f64) -> Vec<(f64, String)> {
    let step = round_step(high - low, count);
    let steps = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
    steps.take(100).map(|i| i as f64 * step).map(|value| (value, label(value, step))).collect()
}

/// A multiple of `step`, with no more digits than that needs.
pub(super) fn label(value: f64, step: f64) -> String {
    let decimals = -(step.log10() + 1e-9).floor();
    let text = match value.abs() {
        0.0 => "0".into(),
        size if (1e-4..1e7).contains(&size) => format!("{value:.*}", decimals.max(0.0) as usize),
        size => format!("{value:.*e}", (size.log10().floor() + decimals).clamp(0.0, 6.0) as usize),
    };
    text.replace('-', "−")
}

/// A value to three significant digits, with no needless zeros.
pub(super) fn briefly(value: f64) -> String {
    if value.abs() < 1e-9 {
        return "0".into();
    }
    let text = label(value, 10f64.powf(value.abs().log10().floor() - 2.0));
    if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_at_any_scale() {
        let labels =
            |range| ticks(range, 4.0).into_iter().map(|(_, label)| label).collect::<Vec<_>>();
        assert_eq!(labels((0.0, 873.0)), ["0", "200", "400", "600", "800"]);
        assert_eq!(labels((-0.13, 0.3)), ["−0.1", "0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels((0.0, 2.1e-6)), ["0", "5e−7", "1.0e−6", "1.5e−6", "2.0e−6"]);
    }
}
