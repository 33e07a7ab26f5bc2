//! The lower envelope of the parabolas (x - place)² + height along one line.

/// The source that is nearest from `from` until the next piece begins.
pub(super) struct Piece<S> {
    pub source: S,
    pub from: f64,
    pub place: f64,
    /// The squared distance from the line to the source, in steps along the line.
    pub height: f64,
}

#[derive(Default)]
pub(super) struct Envelope<S> {
    pub pieces: Vec<Piece<S>>,
}

impl<S> Envelope<S> {
    /// Takes each parabola's place, height and source, in order of place.
    #[inline]
    pub fn build(&mut self, parabolas: impl Iterator<Item = (f64, f64, S)>) {
        self.pieces.clear();
        for (place, height, source) in parabolas {
            let mut from = f64::NEG_INFINITY;
            while let Some(last) = self.pieces.last() {
                from = 0.5 * ((height - last.height) / (place - last.place) + place + last.place);
                if from > last.from {
                    break;
                }
                self.pieces.pop();
            }
            self.pieces.push(Piece { source, from, place, height });
        }
    }
}
