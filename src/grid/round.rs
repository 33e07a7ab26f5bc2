//! Round numbers, for scales and contours.

/// The step of 1, 2 or 5 times a power of ten that cuts `span` into about `count` parts.
pub(crate) fn round_step(span: f64, count: f64) -> f64 {
    let rough = if span > 0.0 && span.is_finite() { span / count } else { 1.0 };
    let power = 10f64.powf(rough.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|factor| rough < 1.5 * factor * power).unwrap_or(10.0)
}
