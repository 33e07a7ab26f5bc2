//! A walk from the side: its height against the distance walked.

use tiny_skia::PathBuilder;

use super::chart::{Axis, Chart};
use super::text::Align;
use super::ticks::ticks;
use super::{Figure, Lines, theme};
use crate::grid::{Colour, Point, Size, round_step, simplify};
use crate::terrain::Walk;

impl Walk {
    /// A plot of height along the walk.
    pub fn profile_figure(&self, unit: &str) -> Figure {
        const SIZE: Size = Size { width: 1000, height: 420 };
        let (low, high) =
            self.profile().iter().fold((f64::MAX, f64::MIN), |(low, high), &(_, height)| {
                (low.min(height), high.max(height))
            });
        let step = round_step(high - low, 5.0);
        let heights = ((low / step - 0.1).floor() * step, (high / step + 0.1).ceil() * step);
        let across = Axis {
            range: (0.0, self.length()),
            ticks: ticks((0.0, self.length()), 8.0),
            title: format!("distance ({unit})"),
        };
        let up = Axis {
            range: heights,
            ticks: ticks(heights, (heights.1 - heights.0) / step),
            title: format!("height ({unit})"),
        };
        let amount = |value: f64| super::ticks::label(value, step / 100.0);
        let time = self.time_in_words().map_or(String::new(), |time| format!(", in {time}"));
        let title = format!(
            "Up {} {unit}, down {} {unit}, steepest step {:.1}°{time}",
            amount(self.ascent()),
            amount(self.descent()),
            self.steepest().to_degrees()
        );
        let mut chart = Chart::new(&title, (SIZE.width, SIZE.height), 0.0, across, up);

        let line = simplify(
            &self
                .profile()
                .iter()
                .map(|&(distance, height)| chart.place(distance, height))
                .collect::<Vec<_>>(),
            0.05,
        );
        let (mut ground, foot) = (PathBuilder::new(), chart.place(0.0, heights.0));
        ground.move_to(foot.x as f32, foot.y as f32 - 0.5);
        line.iter().for_each(|point| ground.line_to(point.x as f32, point.y as f32));
        ground.line_to(chart.place(self.length(), 0.0).x as f32, foot.y as f32 - 0.5);
        chart.figure.fill(ground.finish(), Colour::hex(0xdcd2f5));
        let ends = [(line[0], theme::START), (line[line.len() - 1], theme::END)];
        chart.figure.stroke(Lines::new("profile", vec![line], 2.5, Colour::hex(0x6a2fc1)));
        self.mark_times(&mut chart);
        ends.into_iter().for_each(|(end, colour)| chart.figure.pin(end, 8.0, colour));
        chart.figure
    }

    /// Marks where a hiker is at round times.
    fn mark_times(&self, chart: &mut Chart) {
        let Some(total) = self.time().filter(|_| self.is_hike) else { return };
        let (unit, name) = if total > 7200.0 { (3600.0, "h") } else { (60.0, "min") };
        for (value, label) in ticks((0.0, total / unit), 7.0).into_iter().skip(1) {
            let reached = self.times().partition_point(|&time| time < value * unit);
            let Some(&(distance, height)) = self.profile().get(reached) else { continue };
            let at = chart.place(distance, height);
            chart.figure.disc(at, 4.5, theme::TEXT);
            chart.figure.label(
                &format!("{label} {name}"),
                at - Point::new(0.0, 20.0),
                14.0,
                Align::Centre,
            );
        }
    }
}
