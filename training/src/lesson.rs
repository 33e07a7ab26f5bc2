//! One small square picture for the model to learn from, with the maps that it should give.

use glam::{Vec2, vec2};

use crate::camera;
use crate::chance::Chance;
use crate::ends::Kind;
use crate::lens::Lens;
use crate::scene::{Recipe, Scene};

/// The side of a lesson in pixels.
pub const SIDE: usize = 160;
const COARSE: usize = SIDE / 4;

/// Bytes, with the channels of each pixel together. `train.py` reads the three in this order.
pub struct Lesson {
    /// Red, green, blue, and 255 within the picture.
    pub picture: Vec<[u8; 4]>,
    /// Core, wall, floor and tunnel.
    pub fine: Vec<[u8; 4]>,
    /// At a quarter of the size: opening, mark, room, start, finish, and 32 times the binary
    /// logarithm of the corridors' width.
    pub coarse: Vec<[u8; 6]>,
}

impl Lesson {
    pub fn new(seed: u64) -> Self {
        let chance = &mut Chance::new(seed);
        // The reader works near 8 pixels. It needs the others to tell how far it is from that.
        let widths =
            chance.weighted(&[(80.0, [5.0, 14.0]), (9.0, [2.0, 5.0]), (11.0, [14.0, 40.0])]);
        let corridor = chance.size(widths[0], widths[1]);
        let filling = SIDE as f32 / (1.3 * corridor) * chance.size(0.7, 1.5);
        let cells =
            if corridor > 7.0 && chance.odds(0.25) { chance.size(3.8, 9.0) } else { filling };
        let recipe = Recipe::random(cells.clamp(3.0, 40.0), chance);
        let scene = Scene::new(recipe, chance);
        let whole = scene.lens.framing(scene.area, corridor / recipe.walls.corridor());
        let (lens, corner) = window(&scene, &whole, chance);

        // Files are seldom at the size that the reader wants, so it sees them resampled.
        let zooms =
            chance.weighted(&[(4.0, [1.0, 1.0]), (2.5, [3.0 / corridor, 1.0]), (2.5, [1.1, 2.0])]);
        let zoom = chance.size(zooms[0].clamp(0.3, zooms[1]), zooms[1]);
        let shot = camera::shoot(&scene, &lens.zoomed(zoom), chance);
        let shot = camera::resized(&shot, lens.view().max * zoom, lens.size);
        let [truth, tunnels] =
            [&scene.truth, &scene.tunnels].map(|sheet| sheet.draw(&lens, None, true));

        let mut lesson = Self {
            picture: vec![[0; 4]; SIDE * SIDE],
            fine: vec![[0; 4]; SIDE * SIDE],
            coarse: vec![[0, 0, 0, 0, 0, (32.0 * corridor.log2()) as u8]; COARSE * COARSE],
        };
        let truths = truth.pixels().iter().zip(tunnels.pixels());
        for ((x, y, &image::Rgb([r, g, b])), (truth, tunnel)) in shot.enumerate_pixels().zip(truths)
        {
            let at = (y as usize + corner.y as usize) * SIDE + x as usize + corner.x as usize;
            lesson.picture[at] = [r, g, b, 255];
            lesson.fine[at] = [truth.red(), truth.green(), truth.blue(), tunnel.red()];
        }
        let mut spot = |channel: usize, at: Vec2, radius: f32| {
            let at = lens.project(at);
            if lens.view().grown(0.3 * corridor).contains(at) {
                lesson.spot(channel, at + corner, (0.45 * corridor).max(0.3 * radius * lens.scale));
            }
        };
        scene.spare_openings.iter().for_each(|&at| spot(0, at, 0.0));
        for (end, role) in scene.answers.iter().flat_map(|answer| answer.ends.iter().zip([3, 4])) {
            let channels: &[usize] = match end.kind {
                Kind::Opening => &[0],
                Kind::Signposted => &[0, 1],
                Kind::Mark | Kind::Sealed => &[1],
                Kind::Room => &[2],
                Kind::MarkedRoom => &[1, 2],
            };
            channels.iter().for_each(|&channel| spot(channel, end.at, end.radius));
            if channels.contains(&1) {
                spot(role, end.at, end.radius);
            }
        }
        lesson
    }

    fn spot(&mut self, channel: usize, at: Vec2, sigma: f32) {
        let sigma = sigma.max(3.5);
        for (i, values) in self.coarse.iter_mut().enumerate() {
            let centre = 4.0 * vec2((i % COARSE) as f32, (i / COARSE) as f32) + 2.0;
            let height = (-0.5 * centre.distance_squared(at) / sigma.powi(2)).exp();
            values[channel] = values[channel].max((255.0 * height) as u8);
        }
    }
}

/// The part of the picture that the lesson shows, mostly with an end in it, and where that lies in
/// the lesson.
fn window(scene: &Scene, whole: &Lens, chance: &mut Chance) -> (Lens, Vec2) {
    let (size, side) = (whole.view().max, Vec2::splat(SIDE as f32));
    let ends: Vec<_> = scene.answers.iter().flat_map(|answer| answer.ends).collect();
    let aim = if ends.is_empty() || chance.odds(0.15) {
        chance.within(Vec2::ZERO, size)
    } else {
        whole.project(chance.pick(&ends).at) + chance.jitter(0.35 * side.x)
    };
    // The reader pads a picture, so its edge is seldom the lesson's.
    let (first, last) = (
        -chance.within(Vec2::splat(4.0), Vec2::splat(16.0)),
        size - side + chance.range(4.0, 16.0),
    );
    let origin = (aim - side / 2.0).clamp(first.min(last), first.max(last)).round();
    let (min, max) = (origin.max(Vec2::ZERO), (origin + side).min(size));
    (whole.cropped(min, (max - min).to_array().map(|side| side as u32)), min - origin)
}
